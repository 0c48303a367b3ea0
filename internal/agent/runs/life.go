package runs

import (
	"cmp"
	"context"

	"dotclaude/store/db"
)

// Agent is a subagent as one of its own events shows it. What is not known is empty.
type Agent struct {
	ID, Type, Session, Model string
	// Worktree is the linked worktree that it runs in, if it does.
	Worktree string
	Tokens   int64
}

func (a Agent) update(run *db.Run) {
	run.AgentID, run.Agent = cmp.Or(a.ID, run.AgentID), cmp.Or(a.Type, run.Agent)
	// An agent outlives /clear, and then belongs to the new session.
	run.Session = cmp.Or(a.Session, run.Session)
	run.Model, run.Tokens = cmp.Or(a.Model, run.Model), cmp.Or(a.Tokens, run.Tokens)
	run.Worktree = cmp.Or(run.Worktree, a.Worktree)
}

// runOf returns the agent's run. For an agent not seen before, that is the oldest reservation of
// its kind, which Tie corrects if need be, or else a new run.
func (l Ledger) runOf(ctx context.Context, agent Agent) (db.Run, error) {
	run, err := found(l.q.RunByAgent(ctx, agent.ID))
	if err != nil || run.Key != 0 {
		return run, err
	}
	return l.waiting(ctx, agent.Session, agent.Type)
}

func (l Ledger) waiting(ctx context.Context, session, agentType string) (db.Run, error) {
	return found(l.q.RunWaiting(ctx, db.RunWaitingParams{Session: session, Agent: agentType, Now: stamp(l.now)}))
}

// Start records that an agent has begun. One that is resumed has a new budget of turns, so it gets a new run.
func (l Ledger) Start(ctx context.Context, agent Agent) error {
	run, err := l.runOf(ctx, agent)
	if err != nil {
		return err
	}
	if !l.isLive(run) {
		run = db.Run{Package: run.Package, Claims: run.Claims, Model: run.Model, Worktree: run.Worktree}
	}
	agent.update(&run)
	return l.touch(ctx, run)
}

// Tie records which spawn started the agent.
func (l Ledger) Tie(ctx context.Context, toolUse string, agent Agent) error {
	reserved, err := found(l.q.RunByToolUse(ctx, toolUse))
	if err != nil || agent.ID == "" || reserved.Key == 0 {
		return err
	}
	run, err := found(l.q.RunByAgent(ctx, agent.ID))
	switch {
	case err != nil:
		return err
	case reserved.AgentID == agent.ID:
	case run.Key == 0 && reserved.AgentID == "":
		run = reserved
		run.Outcome = ""
	default:
		if run.Key == 0 {
			if run, err = l.waiting(ctx, reserved.Session, reserved.Agent); err != nil {
				return err
			}
		}
		if err := l.exchange(ctx, &run, reserved); err != nil {
			return err
		}
	}
	agent.update(&run)
	run.Agent, run.Session = cmp.Or(run.Agent, reserved.Agent), cmp.Or(run.Session, reserved.Session)
	if run.Outcome != "" {
		return l.save(ctx, run)
	}
	return l.touch(ctx, run)
}

// exchange gives run the spawn that other has, and saves other with the one that run had.
func (l Ledger) exchange(ctx context.Context, run *db.Run, other db.Run) error {
	run.ToolUse, other.ToolUse = other.ToolUse, run.ToolUse
	run.Package, other.Package = other.Package, run.Package
	run.Claims, other.Claims = other.Claims, run.Claims
	if other.ToolUse == "" && other.AgentID == "" {
		return l.q.RunDelete(ctx, other.Key)
	}
	return l.save(ctx, other)
}

// End records how an agent's run ended. Several events tell of one end, and not all can tell a
// turn limit from an answer, so any other outcome replaces Completed.
func (l Ledger) End(ctx context.Context, agent Agent, outcome string) error {
	run, err := found(l.q.RunByAgent(ctx, agent.ID))
	if err != nil || run.Key == 0 {
		return err
	}
	agent.update(&run)
	if run.Outcome == "" {
		run.Outcome = outcome
		return l.touch(ctx, run)
	}
	if run.Outcome == Completed {
		run.Outcome = outcome
	}
	return l.save(ctx, run)
}

// EndSpawn ends the run of a tool call that failed.
func (l Ledger) EndSpawn(ctx context.Context, toolUse, outcome string) error {
	run, err := found(l.q.RunByToolUse(ctx, toolUse))
	if err != nil || run.Key == 0 || run.Outcome != "" {
		return err
	}
	if run.AgentID != "" {
		// While another spawn of the kind has no agent, this one's may really be that one's.
		other, err := l.waiting(ctx, run.Session, run.Agent)
		if err != nil {
			return err
		}
		if other.Key != 0 {
			if err := l.exchange(ctx, &other, run); err != nil {
				return err
			}
			run = other
		}
	}
	if run.Outcome = outcome; run.AgentID == "" {
		run.Outcome = NotStarted
	}
	return l.touch(ctx, run)
}

// Release frees the reservation of a tool call that is over and started no agent, as when the user turns it down.
func (l Ledger) Release(ctx context.Context, toolUse string) error {
	run, err := found(l.q.RunByToolUse(ctx, toolUse))
	if err != nil || run.AgentID != "" {
		return err
	}
	return l.EndSpawn(ctx, toolUse, NotStarted)
}

// EndSession ends the live runs of a session whose process is ending.
func (l Ledger) EndSession(ctx context.Context, session string) error {
	rows, err := l.q.RunsLive(ctx, stamp(l.now))
	for _, row := range rows {
		if run := row.Run; err == nil && run.Session == session {
			if run.Outcome = Killed; run.AgentID == "" {
				run.Outcome = NotStarted
			}
			err = l.touch(ctx, run)
		}
	}
	return err
}
