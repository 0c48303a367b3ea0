package store

import (
	"context"
	"database/sql"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// AgentTx reads and writes agent runs and usage samples in one transaction, so that a caller can decide from what
// it read, such as whether one more agent may start. It is valid only until the function that was given it returns,
// and that function must not call a method of the [Store].
type AgentTx struct{ tx *tx }

// UpdateAgents calls update in one write transaction. An error rolls it back, and is returned.
// To do the same in the transaction of a claim, set [Claim.Reserve].
func (s *Store) UpdateAgents(ctx context.Context, update func(*AgentTx) error) error {
	_, err := s.move(ctx, func(t *tx) error { return update(&AgentTx{t}) })
	return err
}

// Now returns the time of the transaction, which is the same at each call.
func (a *AgentTx) Now() time.Time { return a.tx.now }

// LiveRuns returns the runs that have neither ended nor expired, in no set order.
func (a *AgentTx) LiveRuns(ctx context.Context) ([]AgentRun, error) {
	rows, err := a.tx.RunsLiveUnnamed(ctx, timeColumn(a.tx.now))
	return lists.Map(rows, agentRunFrom), err
}

// RunByToolUse returns the newest run with that [AgentRun.ToolUse], or [ErrNotFound]. An empty id matches none.
func (a *AgentTx) RunByToolUse(ctx context.Context, id string) (AgentRun, error) {
	row, err := a.tx.RunByToolUse(ctx, id)
	if err != nil {
		return AgentRun{}, notFound(err)
	}
	return agentRunFrom(row), nil
}

// RunByAgentID returns the newest run with that [AgentRun.AgentID], or [ErrNotFound]. An empty id matches none.
func (a *AgentTx) RunByAgentID(ctx context.Context, id string) (AgentRun, error) {
	row, err := a.tx.RunByAgent(ctx, id)
	if err != nil {
		return AgentRun{}, notFound(err)
	}
	return agentRunFrom(row), nil
}

// SaveRun replaces the run that has the same key, or adds the run if its key is 0.
func (a *AgentTx) SaveRun(ctx context.Context, run AgentRun) error {
	return a.tx.RunSave(ctx, db.RunSaveParams{
		Key:       run.Key,
		Session:   run.Session,
		ToolUse:   run.ToolUse,
		AgentID:   run.AgentID,
		Agent:     run.Agent,
		Model:     run.Model,
		Worktree:  run.Worktree,
		Package:   sql.NullInt64{Int64: run.PackageKey, Valid: run.PackageKey != 0},
		Claims:    boolColumn(run.Claims),
		Turns:     run.Turns,
		Tokens:    run.ContextTokens,
		Noted:     boolColumn(run.Warned),
		StartedAt: timeColumn(run.StartedAt),
		SeenAt:    timeColumn(run.SeenAt),
		ExpiresAt: timeColumn(run.ExpiresAt),
		Outcome:   string(run.Outcome),
	})
}

// DeleteRun removes the run that has the same key, if there is one.
func (a *AgentTx) DeleteRun(ctx context.Context, run AgentRun) error {
	return a.tx.RunDelete(ctx, run.Key)
}
