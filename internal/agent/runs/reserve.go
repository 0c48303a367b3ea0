package runs

import (
	"context"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// Spawn is a tool call that is about to start an agent.
type Spawn struct {
	ToolUse, Session, Agent string
	// Package is the one that its prompt names, or the zero Package.
	Package store.Package
	// Claims says that it will do that package's work.
	Claims bool
	// Capped says that it is refused when the allowance is used up. Any other spawn is only counted.
	Capped bool
	// Host is set for an agent of `dotclaude run`.
	Host string
}

// Reserve saves a run for the spawn, or refuses it. All spawns of one message pass here before
// any of their agents starts, so this is the only point at which a cap can be enforced.
func Reserve(ctx context.Context, tx *store.AgentTx, p *project.Project, spawn Spawn) error {
	if err := admit(ctx, tx, p, spawn); err != nil {
		return err
	}
	err := Recorder{tx}.saveSeen(ctx, store.AgentRun{
		ToolUse:    spawn.ToolUse,
		Session:    spawn.Session,
		Agent:      spawn.Agent,
		PackageKey: spawn.Package.Key,
		Claims:     spawn.Claims,
	})
	if err != nil || spawn.Host == "" {
		return err
	}
	run, err := tx.RunByToolUse(ctx, spawn.ToolUse)
	if err != nil {
		return err
	}
	return tx.SaveBill(ctx, run, store.AgentBill{Host: spawn.Host})
}

// admit refuses a spawn whose package has an agent at work, or for which the allowance has no place.
func admit(ctx context.Context, tx *store.AgentTx, p *project.Project, spawn Spawn) error {
	if !spawn.Claims && !spawn.Capped {
		return nil
	}
	live, err := tx.LiveRuns(ctx)
	if err != nil {
		return err
	}
	if spawn.Claims {
		if err := checkNoAgentAtWork(spawn.Package, live); err != nil {
			return err
		}
	}
	if !spawn.Capped {
		return nil
	}
	lastUsage, err := tx.LastUsage(ctx)
	if err != nil {
		return err
	}
	capacity := capacityOf(p, lastUsage, len(live))
	if capacity.Free > 0 {
		return nil
	}
	message := fmt.Sprintf("the allowance is %d of %d agents (%s), with %d at work; %s",
		capacity.Agents, capacity.Cap, capacity.Reason, capacity.Live, capacity.NextStart())
	return store.CodeNoAllowance.Refuse(message, "wait; `dotclaude usage` shows the figures")
}

// checkNoAgentAtWork refuses with the newest of the live runs that do the package's work, if there is one.
func checkNoAgentAtWork(pkg store.Package, live []store.AgentRun) error {
	var newest store.AgentRun
	for _, run := range live {
		if run.Claims && run.PackageKey == pkg.Key && run.Key > newest.Key {
			newest = run
		}
	}
	if newest.Key == 0 {
		return nil
	}
	return store.CodeAlreadyStarted.Refuse(
		fmt.Sprintf("%s has a %s at work, last heard of at %s", pkg.Ref(), newest.Agent, formatTime(newest.SeenAt)),
		"wait for that agent, or stop it; if it stays silent, its run expires at "+formatTime(newest.ExpiresAt))
}
