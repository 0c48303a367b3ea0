package flow

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/store"
)

func (f *Flow) worktreeOf(ctx context.Context, pkg store.Package, past past, dir string) (string, error) {
	if dir != "" {
		checkout, err := git.Locate(dir)
		if err != nil || checkout.CommonDir != f.Project.Here.CommonDir {
			return "", fmt.Errorf("--in %s: that is no worktree of this repository; `git worktree list` shows them", dir)
		}
		return checkout.Root, nil
	}
	later, err := f.runWorktrees(ctx, pkg, past.lastVerify.At)
	if err != nil {
		return "", err
	}
	// The host removes a worktree in which its agent changed nothing.
	if at := slices.IndexFunc(later, f.isCheckout); at >= 0 {
		return later[at], nil
	}
	output, err := f.output(ctx, past.lastVerify)
	if err != nil {
		return "", err
	}
	if f.isCheckout(output.Dir) {
		return output.Dir, nil
	}
	return f.worktreeOfBranch(ctx, pkg, past.lastVerify)
}

// worktreeOfBranch follows the branch of a verify whose folder is gone, or unknown to this store. The main
// checkout will not do while that branch has unmerged work: the command would pass there without it.
func (f *Flow) worktreeOfBranch(ctx context.Context, pkg store.Package, last store.Event) (string, error) {
	home := git.In(f.Project.Home(pkg.Change))
	if last.Branch == "" || last.InPlace {
		return home.Dir, nil
	}
	worktrees, err := home.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	for _, worktree := range worktrees {
		if worktree.Branch == last.Branch && f.isCheckout(worktree.Dir) {
			return worktree.Dir, nil
		}
	}
	// In another clone it is a remote's branch, from which `git worktree add` makes a local one.
	tips, err := home.Lines(ctx, "for-each-ref", "--format=%(objectname)", "refs/heads/"+last.Branch, "refs/remotes/*/"+last.Branch)
	if err != nil || len(tips) == 0 {
		return home.Dir, err
	}
	if merged, err := home.IsAncestor(ctx, tips[0], "HEAD"); err != nil || merged {
		return home.Dir, err
	}
	dir := home.Dir + "-" + pkg.Change.ID + "-" + pkg.ID
	return "", refuse("no-commits",
		fmt.Sprintf("the work of %s is on the branch %s, which no worktree has; if the main checkout holds it now, name that with --in", pkg.Ref(), last.Branch),
		fmt.Sprintf("git worktree add --force %s %s && %s", shell.Quote(dir), shell.Quote(last.Branch), verifyIn(pkg, dir)))
}
