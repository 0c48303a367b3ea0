package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// merge is one merge in progress.
type merge struct {
	*trial
	out *Outcome
	// home is the main checkout. Its commands hold the merge lock, and finish even if this process is killed.
	home git.Git
	head git.Head
	work candidate
	// held says that HEAD has the work already, so that there is only something to verify.
	held bool
}

// Merge merges an approved package into the main checkout, if the result passes its verify command and
// the change's. The result is built and tried elsewhere, so the main checkout only ever fast-forwards.
func (f *Flow) Merge(ctx context.Context, pkg store.Package, branch string) (Outcome, error) {
	return f.move(ctx, pkg.Change, func(o *Outcome) error {
		lock, err := f.Project.Lock(ctx, "merge", func() { f.notify("waiting for another merge to end") })
		if err != nil {
			return err
		}
		defer lock.Release()
		// The wait may have been long.
		if pkg, err = f.Store.Package(ctx, pkg.Change, pkg.ID); err != nil {
			return err
		}
		m := &merge{trial: &trial{flow: f, pkg: pkg}, out: o, home: git.Git{Dir: f.Project.Home(pkg.Change), Lock: lock.File}}
		if err := removeScratches(ctx, m.home); err != nil {
			return err
		}
		if pkg.State == store.Done {
			m.tidy(ctx)
		}
		if err := m.check(ctx, branch); err != nil {
			return err
		}
		return m.carryOut(ctx)
	})
}

// check asks the gate before anything is built.
func (m *merge) check(ctx context.Context, branch string) (err error) {
	if err := m.flow.Store.CanMerge(ctx, m.pkg); err != nil {
		return err
	}
	if m.pkg.Verify == "" {
		return noVerify(m.pkg)
	}
	if err := m.checkAtRest(); err != nil {
		return err
	}
	if m.head, err = headOf(ctx, m.home); err != nil {
		return err
	}
	if m.work, err = m.flow.candidateOf(ctx, m.pkg, branch, m.head); err != nil {
		return err
	}
	var faults, outside []store.Refusal
	if m.work.missing == "" && len(m.work.gained) == 0 {
		if m.held, err = m.holds(ctx); err != nil {
			return err
		}
	}
	if m.held {
		// A rebase or a squash took the verified commits off their branch.
		m.work.lost = nil
	} else if m.work.missing == "" {
		if _, outside, err = branchWork(ctx, m.home, m.pkg, m.head.Commit, m.work.tip); err != nil {
			return err
		}
	}
	if m.config, faults, err = m.flow.config(m.pkg.Change); err != nil {
		return err
	}
	changed, _ := m.flow.packageDrift(m.pkg)
	return m.flow.Store.CanMerge(ctx, m.pkg, slices.Concat(faults, changed, m.work.moved(m.pkg), outside)...)
}

// checkAtRest refuses a main checkout that git is in the middle of changing. An abort would take the merge with it.
func (m *merge) checkAtRest() error {
	checkout, err := git.Locate(m.home.Dir)
	if err != nil {
		return err
	}
	operation := checkout.Operation()
	end := fmt.Sprintf("end it with `git %s --continue` or `git %[1]s --abort`", operation)
	switch operation {
	case "":
		return nil
	case "bisect":
		end = "end it with `git bisect reset`"
	}
	return refuse("dirty-worktree", fmt.Sprintf("the main checkout is in the middle of `git %s`, so nothing was merged", operation), end+", then run: "+cli+"merge "+m.pkg.Ref())
}

// holds reports whether HEAD has the verified work: as it is, squashed or rebased.
func (m *merge) holds(ctx context.Context) (bool, error) {
	verified := m.work.verified.SHA
	if merged, err := m.home.IsAncestor(ctx, verified, m.head.Commit); err != nil || merged {
		return merged, err
	}
	paths, err := m.home.Changed(ctx, m.head.Commit+"..."+verified)
	if err != nil {
		return false, err
	}
	commits, err := m.home.Log(ctx, "--first-parent", "--diff-merges=first-parent", m.head.Commit, "^"+verified)
	for _, commit := range commits {
		if !slices.ContainsFunc(commit.Paths, func(path string) bool { return slices.Contains(paths, path) }) {
			continue
		}
		tree, err := m.home.Run(ctx, "merge-tree", "--write-tree", commit.ID, verified)
		if git.ExitCode(err) == 1 {
			continue
		}
		if err != nil {
			return false, err
		}
		if added, err := m.home.Changed(ctx, commit.ID, tree); err != nil || !slices.ContainsFunc(added, func(path string) bool { return counts(m.pkg, path) }) {
			return err == nil, err
		}
	}
	return false, err
}

func (m *merge) carryOut(ctx context.Context) error {
	m.evidence = store.Evidence{SHA: m.work.verified.SHA, Detail: store.Detail{Branch: m.work.verified.Branch}}
	m.out.Evidence = &m.evidence
	result, err := m.buildAndTry(ctx)
	if _, failed := errors.AsType[*git.Error](err); failed {
		return fmt.Errorf("%w\nThe merge could not be built in %s, and nothing was changed. Mend what git reports, and run the command again. If that disk is full, free some space or set TMPDIR", err, filepath.Dir(m.dir))
	}
	if err != nil {
		return err
	}
	if m.evidence.Passed() {
		if err := m.land(ctx, result); err != nil {
			return err
		}
		m.evidence.Detail.Merged = result
		ctx = context.WithoutCancel(ctx)
	}
	if m.out.Events, err = m.flow.Store.Merge(ctx, m.pkg, m.evidence); err != nil {
		if _, refused := errors.AsType[*store.Refused](err); !refused && m.evidence.Passed() {
			return fmt.Errorf("%s is merged as %s, but that is not recorded; run the command again: %w", m.pkg.Ref(), git.Short(result), err)
		}
		return err
	}
	if conflicts := m.evidence.Detail.Conflicts; len(conflicts) > 0 {
		return refuse("merge-conflict", fmt.Sprintf("%s conflicts with the main checkout in %s", m.pkg.Ref(), phrase.List(conflicts)),
			fmt.Sprintf("in its worktree run `git merge %s` and resolve the conflict, then run: %sverify %s", git.Short(m.head.Commit), cli, m.pkg.Ref()))
	}
	if m.evidence.Passed() {
		m.tidy(ctx)
		if m.head.Branch == "" && !m.held {
			m.out.warn("the main checkout has a detached HEAD, so the merge is on no branch; to keep it, run: git switch -c <name>")
		}
	}
	return m.failure("in a fresh checkout of the merged result, so the main checkout is as it was", cli+"implement "+m.pkg.Ref()+" --decision fix-code")
}

// land fast-forwards the main checkout to the result, if nothing has moved since the merge began.
func (m *merge) land(ctx context.Context, result string) error {
	again := cli + "merge " + m.pkg.Ref()
	head, err := m.home.Head(ctx)
	if err != nil {
		return err
	}
	if head != m.head {
		return refuse("moved-meanwhile", "the main checkout's branch or HEAD moved while the merge was verified, so nothing was merged", again)
	}
	if tip, err := m.home.Commit(ctx, m.work.ref); err != nil || tip != m.work.tip {
		return errors.Join(err, refuse("moved-meanwhile", fmt.Sprintf("%s moved while the merge was verified, so nothing was merged", m.work.ref), again))
	}
	if now, err := m.flow.Store.Package(ctx, m.pkg.Change, m.pkg.ID); err != nil || now.Seq != m.pkg.Seq || now.State != m.pkg.State {
		return cmp.Or(err, refuse("moved-meanwhile", fmt.Sprintf("%s became %s while the merge was verified, so nothing was merged", m.pkg.Ref(), now.State), now.Next()))
	}
	if err := m.checkAtRest(); err != nil || m.held {
		return err
	}
	if err := m.checkLocalEdits(ctx, result); err != nil {
		return err
	}
	if err := m.home.CheckRoom(ctx, m.head.Commit, result); err != nil {
		return fmt.Errorf("nothing was merged: %w", err)
	}
	_, err = m.home.Run(ctx, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		"merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", result)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return refuse("dirty-worktree", "git could not fast-forward the main checkout: "+strings.Join(strings.Fields(failed.Stderr), " "), "mend that, then run: "+again)
	}
	return err
}

// checkLocalEdits refuses if the main checkout has uncommitted changes to files that the result changes.
func (m *merge) checkLocalEdits(ctx context.Context, result string) error {
	changed, err := m.home.Changed(ctx, m.head.Commit, result)
	if err != nil {
		return err
	}
	local, err := m.localEdits(ctx)
	if dirty := lists.Filter(changed, func(path string) bool { return local[path] }); len(dirty) > 0 {
		return refuse("dirty-worktree", "the main checkout has uncommitted changes to files that the merge would change: "+phrase.List(dirty),
			"commit, move or discard them, then run: "+cli+"merge "+m.pkg.Ref())
	}
	return err
}

func (m *merge) localEdits(ctx context.Context) (map[string]bool, error) {
	status, err := m.home.Status(ctx)
	local := map[string]bool{}
	for _, path := range append(status.Edited, status.Untracked...) {
		local[path] = true
	}
	return local, err
}
