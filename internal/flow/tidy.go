package flow

import (
	"context"
	"slices"

	"dotclaude/internal/sys/git"
)

// tidy removes the worktrees and branches that the host made for the package's agents, if they hold nothing more.
func (m *merge) tidy(ctx context.Context) {
	// What cannot be read stays. So does a branch that may be the only name that the work has.
	if head, _ := m.home.Head(ctx); head.Branch == "" {
		return
	}
	past, _ := m.flow.pastOf(ctx, m.pkg)
	output, _ := m.flow.Store.Output(ctx, past.verified)
	dirs, _ := m.flow.runWorktrees(ctx, m.pkg, "")
	if !slices.Contains(dirs, output.Dir) {
		dirs = append(dirs, output.Dir)
	}
	for _, dir := range dirs {
		m.tidyWorktree(ctx, dir)
	}
}

// tidyWorktree leaves what git will not remove without force.
func (m *merge) tidyWorktree(ctx context.Context, dir string) {
	branch := hostBranch(dir)
	if branch == "" || dir == m.home.Dir || dir == m.flow.Project.Here.Root {
		return
	}
	if merged, _ := m.home.IsAncestor(ctx, "refs/heads/"+branch, "HEAD"); !merged {
		return
	}
	if m.flow.isCheckout(dir) {
		if head, _ := git.In(dir).Head(ctx); head.Branch != branch {
			return
		}
		if _, err := m.home.Run(ctx, "worktree", "remove", dir); err != nil {
			m.out.warn("kept the worktree %s: %v", dir, err)
			return
		}
	}
	if _, err := m.home.Run(ctx, "branch", "--delete", "--", branch); err != nil {
		m.out.warn("kept the branch %s: %v", branch, err)
	}
}
