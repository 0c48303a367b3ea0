// Package access opens a workspace for the time of one call of a front end, with the checks before and after it.
package access

import (
	"context"
	"errors"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
)

// Level is what a call may do to the store.
type Level int

const (
	// Read builds a store from spec files that have none, and otherwise writes nothing.
	Read Level = iota
	// Move writes, but starts no store in a project that has no spec files.
	Move
	// Edit is Move for a call that may add files. Afterwards git is asked whether it ignores any.
	Edit
	// Create is Edit, and starts a store if there is none.
	Create
	// Unattended is Move for a runner, whose moves are recorded under its own name.
	Unattended
)

func (l Level) addsFiles() bool { return l == Edit || l == Create }

// ToSpecify lets specify start a store, except in a linked worktree, which may start no change without --here.
func ToSpecify(p *project.Project, here bool) Level {
	if !p.InMain() && !here {
		return Edit
	}
	return Create
}

// Caller is the front end that makes a call.
type Caller struct {
	// Options say where the workspace reports. Notify must be set; Write and Existing follow from the level.
	Options workspace.Options
	// Exits says that the process ends as soon as the call has printed its result.
	Exits bool
}

// With opens the project's store and files, and closes them after run.
func (c Caller) With(ctx context.Context, p *project.Project, level Level, run func(*workspace.Workspace) error) error {
	p.Unattended = level == Unattended
	if err := c.checkWhole(ctx, p, level); err != nil {
		return err
	}
	options := c.Options
	options.Write = level != Read
	options.Existing = level != Read && level != Create
	w, err := workspace.Open(ctx, p, options)
	if err != nil {
		return err
	}
	err = run(w)
	if level == Read && c.Exits {
		// A reader has nothing to write back, and the exit frees its memory and its locks faster than SQLite does.
		return err
	}
	if err == nil && level.addsFiles() {
		var homes []string
		homes, err = w.Homes(ctx)
		c.warnOfIgnored(ctx, homes...)
	}
	return errors.Join(err, w.Close())
}

// WithoutStore returns the project as a workspace whose Store is nil, for a call that needs none.
func (c Caller) WithoutStore(p *project.Project) *workspace.Workspace {
	return &workspace.Workspace{Project: p, Options: c.Options}
}
