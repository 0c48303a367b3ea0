package runs

import (
	"context"

	"dotclaude/store"
)

// End records how an agent's run ended. Several events tell of one end, and not all can tell a
// turn limit from an answer, so any other outcome replaces store.AgentCompleted.
func (r Recorder) End(ctx context.Context, agent Agent, outcome store.AgentOutcome) error {
	run, err := r.byAgentID(ctx, agent.ID)
	if err != nil || run.Key == 0 {
		return err
	}
	agent.copyTo(&run)
	switch run.Outcome {
	case "":
		run.Outcome = outcome
		return r.saveSeen(ctx, run)
	case store.AgentCompleted:
		run.Outcome = outcome
	}
	return r.tx.SaveRun(ctx, run)
}

// EndSpawn ends the run of a tool call that failed.
func (r Recorder) EndSpawn(ctx context.Context, toolUse string, outcome store.AgentOutcome) error {
	run, err := r.byToolUse(ctx, toolUse)
	if err != nil {
		return err
	}
	if run.Key == 0 || run.Outcome != "" {
		return nil
	}
	if run.AgentID != "" {
		// While another spawn of the type has no agent, this one's may really be that one's.
		other, err := r.oldestReservation(ctx, run.Session, run.Agent)
		if err != nil {
			return err
		}
		if other.Key != 0 {
			if err := r.swapSpawns(ctx, &other, run); err != nil {
				return err
			}
			run = other
		}
	}
	return r.saveEnded(ctx, run, outcome)
}

// Release frees the reservation of a tool call that is over and started no agent, as when the user turns it down.
func (r Recorder) Release(ctx context.Context, toolUse string) error {
	run, err := r.byToolUse(ctx, toolUse)
	if err != nil {
		return err
	}
	if run.Key == 0 || run.AgentID != "" || run.Outcome != "" {
		return nil
	}
	return r.saveEnded(ctx, run, store.AgentNotStarted)
}

// EndSession ends the live runs of a session whose process is ending.
func (r Recorder) EndSession(ctx context.Context, session string) error {
	live, err := r.tx.LiveRuns(ctx)
	if err != nil {
		return err
	}
	for _, run := range live {
		if run.Session != session {
			continue
		}
		if err := r.saveEnded(ctx, run, store.AgentKilled); err != nil {
			return err
		}
	}
	return nil
}

// saveEnded saves the run with the outcome or, if it never had an agent, as not started.
func (r Recorder) saveEnded(ctx context.Context, run store.AgentRun, outcome store.AgentOutcome) error {
	run.Outcome = outcome
	if run.AgentID == "" {
		run.Outcome = store.AgentNotStarted
	}
	return r.saveSeen(ctx, run)
}
