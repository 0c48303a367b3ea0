package runner

import (
	"context"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// This file keeps an agent's run in the store.

// withHeartbeat runs do, and meanwhile keeps the agent's run from expiring.
func (a *agent) withHeartbeat(ctx context.Context, do func() error) error {
	beating, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	record := a.record
	go func() {
		defer close(stopped)
		for {
			select {
			case <-beating.Done():
				return
			case <-time.After(runs.Heartbeat):
				// If it fails, other processes take the run for silent until the next one.
				_ = a.withOwnStore(beating, a.task.Package, func(w *workspace.Workspace) error {
					return record.Save(beating, w.Store)
				})
			}
		}
	}()
	defer func() {
		stop()
		<-stopped
	}()
	return do()
}

// saveRun saves what the host has reported. With an outcome, the run has ended.
func (a *agent) saveRun(ctx context.Context, w *workspace.Workspace, end store.AgentOutcome) error {
	record := a.record
	record.Outcome = end
	record.Model = a.result.Model
	record.Turns = a.result.Turns
	record.Bill.Tokens = a.result.Tokens
	if a.lane.ReportsCost && a.result.Dollars > 0 {
		record.Bill.Dollars = &a.result.Dollars
	}
	if err := record.Save(context.WithoutCancel(ctx), w.Store); err != nil {
		return err
	}
	a.record = record
	return nil
}

func outcomeOf(end headless.End) store.AgentOutcome {
	switch end {
	case headless.Finished:
		return store.AgentCompleted
	case headless.OutOfTurns:
		return store.AgentTurnLimit
	case headless.Crashed:
		return store.AgentFailed
	case headless.TimedOut:
		return store.AgentTimedOut
	case headless.Limited:
		return store.AgentLimited
	case headless.Interrupted:
		return store.AgentKilled
	default:
		return store.AgentNotStarted
	}
}

// interrupted reports whether something other than its own work ended the agent.
func (a *agent) interrupted() bool {
	return runs.Interrupted(store.AgentRun{Outcome: outcomeOf(a.result.End)})
}
