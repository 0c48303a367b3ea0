package runs

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/store"
	"dotclaude/store/db"
)

// NoAllowance is the code of a spawn that is refused because as many agents run as may.
const NoAllowance = "no-allowance"

// Room is the allowance with the live runs taken off.
type Room struct {
	usage.Allowance
	Live, Free int
}

// Room returns how many more agents may start.
func (l Ledger) Room(ctx context.Context, p *project.Project) (Room, error) {
	allowance, err := usage.Current(ctx, l.q, p)
	if err != nil {
		return Room{}, err
	}
	live, err := l.q.RunsLiveCount(ctx, stamp(l.now))
	return Room{Allowance: allowance, Live: int(live), Free: max(0, allowance.Agents-int(live))}, err
}

// Wait says when a room with no free place has one again.
func (r Room) Wait() string {
	switch {
	case r.Agents > 0:
		return "the next can start when one of them ends"
	case r.Until.IsZero():
		return "the next can start when that limit resets"
	}
	return fmt.Sprintf("the next can start at %s (%s)", r.Until.Local().Format("Mon 15:04 MST"), r.Until.UTC().Format(time.RFC3339))
}

// Spawn is a tool call that is about to start an agent.
type Spawn struct {
	ToolUse, Session, Agent string
	// Package is the one that its prompt names, or the zero Package. Claims says that it will do that package's work.
	Package store.Package
	Claims  bool
	// Capped holds it to the allowance. Any other is only counted.
	Capped bool
}

// Reserve takes a place for the spawn, or refuses it. All spawns of one message pass here before
// any of their agents starts, so this is the only point at which a cap can hold.
func (l Ledger) Reserve(ctx context.Context, p *project.Project, spawn Spawn) error {
	run := db.Run{ToolUse: spawn.ToolUse, Session: spawn.Session, Agent: spawn.Agent, Package: sql.NullInt64{Int64: spawn.Package.Key, Valid: spawn.Package.Key != 0}}
	if spawn.Claims {
		if err := l.checkUnattended(ctx, spawn.Package); err != nil {
			return err
		}
		run.Claims = 1
	}
	if spawn.Capped {
		room, err := l.Room(ctx, p)
		if err != nil {
			return err
		}
		if room.Free == 0 {
			return store.Refuse(store.Refusal{Code: NoAllowance, Fix: "wait; `dotclaude usage` shows the figures", Message: fmt.Sprintf(
				"the allowance is %d of %d agents (%s), with %d at work; %s", room.Agents, room.Cap, room.Reason, room.Live, room.Wait())})
		}
	}
	return l.touch(ctx, run)
}

func (l Ledger) checkUnattended(ctx context.Context, pkg store.Package) error {
	earlier, err := Of(ctx, l.q, pkg)
	for _, run := range earlier {
		if l.isLive(run) {
			return store.Refuse(store.Refusal{
				Code: "already-started", Message: fmt.Sprintf("%s has a %s at work, last heard of at %s", pkg.Ref(), run.Agent, run.SeenAt),
				Fix: "wait for that agent, or stop it; if it stays silent, its run expires at " + run.ExpiresAt,
			})
		}
	}
	return err
}

// Of returns the runs that did the package's work, newest first.
func Of(ctx context.Context, q *db.Queries, pkg store.Package) ([]db.Run, error) {
	return q.RunsOfPackage(ctx, sql.NullInt64{Int64: pkg.Key, Valid: true})
}
