package runtree

import (
	"context"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Unsaved reports whether the worktree has changes that are in no commit, or a merge or the like that is not finished.
func (t Tree) Unsaved(ctx context.Context) (edited, midway bool, err error) {
	checkout, err := git.Locate(t.Dir)
	if err != nil {
		return false, false, err
	}
	operation, err := checkout.Operation(ctx)
	if err != nil {
		return false, false, err
	}
	status, err := git.In(t.Dir).Status(ctx)
	return len(status.Edited)+len(status.Untracked) > 0, operation != "", err
}

// Shelve moves all that is not committed into a patch file, and leaves the worktree at its commit.
// saved is false if there was nothing to put into the file.
func (t Tree) Shelve(ctx context.Context, patchFile string) (saved bool, err error) {
	checkout, err := git.Locate(t.Dir)
	if err != nil {
		return false, err
	}
	if err := t.removeStaleLocks(); err != nil {
		return false, err
	}
	worktree := git.In(t.Dir)
	if _, err := worktree.Run(ctx, "add", "--all"); err != nil {
		return false, err
	}
	patch, err := worktree.Output(ctx, "", "diff-index", "--cached", "--binary", "--patch", "HEAD")
	if err != nil {
		return false, err
	}
	if patch != "" {
		if err := textfile.Replace(patchFile, []byte(patch)); err != nil {
			return false, err
		}
	}
	if _, err := worktree.Run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return false, err
	}
	// A reset ends a merge, but not these.
	switch operation, err := checkout.Operation(ctx); {
	case err != nil || operation == "":
		return patch != "", err
	case operation == "bisect":
		_, err = worktree.Run(ctx, "bisect", "reset")
		return patch != "", err
	default:
		_, err = worktree.Run(ctx, operation, "--abort")
		return patch != "", err
	}
}
