// Package runs keeps track of subagents: which are at work, on which package, and how each run ended.
//
// Claude Code tells of one run under two names. The spawn has the id of its tool call, the agent's
// own events have the agent's id, and the event that ties them may come first, last or never.
// Every function here therefore takes the events in any order, and any of them twice.
package runs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"dotclaude/store"
	"dotclaude/store/db"
)

// Silence is how long a run lives without a sign of life. One shell command may take ten minutes.
const Silence = 15 * time.Minute

// How a run can end. One that falls silent has no outcome; v_runs calls it expired.
const (
	Completed  = "completed"
	TurnLimit  = "turn-limit"
	Failed     = "failed"
	Killed     = "killed"
	NotStarted = "not-started"
)

// Ledger is the table of runs within one transaction.
type Ledger struct {
	q   *db.Queries
	now time.Time
}

// In returns the ledger of a transaction.
func In(q *db.Queries, now time.Time) Ledger { return Ledger{q: q, now: now} }

// Live is a run that has neither ended nor expired.
type Live struct {
	Agent string `json:"agent"`
	// Package is such as login/P1, or empty.
	Package   string `json:"package"`
	Turns     int64  `json:"turns"`
	StartedAt string `json:"started_at"`
	ExpiresAt string `json:"expires_at"`
}

// Live returns the live runs, oldest first.
func (l Ledger) Live(ctx context.Context) ([]Live, error) {
	rows, err := l.q.RunsLive(ctx, stamp(l.now))
	live := make([]Live, len(rows))
	for i, row := range rows {
		live[i] = Live{Agent: row.Run.Agent, Package: row.Ref, Turns: row.Run.Turns, StartedAt: row.Run.StartedAt, ExpiresAt: row.Run.ExpiresAt}
	}
	return live, err
}

func (l Ledger) isLive(run db.Run) bool { return run.Outcome == "" && run.ExpiresAt > stamp(l.now) }

// touch saves a run that has just shown a sign of life, or ended.
func (l Ledger) touch(ctx context.Context, run db.Run) error {
	run.StartedAt, run.SeenAt, run.ExpiresAt = cmp.Or(run.StartedAt, stamp(l.now)), stamp(l.now), stamp(l.now.Add(Silence))
	return l.save(ctx, run)
}

func (l Ledger) save(ctx context.Context, run db.Run) error {
	return l.q.RunSave(ctx, db.RunSaveParams(run))
}

// found turns a missing row into the zero Run, whose key is 0.
func found(run db.Run, err error) (db.Run, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return db.Run{}, nil
	}
	return run, err
}

func stamp(at time.Time) string { return at.UTC().Format(store.TimeFormat) }
