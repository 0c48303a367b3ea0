package checkout

import (
	"context"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Readiness is how MakeReady left a worktree.
type Readiness struct {
	Origin
	// Commit is the worktree's HEAD.
	Commit string
	// Conflicts are the files that a merge of the main checkout's commit left to resolve. `prepare` has then not run.
	Conflicts []string
	// Trial has a Run only if `prepare` failed.
	Trial
}

// MakeReady puts a linked worktree at the commit where the work goes on, and runs `prepare` there.
// It discards no commit and no edit, so it can be repeated at any time.
func (k Work) MakeReady(ctx context.Context, config project.Config, dir string) (Readiness, error) {
	origin, err := k.Origin(ctx)
	if err != nil {
		return Readiness{}, err
	}
	ready := Readiness{Origin: origin}
	worktree := git.In(dir)
	if err := k.checkNoOperation(ctx, dir); err != nil {
		return ready, err
	}
	if err := k.moveToOrigin(ctx, worktree, origin); err != nil {
		return ready, err
	}
	if origin.MergeFailed {
		ready.Conflicts, err = mergeOrLeaveConflicts(ctx, worktree, origin.Head)
		if err != nil {
			return ready, err
		}
	}
	head, err := worktree.Head(ctx)
	ready.Commit = head.Commit
	if err != nil || len(ready.Conflicts) > 0 {
		return ready, err
	}
	commands := commands{Work: k, config: config, dir: dir}
	err = commands.prepare(ctx)
	if err == nil && origin.Continues() {
		err = commands.blame(ctx, false)
	}
	ready.Trial = commands.trial()
	return ready, err
}

func (k Work) checkNoOperation(ctx context.Context, dir string) error {
	checkout, err := git.Locate(dir)
	if err != nil {
		return err
	}
	operation, err := checkout.Operation(ctx)
	if err != nil || operation == "" {
		return err
	}
	return store.CodeDirtyWorktree.Refuse(fmt.Sprintf("%s is in the middle of a %s", dir, operation),
		"finish it and commit, then run: "+cmdline.Spec("prepare", k.Package.Ref()))
}

func (k Work) moveToOrigin(ctx context.Context, worktree git.Git, origin Origin) error {
	head, err := HeadOf(ctx, worktree)
	if err != nil || head.Commit == origin.From {
		return err
	}
	// The host may have based the worktree on a remote's branch, which is nobody's work here.
	own, err := worktree.Run(ctx, "rev-list", "-1", "HEAD", "--not", origin.Head, origin.From, "--remotes", "--")
	if err != nil {
		return err
	}
	goesOn, err := worktree.IsAncestor(ctx, origin.From, head.Commit)
	if err != nil {
		return err
	}
	if own != "" && (goesOn || !origin.Continues()) {
		return nil // the work has begun here
	}
	behind, err := worktree.IsAncestor(ctx, head.Commit, origin.From)
	if err != nil {
		return err
	}
	disposable := own == "" && (head.Branch == "" || head.Branch == hostBranch(worktree.Dir))
	if !behind && !disposable {
		return store.CodeCommitMoved.Refuse(
			fmt.Sprintf("%s has commits that %s lacks, where the work of %s goes on",
				worktree.Dir, git.Short(origin.From), k.Package.Ref()),
			"run this in a new worktree, or there run: git merge "+git.Short(origin.From))
	}
	if err := k.skipProtected(ctx, worktree, head.Commit, origin.From); err != nil {
		return err
	}
	// With --keep, git stops at an edit that it would have to overwrite.
	if _, err := worktree.Run(ctx, "reset", "--quiet", "--keep", origin.From); err != nil {
		return fmt.Errorf("move %s to %s: %w", worktree.Dir, git.Short(origin.From), err)
	}
	return nil
}

// mergeOrLeaveConflicts merges a commit into the worktree, and returns the files that git could not merge.
func mergeOrLeaveConflicts(ctx context.Context, worktree git.Git, commit string) ([]string, error) {
	// --ff overrides a user's merge.ff=only.
	_, mergeErr := worktree.Run(ctx, "merge", "--ff", "--no-edit", "--no-autostash", commit)
	if mergeErr == nil {
		return nil, nil
	}
	conflicts, err := worktree.Conflicts(ctx, ".")
	if err != nil || len(conflicts) == 0 {
		return nil, fmt.Errorf("merge %s into %s: %w", git.Short(commit), worktree.Dir, mergeErr)
	}
	return lists.Map(conflicts, func(conflict git.Conflict) string { return conflict.Path }), nil
}
