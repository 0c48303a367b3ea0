package assign

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// NoteOnEdit returns what to tell an agent that has written a file of its worktree which is not its package's to
// change. For any other file it returns "".
func NoteOnEdit(ctx context.Context, w *workspace.Workspace, pkg store.Package, file string) (string, error) {
	root := w.Project.Here.Root
	// The host may name the worktree through a symlink.
	folder, err := filepath.EvalSymlinks(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	path, err := filepath.Rel(root, filepath.Join(folder, filepath.Base(file)))
	if err != nil || !filepath.IsLocal(path) {
		return "", err
	}
	path = filepath.ToSlash(path)
	work, err := checkout.ReadWork(ctx, w, pkg)
	if err != nil || !work.RefusesChangeOf(path) {
		return "", err
	}
	// An ignored file will be in no commit.
	ignored, err := git.In(root).Ignored(ctx, path)
	if err != nil || len(ignored) > 0 {
		return "", err
	}
	owned := ""
	if len(pkg.Owns) > 0 {
		owned = " It owns " + strings.Join(pkg.Owns, ", ") + "."
	}
	return fmt.Sprintf("dotclaude owns note (from the dotclaude plugin's hook, as your instructions announce): "+
		"%s is not %s's to change, so a verify would refuse a commit with that edit.%s "+
		"If the work can do without it, undo it. If not, keep it, finish the work, "+
		"and end your report with the line `Needs: %[1]s, <why>`.", path, pkg.Ref(), owned), nil
}
