package runtree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// The shelf is a folder in the git folder. It has what a runner took out of a worktree, and nothing there is replaced.

// shelfRefs starts the name of a ref that keeps the commits of a rebase or the like that was aborted.
const shelfRefs = "refs/dotclaude-shelved/"

// Unsaved reports whether the worktree has changes that are in no commit, or a merge or the like that is not finished.
func (t Tree) Unsaved(ctx context.Context) (bool, error) {
	operation, err := t.operation(ctx)
	if err != nil {
		return false, err
	}
	status, err := git.In(t.Dir).Status(ctx)
	return len(status.Edited)+len(status.Untracked) > 0 || operation != "", err
}

// operation refuses a folder that has lost its .git. git would take it for a part of the user's checkout.
func (t Tree) operation(ctx context.Context) (string, error) {
	if !t.Exists() {
		return "", fmt.Errorf("%s is no longer a worktree", t.Dir)
	}
	checkout, err := git.Locate(t.Dir)
	if err != nil {
		return "", err
	}
	return checkout.Operation(ctx)
}

func (t Tree) change() string { return filepath.Base(filepath.Dir(t.Dir)) }

// Shelf returns the change's folder on the shelf.
func (t Tree) Shelf() string { return t.project.Private("shelved/" + t.change()) }

// onShelf returns the newest of the package's entries with the suffix, or "", and the path for the next.
func (t Tree) onShelf(suffix string) (newest, next string) {
	for n := 1; ; n++ {
		next = filepath.Join(t.Shelf(), fmt.Sprint(t.Package, ".", n, suffix))
		if !textfile.Exists(next) {
			return newest, next
		}
		newest = next
	}
}

// LastPatch returns the file of the last Shelve, or "".
func (t Tree) LastPatch() string {
	newest, _ := t.onShelf(".patch")
	return newest
}

// Shelve takes all that is in no commit out of the worktree, and aborts what git is in the middle of.
// It returns where that is kept: a patch file, and a ref if the abort left commits behind.
func (t Tree) Shelve(ctx context.Context) (places []string, err error) {
	if _, err := t.operation(ctx); err != nil {
		return nil, err
	}
	if err := t.removeStaleLocks(); err != nil {
		return nil, err
	}
	worktree := git.In(t.Dir)
	if _, err := worktree.Run(ctx, "add", "--all"); err != nil {
		return nil, err
	}
	patch, err := worktree.Output(ctx, "", "diff-index", "--cached", "--binary", "--patch", "HEAD")
	if err != nil {
		return nil, err
	}
	if patch != "" {
		_, file := t.onShelf(".patch")
		if err := textfile.Replace(file, []byte(patch)); err != nil {
			return nil, err
		}
		places = append(places, file)
	}
	if _, err := worktree.Run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return places, err
	}
	ref, err := t.abort(ctx)
	if ref != "" {
		places = append(places, ref)
	}
	return places, err
}

// abort ends what a reset does not, such as a rebase. It returns the ref that keeps the commit where that stood.
func (t Tree) abort(ctx context.Context) (ref string, err error) {
	operation, err := t.operation(ctx)
	if err != nil || operation == "" {
		return "", err
	}
	worktree := git.In(t.Dir)
	head, err := worktree.Head(ctx)
	if err != nil {
		return "", err
	}
	ref = shelfRefs + path.Join(t.change(), t.Package, git.Short(head.Commit))
	if _, err := worktree.Run(ctx, "update-ref", ref, head.Commit); err != nil {
		return "", err
	}
	how := "--abort"
	if operation == "bisect" {
		how = "reset"
	}
	_, err = worktree.Run(ctx, operation, how)
	return ref, err
}

// moveToShelf moves the whole folder, unless it is empty.
func (t Tree) moveToShelf() (string, error) {
	if os.Remove(t.Dir) == nil {
		return "", nil
	}
	_, next := t.onShelf(".folder")
	if err := os.MkdirAll(filepath.Dir(next), 0o777); err != nil {
		return "", err
	}
	return next, os.Rename(t.Dir, next)
}
