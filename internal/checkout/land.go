package checkout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

func (k Work) mergeAgain() string { return cmdline.Spec("merge", k.Package.Ref()) }

// land fast-forwards the main checkout to the result, if nothing has moved since the merge began.
func (m *Merge) land(ctx context.Context, result string) error {
	if err := m.BeforeLanding(); err != nil {
		return err
	}
	if err := m.checkUnmoved(ctx); err != nil {
		return err
	}
	if err := m.CheckAtRest(ctx); err != nil || result == m.Head.Commit {
		return err
	}
	if err := m.checkEditsInTheWay(ctx); err != nil {
		return err
	}
	if err := m.scratch.Export(ctx, result, m.Head.Commit, m.candidate.tip); err != nil {
		return err
	}
	if err := m.fetchSubmoduleCommits(ctx); err != nil {
		return err
	}
	if err := m.Home.CheckSpace(ctx, m.Head.Commit, result); err != nil {
		return fmt.Errorf("nothing was merged: %w", err)
	}
	if m.Aside {
		return nil
	}
	return fastForward(ctx, m.Home, result, m.changes, func(err error) string {
		return m.cure(ctx, err) + ", then run: " + m.mergeAgain()
	})
}

// FastForward moves a checkout to a later commit, which has those changes. home must carry the merge lock.
func FastForward(ctx context.Context, home git.Git, commit string, changes []git.TreeChange) error {
	return fastForward(ctx, home, commit, changes, func(error) string { return generalCure })
}

func fastForward(
	ctx context.Context, home git.Git, commit string, changes []git.TreeChange, cure func(error) string,
) error {
	if err := yieldFormatterFiles(home.Dir, changes); err != nil {
		return err
	}
	_, err := home.Run(ctx, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "merge", "--quiet", "--ff-only",
		"--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit)
	if failed, ok := errors.AsType[*git.Error](err); ok {
		message := "git could not fast-forward the main checkout: " + strings.Join(strings.Fields(failed.Stderr), " ")
		return store.CodeDirtyWorktree.Refuse(message, cure(err))
	}
	return err
}

func (m *Merge) checkUnmoved(ctx context.Context) error {
	const meanwhile = " while the merge was verified, so nothing was merged"
	head, err := m.Home.Head(ctx)
	if err != nil {
		return err
	}
	if head != m.Head {
		return store.CodeMovedMeanwhile.Refuse("the main checkout's branch or HEAD moved"+meanwhile, m.mergeAgain())
	}
	tip, err := m.Home.Commit(ctx, m.candidate.ref)
	if err != nil {
		return err
	}
	if tip != m.candidate.tip {
		return store.CodeMovedMeanwhile.Refuse(m.candidate.ref+" moved"+meanwhile, m.mergeAgain())
	}
	now, err := m.w.Store.Package(ctx, m.Package.Change, m.Package.ID)
	if err != nil {
		return err
	}
	if now.Seq != m.Package.Seq || now.State != m.Package.State {
		message := now.Ref() + " became " + now.State + meanwhile
		reason := store.CodeMovedMeanwhile.Refusal(message, "once it is approved again, run: "+m.mergeAgain())
		reason.Awaits = now.Ref()
		return store.Refuse(reason)
	}
	return nil
}

// CheckAtRest refuses a main checkout that git is in the middle of changing. An abort would take the merge with it.
func (k Work) CheckAtRest(ctx context.Context) error {
	checkout, err := k.Home.Checkout()
	if err != nil {
		return err
	}
	operation, err := checkout.Operation(ctx)
	if err != nil || operation == "" {
		return err
	}
	end := fmt.Sprintf("end it with `git %s --continue` or `git %[1]s --abort`", operation)
	if operation == "bisect" {
		end = "end it with `git bisect reset`"
	}
	message := fmt.Sprintf("the main checkout is in the middle of `git %s`, so nothing was merged", operation)
	return store.CodeDirtyWorktree.Refuse(message, end+", then run: "+k.mergeAgain())
}

// checkResult notes what the result changes, and refuses if the main checkout cannot take that.
func (m *Merge) checkResult(ctx context.Context, result string) (err error) {
	m.changes, err = git.In(m.dir).TreeChanges(ctx, m.Head.Commit, result)
	if err != nil {
		return err
	}
	if !m.Contained {
		if err := m.checkNotDropped(ctx); err != nil {
			return err
		}
		missing, err := m.checkPresent(ctx, git.In(m.dir), result, "the merged result")
		if err != nil {
			return err
		}
		if len(missing) > 0 {
			return store.Refuse(missing...)
		}
	}
	return m.checkEditsInTheWay(ctx)
}

// checkNotDropped refuses work of which the rebuild of shared paths has left nothing in the result.
func (m *Merge) checkNotDropped(ctx context.Context) error {
	paths := recordedPaths(m.Verified.Edits)
	isWork := func(change git.TreeChange) bool { return slices.Contains(paths, change.Path) }
	if len(paths) == 0 || slices.ContainsFunc(m.changes, isWork) {
		return nil
	}
	rebuilt, err := m.sharedToRebuild(ctx)
	if err != nil || len(rebuilt) == 0 {
		return err
	}
	fix := "a shared path that both sides changed is rebuilt without the work's edit; merge the main branch into " +
		"the work, redo the edit, and run: " + cmdline.Spec("verify", m.Package.Ref())
	return store.Refuse(workMissing(m.Package, "the merged result", paths, fix))
}

// maxPathspecs is the number of paths up to which git is faster at looking at just those than at all files.
const maxPathspecs = 100

// checkEditsInTheWay refuses if the main checkout has uncommitted changes to files that the result changes.
func (m *Merge) checkEditsInTheWay(ctx context.Context) error {
	if err := m.checkSubmodulesInTheWay(); err != nil {
		return err
	}
	changed := lists.Map(m.changes, func(change git.TreeChange) string { return change.Path })
	if len(changed) == 0 {
		return nil
	}
	if err := m.checkSandbox(changed); err != nil {
		return err
	}
	var only []string
	if len(changed) <= maxPathspecs {
		only = changed
	}
	local, err := m.localEdits(ctx, only...)
	if err != nil {
		return err
	}
	return m.refuseEdits(changed, local)
}

// CheckEditsInTheWay foresees that refusal without building the merge, from the paths of the work.
func (c Candidate) CheckEditsInTheWay(ctx context.Context, head string) error {
	if c.Verified.InPlace && c.tip == head {
		return nil // the merge changes no file
	}
	if c.sandboxed() && c.checkSandbox(recordedPaths(c.Verified.Edits)) != nil {
		// The main checkout may have those edits already.
		changed, err := c.branchPaths(ctx, head, c.tip)
		if err != nil {
			return err
		}
		if err := c.checkSandbox(changed); err != nil {
			return err
		}
	}
	local, err := c.localEdits(ctx, c.Package.Owns...)
	if err != nil || !slices.ContainsFunc(slices.Collect(maps.Keys(local)), c.inScope) {
		return err
	}
	changed, err := c.branchPaths(ctx, head, c.tip)
	if err != nil {
		return err
	}
	return c.refuseEdits(changed, local)
}

func (k Work) refuseEdits(changed []string, local map[string]bool) error {
	// A fast-forward leaves a submodule's files alone, and to commit one that lags behind would undo a bump.
	dirty := lists.Filter(changed, func(path string) bool { return local[path] && !hasSubmodule(k.Home.Dir, path) })
	if len(dirty) == 0 {
		return nil
	}
	return store.CodeDirtyWorktree.Refuse(
		"the main checkout has uncommitted changes to files that the merge would change: "+phrase.List(dirty),
		"commit, move or discard them, then run: "+k.mergeAgain())
}

// localEdits returns the main checkout's edited and untracked files: all, or those below the paths.
func (k Work) localEdits(ctx context.Context, paths ...string) (map[string]bool, error) {
	status, err := k.Home.Status(ctx, paths...)
	local := map[string]bool{}
	for _, path := range slices.Concat(status.Edited, status.Untracked) {
		local[path] = true
	}
	return local, err
}

// yieldFormatterFiles makes way for the formatters' settings that the result adds, of which this clone may have its
// own ignored copies. If the merge then fails, the next move writes them again.
func yieldFormatterFiles(root string, changes []git.TreeChange) error {
	for _, change := range changes {
		if isNew := strings.Trim(change.OldID, "0") == ""; isNew {
			if err := project.YieldFormatterFile(root, change.Path); err != nil {
				return err
			}
		}
	}
	return nil
}
