package runner

import (
	"context"
	"os"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// recover ends the agents of a runner that was killed, with any process that they left, and mends their worktrees
// and the journal. The caller has the change's lock.
func (r *run) recover(ctx context.Context) error {
	orphans, err := r.orphans(ctx)
	if err != nil {
		return err
	}
	for _, orphan := range orphans {
		headless.EndProcesses(orphan.ToolUse)
		if err := runs.EndOrphan(ctx, r.w.Store, orphan); err != nil {
			return err
		}
		r.observer.notices(orphan.PackageID, "an earlier run was killed with an agent at work; that is no attempt")
	}
	// No later move may come to do this.
	if err := flow.CompleteJournal(ctx, r.w, r.change); err != nil {
		return err
	}
	for _, tree := range r.worktrees(ctx) {
		r.mend(ctx, tree)
	}
	return os.RemoveAll(r.jobsFolder())
}

// orphans returns the runs on the change that a runner started, and whose end is not on record.
func (r *run) orphans(ctx context.Context) ([]store.AgentRun, error) {
	agentRuns, err := r.w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: r.change})
	return lists.Filter(agentRuns, runs.Orphaned), err
}
