package runs

import (
	"context"

	"dotclaude/store"
)

// End records how an agent's run ended. Several events tell of one end, and not all can tell a
// turn limit from an answer, so any other outcome replaces store.AgentCompleted.
func (l Ledger) End(ctx context.Context, agent Agent, outcome store.AgentOutcome) error {
	run, err := l.byAgentID(ctx, agent.ID)
	if err != nil || run.Key == 0 {
		return err
	}
	agent.copyTo(&run)
	switch run.Outcome {
	case "":
		run.Outcome = outcome
		return l.saveSeen(ctx, run)
	case store.AgentCompleted:
		run.Outcome = outcome
	}
	return l.tx.SaveRun(ctx, run)
}

// EndSpawn ends the run of a tool call that failed.
func (l Ledger) EndSpawn(ctx context.Context, toolUse string, outcome store.AgentOutcome) error {
	run, err := l.byToolUse(ctx, toolUse)
	if err != nil {
		return err
	}
	if run.Key == 0 || run.Outcome != "" {
		return nil
	}
	if run.AgentID != "" {
		// While another spawn of the type has no agent, this one's may really be that one's.
		other, err := l.oldestReservation(ctx, run.Session, run.Agent)
		if err != nil {
			return err
		}
		if other.Key != 0 {
			if err := l.swapSpawns(ctx, &other, run); err != nil {
				return err
			}
			run = other
		}
	}
	return l.saveEnded(ctx, run, outcome)
}

// Release frees the reservation of a tool call that is over and started no agent, as when the user turns it down.
func (l Ledger) Release(ctx context.Context, toolUse string) error {
	run, err := l.byToolUse(ctx, toolUse)
	if err != nil {
		return err
	}
	if run.Key == 0 || run.AgentID != "" || run.Outcome != "" {
		return nil
	}
	return l.saveEnded(ctx, run, store.AgentNotStarted)
}

// EndSession ends the live runs of a session whose process is ending.
func (l Ledger) EndSession(ctx context.Context, session string) error {
	live, err := l.tx.LiveRuns(ctx)
	if err != nil {
		return err
	}
	for _, run := range live {
		if run.Session != session {
			continue
		}
		if err := l.saveEnded(ctx, run, store.AgentKilled); err != nil {
			return err
		}
	}
	return nil
}

// saveEnded saves the run with the outcome or, if it never had an agent, as not started.
func (l Ledger) saveEnded(ctx context.Context, run store.AgentRun, outcome store.AgentOutcome) error {
	run.Outcome = outcome
	if run.AgentID == "" {
		run.Outcome = store.AgentNotStarted
	}
	return l.saveSeen(ctx, run)
}
