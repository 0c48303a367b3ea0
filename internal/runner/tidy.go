package runner

import (
	"context"
	"fmt"
	"os"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// endOrphans ends the agents of a runner that was killed, with any process that they left. The caller has the lock.
func (r *run) endOrphans(ctx context.Context) error {
	agentRuns, err := r.w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: r.change})
	if err != nil {
		return err
	}
	for _, orphan := range lists.Filter(agentRuns, runs.Orphaned) {
		headless.EndProcesses(orphan.ToolUse)
		if err := runs.EndOrphan(ctx, r.w.Store, orphan); err != nil {
			return err
		}
		r.observer.notices(orphan.PackageID, "an earlier run was killed with an agent at work; that is no attempt")
	}
	return os.RemoveAll(r.jobsFolder())
}

// tidy removes each worktree of the change that has nothing to keep. No agent may be at work.
func (r *run) tidy(ctx context.Context) {
	_ = os.Remove(r.jobsFolder()) // it is empty, if it exists
	trees, err := runtree.Existing(ctx, r.w.Project, r.change.ID)
	if err != nil {
		r.observer.notices("", "could not list the run's worktrees: "+err.Error())
	}
	for _, tree := range trees {
		keep, err := r.keeps(ctx, tree)
		if err != nil {
			r.observer.notices(tree.Package, fmt.Sprintf("kept the worktree %s: %v", tree.Dir, err))
		} else if !keep {
			r.remove(ctx, tree)
		}
	}
}

// keeps reports whether a worktree has work that a later agent or a person may go on with.
func (r *run) keeps(ctx context.Context, tree runtree.Tree) (bool, error) {
	if tree.Branch == "" {
		return false, nil
	}
	pkg, err := r.w.Store.Package(ctx, r.change, tree.Package)
	if err != nil {
		return true, err
	}
	if !pkg.In(store.StatePlanned, store.StateDoing, store.StateBlocked, store.StateDone, store.StateCanceled) {
		return true, nil // even a verified commit that the main checkout has
	}
	return tree.HasWork(ctx, r.w.Project.Home(r.change))
}

func (r *run) remove(ctx context.Context, tree runtree.Tree) {
	if err := tree.Remove(ctx); err != nil {
		r.observer.notices(tree.Package, "could not remove "+err.Error())
	}
}
