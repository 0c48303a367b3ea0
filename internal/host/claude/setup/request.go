package setup

import (
	"context"
	"fmt"
	"time"

	"dotclaude/internal/text/input"
)

// Options are the user's choices about the snippet, which is the settings that the workflow needs.
type Options struct {
	// KeepModels leaves availableModels alone, and Advisor turns on the advisor tool.
	KeepModels, Advisor bool
	// AllowAgents records the consent that agents work unasked in their worktrees. Without it, one that is there stays.
	AllowAgents bool
}

// Target names a settings file, and the snippet that it should have.
type Target struct {
	Scope Scope
	Options
}

// Request says what to do to a settings file.
type Request struct {
	Target
	// Remove undoes the earlier merges, in place of merging the snippet. With AllowAgents it undoes only that.
	Remove bool
	// Write carries the plan out. Without it nothing is written.
	Write bool
}

// Settings plans the request for work in dir, and carries it out if it says so.
func Settings(ctx context.Context, getenv func(string) string, dir string, r Request, now time.Time) (*Plan, error) {
	places, err := r.locate(getenv, dir)
	if err != nil {
		return nil, err
	}
	var plan *Plan
	switch {
	case r.Remove && r.AllowAgents:
		plan, err = places.planWithdrawal(r.Scope)
	case r.Remove:
		plan, err = places.planRemoval(r.Scope)
	default:
		plan, err = places.planMerge(ctx, r.Scope, r.Options)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if r.Write {
		if err := plan.apply(now); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// Drift returns how a settings file differs from the snippet, for work in dir. It writes nothing.
func Drift(getenv func(string) string, dir string, target Target) (*Plan, error) {
	places, err := target.locate(getenv, dir)
	if err != nil {
		return nil, err
	}
	return places.planSnippet(target.Scope, target.Options)
}

// locate checks the target, and finds the places for work in dir.
func (t Target) locate(getenv func(string) string, dir string) (Places, error) {
	if err := t.Scope.check(); err != nil {
		return Places{}, err
	}
	if t.AllowAgents && t.Scope == Project {
		const reason = "--allow-agents is each person's own choice, and the project's file is shared"
		return Places{}, input.Errorf("%s; use --scope local or user", reason)
	}
	return Locate(getenv, dir)
}

// ApplyCommand returns the command line that merges the snippet into the target.
func (t Target) ApplyCommand() string {
	line := applyCommand(t.Scope)
	if t.KeepModels {
		line += " --keep-models"
	}
	if t.Advisor {
		line += " --advisor"
	}
	if t.AllowAgents {
		line += " --allow-agents"
	}
	return line
}

func applyCommand(scope Scope) string {
	return "dotclaude setup settings --scope " + string(scope) + " --apply"
}
