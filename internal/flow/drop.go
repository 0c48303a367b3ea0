package flow

import (
	"context"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// BlockRequest sets a package aside. The note says what it waits for.
type BlockRequest struct{ Package, Note string }

// Check turns down a request that makes no sense.
func (r BlockRequest) Check() error {
	if input.Text(r.Note) == "" {
		return input.Errorf("block needs a --note")
	}
	return nil
}

// Block sets a package aside until someone says what unblocked it.
func Block(ctx context.Context, w *workspace.Workspace, request BlockRequest) (Result, error) {
	m, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	err = m.run(ctx, func() (err error) {
		m.events, err = w.Store.Block(ctx, pkg, input.Text(request.Note))
		if err == nil {
			m.tellTeam(ctx)
		}
		return err
	})
	return m.packageResult(store.MoveBlock, err), err
}

// DropRequest cancels the change with the name or, if there is none, the package.
type DropRequest struct{ Name, Reason string }

// Check turns down a request that makes no sense.
func (r DropRequest) Check() error {
	if input.Text(r.Reason) == "" {
		return input.Errorf("drop needs a --reason")
	}
	return nil
}

// Drop cancels a package, or a change with its open packages. The result has a transition for each.
func Drop(ctx context.Context, w *workspace.Workspace, request DropRequest) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	reason := input.Text(request.Reason)
	subject, err := toDrop(ctx, w, request.Name)
	if err != nil {
		return Result{}, err
	}
	m := &move{w: w, change: subject.Change}
	err = m.run(ctx, func() (err error) {
		if subject.ID == "" {
			m.events, err = w.Store.DropChange(ctx, m.change, reason)
		} else {
			m.events, err = w.Store.Drop(ctx, subject, reason)
		}
		if err != nil {
			return err
		}
		m.tellTeam(ctx)
		return m.warnOfDropped(ctx)
	})
	return Result{Transitions: m.transitions(store.MoveDrop), Warnings: m.warnings}, err
}

// toDrop returns a package without an ID for a change.
func toDrop(ctx context.Context, w *workspace.Workspace, name string) (store.Package, error) {
	named, err := w.Store.Named(ctx, name)
	if err != nil {
		return store.Package{}, err
	}
	if len(named) > 0 {
		return store.Package{Change: named[0]}, nil
	}
	return w.Package(ctx, name)
}
