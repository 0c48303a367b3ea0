package runtree

import (
	"context"
	"fmt"
	"path/filepath"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Unsaved reports whether the worktree has changes that are in no commit, or a merge or the like that is not finished.
func (t Tree) Unsaved(ctx context.Context) (bool, error) {
	checkout, err := t.locate()
	if err != nil {
		return false, err
	}
	operation, err := checkout.Operation(ctx)
	if err != nil {
		return false, err
	}
	status, err := git.In(t.Dir).Status(ctx)
	return len(status.Edited)+len(status.Untracked) > 0 || operation != "", err
}

// locate refuses a folder that has lost its .git. git would take it for a part of the user's checkout.
func (t Tree) locate() (git.Checkout, error) {
	if !t.Exists() {
		return git.Checkout{}, fmt.Errorf("%s is no longer a worktree", t.Dir)
	}
	return git.Locate(t.Dir)
}

// Shelf is the patch file of the last Shelve.
func (t Tree) Shelf() string {
	return t.project.Private("shelved/" + filepath.Base(filepath.Dir(t.Dir)) + "." + t.Package + ".patch")
}

// Shelve moves all that is not committed into the Shelf, and leaves the worktree at its commit.
// saved is false if there was nothing to put into the file.
func (t Tree) Shelve(ctx context.Context) (saved bool, err error) {
	checkout, err := t.locate()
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
		if err := textfile.Replace(t.Shelf(), []byte(patch)); err != nil {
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
