// Package runs keeps track of subagents: which are at work, on which package, and how each run ended.
//
// Claude Code tells of one run under two names. The spawn has the id of its tool call, the agent's
// own events have the agent's id, and the event that links them may come first, last or never.
// Every method of Recorder therefore takes the events in any order, and any of them twice.
package runs

import (
	"context"
	"errors"
	"time"

	"dotclaude/store"
)

// Silence is how long a run stays live after it was last heard of. One shell command may take ten minutes.
const Silence = 15 * time.Minute

// Recorder records what the host tells of agent runs, within one transaction.
type Recorder struct{ tx *store.AgentTx }

// Update calls update with the recorder of a new transaction. An error rolls it back.
func Update(ctx context.Context, s *store.Store, update func(Recorder) error) error {
	return s.UpdateAgents(ctx, func(tx *store.AgentTx) error { return update(Recorder{tx}) })
}

// saveSeen saves a run that has just been heard of, which puts off its expiry.
func (r Recorder) saveSeen(ctx context.Context, run store.AgentRun) error {
	now := r.tx.Now()
	if run.StartedAt.IsZero() {
		run.StartedAt = now
	}
	run.SeenAt = now
	run.ExpiresAt = now.Add(Silence)
	return r.tx.SaveRun(ctx, run)
}

// byAgentID returns the agent's newest run, or the zero run, whose key is 0.
func (r Recorder) byAgentID(ctx context.Context, id string) (store.AgentRun, error) {
	run, err := r.tx.RunByAgentID(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return store.AgentRun{}, nil
	}
	return run, err
}

// byToolUse returns the spawn's newest run, or the zero run.
func (r Recorder) byToolUse(ctx context.Context, id string) (store.AgentRun, error) {
	run, err := r.tx.RunByToolUse(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return store.AgentRun{}, nil
	}
	return run, err
}

// oldestReservation returns the session's oldest live run of that type that has no agent yet, or the zero run.
func (r Recorder) oldestReservation(ctx context.Context, session, agentType string) (store.AgentRun, error) {
	live, err := r.tx.LiveRuns(ctx)
	if err != nil {
		return store.AgentRun{}, err
	}
	var oldest store.AgentRun
	for _, run := range live {
		matches := run.AgentID == "" && run.Session == session && run.Agent == agentType
		if matches && (oldest.Key == 0 || run.Key < oldest.Key) {
			oldest = run
		}
	}
	return oldest, nil
}

func formatTime(at time.Time) string { return at.UTC().Format(store.TimeFormat) }
