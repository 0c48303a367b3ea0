package command

import (
	"context"
	"errors"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
)

// Access is what a command may do to the store.
type Access int

const (
	// Read builds a store from spec files that have none, and otherwise writes nothing.
	Read Access = iota
	// Move writes, but starts no store in a project that has no spec files.
	Move
	// Edit is Move for a command that may add files. Afterwards git is asked whether it ignores any.
	Edit
	// Create is Edit, and starts a store if there is none.
	Create
	// Unattended is Move for a runner, whose moves are recorded under its own name.
	Unattended
)

func (a Access) addsFiles() bool { return a == Edit || a == Create }

// Project finds the project that the command runs in.
func (e *Env) Project() (*project.Project, error) { return project.Find(e.Dir, e.Getenv, e.Now) }

// WithWorkspace opens the project's store and files for the time of one call.
func (e *Env) WithWorkspace(ctx context.Context, access Access, run func(w *workspace.Workspace) error) error {
	p, err := e.Project()
	if err != nil {
		return err
	}
	p.Unattended = access == Unattended
	if err := e.checkWhole(ctx, p, access); err != nil {
		return err
	}
	w, err := workspace.Open(ctx, p, e.workspaceOptions(access))
	if err != nil {
		return err
	}
	err = run(w)
	if access == Read && e.Exits {
		// A reader has nothing to write back, and the exit frees its memory and its locks faster than SQLite does.
		return err
	}
	if err == nil && access.addsFiles() {
		var homes []string
		homes, err = w.Homes(ctx)
		e.warnOfIgnored(ctx, homes...)
	}
	return errors.Join(err, w.Close())
}

// WithoutStore returns the project as a workspace whose Store is nil, for a command that needs none.
func (e *Env) WithoutStore() (*workspace.Workspace, error) {
	p, err := e.Project()
	return &workspace.Workspace{Project: p, Options: e.workspaceOptions(Read)}, err
}

func (e *Env) workspaceOptions(access Access) workspace.Options {
	existing := access != Read && access != Create
	options := workspace.Options{Write: access != Read, Existing: existing, Log: e.Log, Notify: e.Warn}
	options.Working = func(message string) { e.Notice(func(p *Printer) { p.Line("%s", message) }) }
	if IsTerminal(e.Err) {
		options.Progress = e.progress
	}
	return options
}

func (e *Env) progress(done, total int) {
	const clearLine = "\r\x1b[K"
	if done == total {
		_, _ = fmt.Fprint(e.Err, clearLine)
	} else if done%10 == 1 {
		_, _ = fmt.Fprintf(e.Err, clearLine+"Building the store from the files: %d of %d changes", done, total)
	}
}
