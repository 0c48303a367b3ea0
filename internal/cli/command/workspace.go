package command

import (
	"context"
	"fmt"

	"dotclaude/internal/host/hosts"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/workspace"
)

// Access is what a command may do to the store.
type Access = access.Level

// The levels of access.
const (
	Read       = access.Read
	Move       = access.Move
	Edit       = access.Edit
	Create     = access.Create
	Unattended = access.Unattended
)

// Project finds the project that the command runs in.
func (e *Env) Project() (*project.Project, error) {
	p, err := project.Find(e.Dir, e.Getenv, e.Now)
	if err != nil {
		return nil, err
	}
	p.ForAgent = hosts.InAgentShell(e.Getenv)
	p.Offline = e.Offline
	return p, nil
}

// WithWorkspace opens the project's store and files for the time of one call.
func (e *Env) WithWorkspace(ctx context.Context, level Access, run func(w *workspace.Workspace) error) error {
	p, err := e.Project()
	if err != nil {
		return err
	}
	return e.caller().With(ctx, p, level, run)
}

// WithoutStore returns the project as a workspace whose Store is nil, for a command that needs none.
func (e *Env) WithoutStore() (*workspace.Workspace, error) {
	p, err := e.Project()
	return e.caller().WithoutStore(p), err
}

func (e *Env) caller() access.Caller {
	options := workspace.Options{Log: e.Log, Notify: e.Warn}
	options.Working = func(message string) { e.Notice(func(p *Printer) { p.Line("%s", message) }) }
	if IsTerminal(e.Err) {
		options.Progress = e.progress
	}
	return access.Caller{Options: options, Exits: e.Exits}
}

func (e *Env) progress(done, total int) {
	const clearLine = "\r\x1b[K"
	if done == total {
		_, _ = fmt.Fprint(e.Err, clearLine)
	} else if done%10 == 1 {
		_, _ = fmt.Fprintf(e.Err, clearLine+"Building the store from the files: %d of %d changes", done, total)
	}
}
