package checkout

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dotclaude/internal/sys/git"
)

// Tidy removes the worktrees and branches that the host made for the package's agents, if they have nothing that the
// main checkout lacks. What cannot be read stays. It returns a warning for each that git would not remove.
func (k Work) Tidy(ctx context.Context) (warnings []string) {
	// On a detached HEAD, a branch may be the only name that the work has.
	if head, _ := k.Home.Head(ctx); head.Branch == "" {
		return nil
	}
	dirs := k.runWorktrees(time.Time{})
	if output, _ := k.w.Output(ctx, k.Verified); !slices.Contains(dirs, output.Dir) {
		dirs = append(dirs, output.Dir)
	}
	for _, dir := range dirs {
		if err := k.tidyWorktree(ctx, dir); err != nil {
			warnings = append(warnings, err.Error())
		}
	}
	return warnings
}

// tidyWorktree leaves what git will not remove without force.
func (k Work) tidyWorktree(ctx context.Context, dir string) error {
	branch := hostBranch(dir)
	if branch == "" || dir == k.Home.Dir || dir == k.w.Project.Here.Root {
		return nil
	}
	if merged, _ := k.Home.IsAncestor(ctx, git.BranchPrefix+branch, "HEAD"); !merged {
		return nil
	}
	if k.w.Project.IsCheckout(dir) {
		if head, _ := git.In(dir).Head(ctx); head.Branch != branch {
			return nil
		}
		if _, err := k.Home.Run(ctx, "worktree", "remove", dir); err != nil {
			return fmt.Errorf("kept the worktree %s: %w", dir, err)
		}
	}
	if _, err := k.Home.Run(ctx, "branch", "--delete", "--", branch); err != nil {
		return fmt.Errorf("kept the branch %s: %w", branch, err)
	}
	return nil
}
