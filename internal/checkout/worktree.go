package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Worktree returns the checkout that has the work: that of the newest agent run or verify, or else the home.
// named, if set, is a folder that the user gave.
func (k Work) Worktree(ctx context.Context, named string) (string, error) {
	if named != "" {
		checkout, err := git.Locate(named)
		if err != nil || !checkout.SameRepository(k.w.Project.Here) {
			const message = "--in %s: that is no worktree of this repository; `git worktree list` shows them"
			return "", fmt.Errorf(message, named)
		}
		return k.w.Project.CheckoutRoot(checkout.Root), nil
	}
	// The host removes a worktree in which its agent changed nothing.
	for _, dir := range k.runWorktrees(k.LastVerify.Time()) {
		if root := k.w.Project.CheckoutRoot(dir); root != "" {
			return root, nil
		}
	}
	output, err := k.w.Output(ctx, k.LastVerify)
	if err != nil {
		return "", err
	}
	if k.w.Project.IsCheckout(output.Dir) {
		return k.w.Project.CheckoutRoot(output.Dir), nil
	}
	return k.worktreeOfBranch(ctx)
}

// runWorktrees returns the worktrees of the runs that started after a time, newest first. Some may be gone.
func (k Work) runWorktrees(after time.Time) []string {
	var dirs []string
	for _, run := range slices.Backward(k.Runs) {
		if run.Worktree != "" && run.StartedAt.After(after) && !slices.Contains(dirs, run.Worktree) {
			dirs = append(dirs, run.Worktree)
		}
	}
	return dirs
}

// worktreeOfBranch follows the branch of a verify whose folder is gone, or unknown to this store. The main
// checkout will not do while that branch has unmerged work: the command would pass there without it.
func (k Work) worktreeOfBranch(ctx context.Context) (string, error) {
	branch := k.LastVerify.Branch
	if branch == "" || k.LastVerify.InPlace {
		return k.Home.Dir, nil
	}
	worktrees, err := k.Home.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	for _, worktree := range worktrees {
		if worktree.Branch == branch && k.w.Project.IsCheckout(worktree.Dir) {
			return worktree.Dir, nil
		}
	}
	// In another clone it is a remote's branch, from which `git worktree add` makes a local one.
	tips, err := k.Home.Lines(ctx,
		"for-each-ref", "--format=%(objectname)", git.BranchPrefix+branch, "refs/remotes/*/"+branch)
	if err != nil || len(tips) == 0 {
		return k.Home.Dir, err
	}
	merged, err := k.Home.IsAncestor(ctx, tips[0], "HEAD")
	if err != nil || merged {
		return k.Home.Dir, err
	}
	dir := k.freeFolder(worktrees)
	return "", store.CodeNoCommits.Refuse(
		fmt.Sprintf("the work of %s is on the branch %s, which no worktree has; "+
			"if the main checkout holds it now, name that with --in", k.Package.Ref(), branch),
		fmt.Sprintf("git worktree add --force %s %s && %s",
			shell.Quote(dir), shell.Quote(branch), VerifyIn(k.Package, dir)))
}

// freeFolder returns a place for a new worktree of the package, beside its home. The usual one may be taken.
func (k Work) freeFolder(worktrees []git.Worktree) string {
	isTaken := func(dir string) bool {
		keepsIt := func(w git.Worktree) bool { return w.Locked && w.Dir == dir }
		return textfile.Exists(dir) || slices.ContainsFunc(worktrees, keepsIt)
	}
	usual := k.Home.Dir + "-" + k.Package.Change.ID + "-" + k.Package.ID
	dir := usual
	for n := 2; isTaken(dir); n++ {
		dir = fmt.Sprintf("%s-%d", usual, n)
	}
	return dir
}

// VerifyIn returns the command that verifies the package in one checkout.
func VerifyIn(pkg store.Package, dir string) string {
	return cmdline.Spec("verify", pkg.Ref(), "--in", shell.Quote(dir))
}

// refOf names what had a verify's commit: its branch, or the HEAD of the worktree that had none. It may be empty.
func (k Work) refOf(ctx context.Context, verify store.Event) (string, error) {
	if verify.Branch != "" {
		return git.BranchPrefix + verify.Branch, nil
	}
	output, err := k.w.Output(ctx, verify)
	if err != nil || !k.w.Project.IsCheckout(output.Dir) {
		return "", err
	}
	head, _ := git.In(output.Dir).Head(ctx) // in a broken worktree, the verified commit stands for the work
	return head.Commit, nil
}

const hostBranchPrefix = "worktree-"

// hostBranch returns the branch that the host or the runner makes for a worktree, or "" if the folder is neither's.
func hostBranch(dir string) string {
	if !strings.HasSuffix(filepath.Dir(dir), "/.claude/worktrees") {
		return runtree.BranchOf(dir)
	}
	return hostBranchPrefix + filepath.Base(dir)
}
