package runs

import (
	"context"
	"time"

	"dotclaude/store"
	"dotclaude/store/db"
)

// The outcomes of a run that has none stored.
const (
	Running = "running"
	Expired = "expired"
)

// Run is a run as it stands now.
type Run struct {
	Agent, AgentID, Model string
	// Package is its id within its change, or empty. Claims says that the run did that package's work.
	Package string
	Claims  bool
	// Tokens is the size of its context at its last reply.
	Turns, Tokens int64
	// End is now for a run that goes on.
	Start, End time.Time
	Outcome    string
}

// History returns the runs that began at or after since, oldest first: the change's, or for the zero Change all.
func (l Ledger) History(ctx context.Context, change store.Change, since time.Time) ([]Run, error) {
	rows, err := l.q.RunsStarted(ctx, db.RunsStartedParams{Change: change.Key, Since: stamp(since)})
	history := make([]Run, len(rows))
	for i, row := range rows {
		run := Run{
			Agent: row.Run.Agent, AgentID: row.Run.AgentID, Model: row.Run.Model, Package: row.PackageID, Claims: row.Run.Claims != 0,
			Turns: row.Run.Turns, Tokens: row.Run.Tokens, Outcome: row.Run.Outcome,
		}
		run.Start, _ = time.Parse(store.TimeFormat, row.Run.StartedAt) // stamp wrote both
		run.End, _ = time.Parse(store.TimeFormat, row.Run.SeenAt)
		if l.isLive(row.Run) {
			run.Outcome, run.End = Running, l.now
		} else if run.Outcome == "" {
			run.Outcome = Expired
		}
		history[i] = run
	}
	return history, err
}
