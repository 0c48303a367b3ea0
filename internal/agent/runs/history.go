package runs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"dotclaude/store"
)

// The values of Run.Outcome: those that the store has, and two for a run that has none there.
const (
	Completed = string(store.AgentCompleted)
	TurnLimit = string(store.AgentTurnLimit)
	Failed    = string(store.AgentFailed)
	Killed    = string(store.AgentKilled)
	Limited   = string(store.AgentLimited)
	TimedOut  = string(store.AgentTimedOut)
	Running   = "running"
	Expired   = "expired"
)

// Run is an agent run as a report or a timeline shows it.
type Run struct {
	Agent, AgentID, Model string
	// Package is its id within its change, or empty.
	Package string
	// Claims says that the run did that package's work.
	Claims bool
	Turns  int64
	// Tokens is the size of its context at its last reply.
	Tokens int64
	// End is now for a run that goes on.
	Start, End time.Time
	Outcome    string
	// Interrupted says that something other than its own work ended it.
	Interrupted bool
	// Bill is nil unless `dotclaude run` started it.
	Bill *store.AgentBill
}

// Host names the program that ran it. Without a bill, it is an agent of the plugin.
func (r Run) Host() string {
	if r.Bill == nil {
		return "claude"
	}
	return r.Bill.Host
}

// History returns the runs that the filter selects, oldest first. It leaves out spawns that started no agent.
func History(ctx context.Context, s *store.Store, filter store.AgentRunFilter, now time.Time) ([]Run, error) {
	stored, err := s.AgentRuns(ctx, filter)
	if err != nil {
		return nil, err
	}
	var bills map[int64]store.AgentBill
	if slices.ContainsFunc(stored, func(run store.AgentRun) bool { return run.Session == RunnerSession }) {
		bills, err = s.AgentBills(ctx, cmp.Or(filter.Change, filter.Package.Change))
		if err != nil {
			return nil, err
		}
	}
	history := make([]Run, 0, len(stored))
	for _, run := range stored {
		if run.Outcome == store.AgentNotStarted {
			continue
		}
		shown := runFrom(run, now)
		if bill, found := bills[run.Key]; found {
			shown.Bill = &bill
		}
		history = append(history, shown)
	}
	return history, nil
}

func runFrom(stored store.AgentRun, now time.Time) Run {
	run := Run{
		Agent:   stored.Agent,
		AgentID: stored.AgentID,
		Model:   stored.Model,
		Package: stored.PackageID,
		Claims:  stored.Claims,
		Turns:   stored.Turns,
		Tokens:  stored.ContextTokens,
		Start:   stored.StartedAt,
		End:     stored.SeenAt,
		Outcome: string(stored.Outcome),
	}
	switch {
	case stored.Live(now):
		run.Outcome = Running
		run.End = now
	case stored.Outcome == "":
		run.Outcome = Expired
	}
	run.Interrupted = !stored.Live(now) && Interrupted(stored)
	return run
}
