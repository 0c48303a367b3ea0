package flow

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"dotclaude/internal/checkout"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// MergeRequest merges an approved package.
type MergeRequest struct {
	Package string
	// Branch has the work. By default it is the verified one.
	Branch string
	// Push lands the merge on the team's remote, and the main checkout then follows that.
	Push bool
}

// Check accepts every request.
func (MergeRequest) Check() error { return nil }

// Merge merges an approved package into the main checkout, if the result passes its verify command and the change's.
func Merge(ctx context.Context, w *workspace.Workspace, request MergeRequest) (Result, error) {
	m, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	err = m.run(ctx, func() error { return m.merge(ctx, pkg, request) })
	return m.packageResult(store.MoveMerge, err), err
}

func (m *move) merge(ctx context.Context, pkg store.Package, request MergeRequest) error {
	waiting := sync.OnceFunc(func() { m.w.Notifyf("waiting for another merge to end") })
	release, err := checkout.MarkRunning(ctx, m.w.Project, pkg, store.MoveMerge, waiting)
	if err != nil {
		return err
	}
	defer release()
	lock, err := m.w.Project.Lock(ctx, "merge", waiting)
	if err != nil {
		return err
	}
	defer lock.Release()
	var branch team.Branch
	if request.Push {
		branch, err = m.branch(ctx)
		if err != nil {
			return err
		}
		if err := m.pull(ctx, git.Git{Dir: m.w.Project.Home(m.change), Lock: lock.File}, branch); err != nil {
			return err
		}
		if err := m.checkCommitted(ctx, branch); err != nil {
			return err
		}
	}
	// The wait may have been long.
	pkg, err = m.w.Store.Package(ctx, pkg.Change, pkg.ID)
	if err != nil {
		return err
	}
	work, err := checkout.ReadWork(ctx, m.w, pkg)
	if err != nil {
		return err
	}
	work.Home.Lock = lock.File
	if err := checkout.RemoveScratches(ctx, work.Home); err != nil {
		return err
	}
	if pkg.In(store.StateDone) {
		// A kill may have come between the record and the tidying.
		m.warnings = append(m.warnings, work.Tidy(ctx)...)
	}
	merge, err := m.beginMerge(ctx, work, request.Branch)
	if err != nil {
		return err
	}
	merge.Aside = request.Push
	return m.runMerge(ctx, merge, branch)
}

// runMerge asks the team before the build, which may take long, and again before the result lands.
func (m *move) runMerge(ctx context.Context, merge *checkout.Merge, branch team.Branch) error {
	t, err := m.team()
	if err != nil {
		return err
	}
	if err := m.checkNotLanded(ctx, t, merge); err != nil {
		return err
	}
	if err := t.Hold(ctx, merge.Package); err != nil {
		return err
	}
	held := false
	merge.BeforeLanding = func() (err error) {
		if merge.Aside {
			err = t.Hold(ctx, merge.Package) // the push itself lets only one clone land it
		} else {
			err = t.Finish(ctx, merge.Package)
		}
		held = err == nil
		return err
	}
	m.evidence, err = merge.Run(ctx)
	m.warnings = slices.Concat(m.warnings, merge.Warnings, m.evidence.Warnings)
	switch {
	case err != nil:
	case !m.evidence.Passed():
		err = m.recordFailedMerge(ctx, merge)
	case merge.Aside:
		err = m.pushMerge(ctx, merge, branch)
	default:
		// The main checkout has moved, so Ctrl-C must not keep that from the record.
		err = m.recordMerged(context.WithoutCancel(ctx), merge)
	}
	if held {
		m.tellTeam(ctx)
	}
	return err
}

// beginMerge asks the gate before anything is built.
func (m *move) beginMerge(ctx context.Context, work checkout.Work, branch string) (*checkout.Merge, error) {
	if err := m.w.Store.CanMerge(ctx, work.Package); err != nil {
		return nil, err
	}
	merge, err := work.BeginMerge(ctx, branch)
	if err != nil {
		return nil, err
	}
	moved, found := lists.Find(merge.Refusals, func(r store.Refusal) bool { return r.Is(store.CodeCommitMoved) })
	if found && work.MayMergeAgain() {
		message := work.Package.Ref() + " is doing, and `merge` needs it to be approved: " + moved.Message
		return nil, store.CodeWrongState.Refuse(message, moved.Fix)
	}
	changed, _, err := drift.OfPackage(ctx, m.w, work.Package)
	if err != nil {
		return nil, err
	}
	return merge, m.w.Store.CanMerge(ctx, work.Package, slices.Concat(changed, merge.Refusals)...)
}

func (m *move) recordMerged(ctx context.Context, merge *checkout.Merge) (err error) {
	m.events, err = m.w.Store.Merge(ctx, merge.Package, m.evidence.Evidence)
	if refusal.Is(err) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%s is merged as %s, but that is not recorded; run the command again: %w",
			merge.Package.Ref(), git.Short(m.evidence.Detail.Merged), err)
	}
	m.warnings = append(m.warnings, merge.Tidy(ctx)...)
	if merge.Head.Branch == "" && m.evidence.Detail.Merged != merge.Head.Commit {
		m.warn("the main checkout has a detached HEAD, so the merge is on no branch; " +
			"to keep it, run: git switch -c <name>")
	}
	return nil
}

func (m *move) recordFailedMerge(ctx context.Context, merge *checkout.Merge) (err error) {
	pkg := merge.Package
	m.events, err = m.w.Store.Merge(ctx, pkg, m.evidence.Evidence)
	if conflicts := m.evidence.Detail.Conflicts; err == nil && len(conflicts) > 0 {
		return store.CodeMergeConflict.Refuse(
			fmt.Sprintf("%s conflicts with the main checkout in %s", pkg.Ref(), phrase.List(conflicts)),
			fmt.Sprintf("in its worktree run `git merge %s` and resolve the conflict, then run: %s",
				git.Short(merge.Head.Commit), cmdline.Spec("verify", pkg.Ref())))
	}
	const where = "in a fresh checkout of the merged result, so the main checkout is as it was"
	fix := steps.AfterFailure(pkg, m.evidence.Detail.Cause, m.evidence.Note, cmdline.Spec("merge", pkg.Ref())).Line()
	return withFailure(err, m.failure(where, fix), pkg)
}
