package runs

import (
	"cmp"
	"context"

	"dotclaude/store"
)

// Agent is a subagent as one of its own events shows it. What is not known is empty.
type Agent struct {
	ID, Type, Session, Model string
	// Worktree is the linked worktree that it runs in, if it does.
	Worktree string
	// Tokens is the size of its context.
	Tokens int64
}

// copyTo writes what is known of the agent into its run.
func (a Agent) copyTo(run *store.AgentRun) {
	run.AgentID = cmp.Or(a.ID, run.AgentID)
	run.Agent = cmp.Or(a.Type, run.Agent)
	// An agent outlives /clear, and then belongs to the new session.
	run.Session = cmp.Or(a.Session, run.Session)
	run.Model = cmp.Or(a.Model, run.Model)
	run.ContextTokens = cmp.Or(a.Tokens, run.ContextTokens)
	run.Worktree = cmp.Or(run.Worktree, a.Worktree)
}

// runOf returns the agent's run. For an agent not seen before, that is the oldest reservation of
// its type, which LinkSpawn corrects if need be, or else the zero run.
func (r Recorder) runOf(ctx context.Context, agent Agent) (store.AgentRun, error) {
	run, err := r.byAgentID(ctx, agent.ID)
	if err != nil || run.Key != 0 {
		return run, err
	}
	return r.oldestReservation(ctx, agent.Session, agent.Type)
}

// Start records that an agent has begun. One that is resumed has a new budget of turns, so it gets a new run.
func (r Recorder) Start(ctx context.Context, agent Agent) error {
	run, err := r.runOf(ctx, agent)
	if err != nil {
		return err
	}
	if !run.Live(r.tx.Now()) {
		run = store.AgentRun{PackageKey: run.PackageKey, Claims: run.Claims, Model: run.Model, Worktree: run.Worktree}
	}
	agent.copyTo(&run)
	return r.saveSeen(ctx, run)
}

// LinkSpawn records which tool call started the agent.
func (r Recorder) LinkSpawn(ctx context.Context, toolUse string, agent Agent) error {
	reserved, err := r.byToolUse(ctx, toolUse)
	if err != nil {
		return err
	}
	if agent.ID == "" || reserved.Key == 0 {
		return nil
	}
	run, err := r.linkedRun(ctx, reserved, agent.ID)
	if err != nil {
		return err
	}
	agent.copyTo(&run)
	run.Agent = cmp.Or(run.Agent, reserved.Agent)
	run.Session = cmp.Or(run.Session, reserved.Session)
	if run.Outcome != "" {
		return r.tx.SaveRun(ctx, run)
	}
	return r.saveSeen(ctx, run)
}

// linkedRun returns the agent's run, not yet saved, with the spawn that the reserved run has.
func (r Recorder) linkedRun(ctx context.Context, reserved store.AgentRun, agentID string) (store.AgentRun, error) {
	run, err := r.byAgentID(ctx, agentID)
	if err != nil {
		return store.AgentRun{}, err
	}
	if reserved.AgentID == agentID {
		return run, nil
	}
	if run.Key == 0 && reserved.AgentID == "" {
		reserved.Outcome = ""
		return reserved, nil
	}
	// One of the two agents took the wrong reservation, or none.
	if run.Key == 0 {
		run, err = r.oldestReservation(ctx, reserved.Session, reserved.Agent)
		if err != nil {
			return store.AgentRun{}, err
		}
	}
	if err := r.swapSpawns(ctx, &run, reserved); err != nil {
		return store.AgentRun{}, err
	}
	return run, nil
}

// swapSpawns gives run the spawn that other has, and saves other with the one that run had.
// If that leaves other with neither a spawn nor an agent, it is deleted.
func (r Recorder) swapSpawns(ctx context.Context, run *store.AgentRun, other store.AgentRun) error {
	run.ToolUse, other.ToolUse = other.ToolUse, run.ToolUse
	run.PackageKey, other.PackageKey = other.PackageKey, run.PackageKey
	run.Claims, other.Claims = other.Claims, run.Claims
	if other.ToolUse == "" && other.AgentID == "" {
		return r.tx.DeleteRun(ctx, other)
	}
	return r.tx.SaveRun(ctx, other)
}
