package checkout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
)

// Tidy removes the worktrees and branches that the host made for the package's agents, if they have nothing that the
// main checkout lacks. What cannot be read stays. It returns a warning for each that is kept, and for ignored files
// that went with a worktree, except those in `cache.paths`, which `prepare` makes again.
func (k Work) Tidy(ctx context.Context) (warnings []string) {
	dirs := k.runWorktrees(time.Time{})
	output, _ := k.w.Output(ctx, k.Verified) // without it, that worktree stays
	if output.Dir != "" && !slices.Contains(dirs, output.Dir) {
		dirs = append(dirs, output.Dir)
	}
	return k.TidyWorktrees(ctx, dirs...)
}

// TidyWorktrees is Tidy for these worktrees.
func (k Work) TidyWorktrees(ctx context.Context, dirs ...string) (warnings []string) {
	// On a detached HEAD, a branch may be the only name that the work has.
	if head, _ := k.Home.Head(ctx); head.Branch == "" {
		return nil
	}
	for _, dir := range dirs {
		// git knows a worktree by one spelling of its folder.
		warnings = append(warnings, k.tidyWorktree(ctx, cmp.Or(k.w.Project.CheckoutRoot(dir), dir))...)
	}
	return warnings
}

// tidyWorktree removes one worktree and its branch, and returns the warnings.
func (k Work) tidyWorktree(ctx context.Context, dir string) (warnings []string) {
	branch := hostBranch(dir)
	if branch == "" || dir == k.Home.Dir || textfile.SamePlace(dir, k.w.Project.Here.Root) {
		return nil
	}
	if merged, _ := k.Home.IsAncestor(ctx, git.BranchPrefix+branch, "HEAD"); !merged {
		return nil
	}
	if k.w.Project.IsCheckout(dir) {
		if head, _ := git.In(dir).Head(ctx); head.Branch != branch {
			return nil
		}
		ignored, err := k.removeWorktree(ctx, dir)
		if err != nil {
			return []string{fmt.Sprintf("kept the worktree %s: %v", dir, err)}
		}
		ignored = slices.DeleteFunc(ignored, k.settings().Cache.Covers)
		if len(ignored) > 0 {
			// The list is not cut short, since this is the only record of them.
			names := strings.Join(ignored, ", ")
			warnings = append(warnings, fmt.Sprintf("removed the worktree %s with its ignored files: %s", dir, names))
		}
	}
	if err := k.deleteBranch(ctx, branch); err != nil {
		warnings = append(warnings, fmt.Sprintf("kept the branch %s: %v", branch, err))
	}
	return warnings
}

func (k Work) deleteBranch(ctx context.Context, branch string) error {
	if k.sandboxed() {
		return k.deleteBranchOnly(ctx, branch)
	}
	_, err := k.Home.Run(ctx, "branch", "--delete", "--", branch)
	return err
}

// removeWorktree removes a worktree that has only its commit and ignored files, and returns those.
// git's own check is not enough: it believes the user's settings and the marks in the index.
func (k Work) removeWorktree(ctx context.Context, dir string) (ignored []string, err error) {
	contents, err := git.In(dir).Contents(ctx)
	if err != nil {
		return nil, err
	}
	if len(contents.Repositories) > 0 {
		return nil, fmt.Errorf("it has a submodule or another repository in %s", phrase.List(contents.Repositories))
	}
	if k.sandboxed() {
		skipped := func(path string) bool { return isSkipped(ctx, git.In(dir), path) }
		contents.Uncommitted = slices.DeleteFunc(contents.Uncommitted, skipped)
	}
	if len(contents.Uncommitted) > 0 {
		return nil, fmt.Errorf("it has modified or untracked files: %s", phrase.List(contents.Uncommitted))
	}
	if k.sandboxed() {
		return contents.Ignored, removeFolderOnly(dir)
	}
	// From the main checkout, git refuses if that was reached by another spelling than the worktree has on record.
	inside := git.Git{Dir: dir, Lock: k.Home.Lock}
	_, err = inside.Run(ctx, git.Distrusting("worktree", "remove", dir)...)
	return contents.Ignored, err
}
