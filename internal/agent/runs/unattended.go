package runs

import (
	"context"
	"time"

	"dotclaude/store"
)

// RunnerSession is the session of each run that `dotclaude run` starts.
const RunnerSession = "dotclaude run"

// Heartbeat is how often a runner says that its agent is still at work. A few missed ones show that it was killed.
const Heartbeat = 30 * time.Second

// Unattended is the record of one agent of a runner, whose spawn has been reserved under ID.
type Unattended struct {
	ID   string
	Bill store.AgentBill
	// Worktree, Model, Turns and Outcome are saved as they are.
	Worktree, Model string
	Turns           int64
	Outcome         store.AgentOutcome
}

// Save records how the run stands. Without an outcome, that is a heartbeat.
func (u Unattended) Save(ctx context.Context, s *store.Store) error {
	return s.UpdateAgents(ctx, func(tx *store.AgentTx) error {
		run, err := tx.RunByToolUse(ctx, u.ID)
		if err != nil {
			return err
		}
		run.Worktree = u.Worktree
		run.Model = u.Model
		run.Turns = u.Turns
		run.Outcome = u.Outcome
		run.SeenAt = tx.Now()
		run.ExpiresAt = run.SeenAt.Add(4 * Heartbeat)
		if err := tx.SaveRun(ctx, run); err != nil {
			return err
		}
		return tx.SaveBill(ctx, run, u.Bill)
	})
}

// Orphaned reports whether a runner started the run and has not recorded its end.
// To one who has the runner's lock, that means that it was killed.
func Orphaned(run store.AgentRun) bool { return run.Session == RunnerSession && run.Outcome == "" }

// EndOrphan records the end of a run whose runner was killed.
func EndOrphan(ctx context.Context, s *store.Store, run store.AgentRun) error {
	run.Outcome = store.AgentKilled
	return s.UpdateAgents(ctx, func(tx *store.AgentTx) error { return tx.SaveRun(ctx, run) })
}

// Interrupted reports whether something other than its own work ended the agent, or kept it from starting.
func Interrupted(run store.AgentRun) bool {
	switch run.Outcome {
	case store.AgentNotStarted, store.AgentKilled, store.AgentLimited:
		return true
	}
	return Orphaned(run)
}
