package flow

import (
	"context"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// ReopenRequest takes a done package back to work.
type ReopenRequest struct{ Package, Reason string }

// Check turns down a request that makes no sense.
func (r ReopenRequest) Check() error {
	if input.Text(r.Reason) == "" {
		return input.Errorf("reopen needs a --reason")
	}
	return nil
}

// Reopen takes a done package back to doing. Its new work starts at HEAD.
func Reopen(ctx context.Context, w *workspace.Workspace, request ReopenRequest) (Result, error) {
	m, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	err = m.run(ctx, func() error { return m.reopen(ctx, pkg, input.Text(request.Reason)) })
	result := m.packageResult(store.MoveReopen, err)
	result.Transitions = m.transitions(store.MoveReopen)
	return result, err
}

func (m *move) reopen(ctx context.Context, pkg store.Package, reason string) error {
	home := git.In(m.w.Project.Home(m.change))
	head, err := checkout.HeadOf(ctx, home)
	if err != nil {
		return err
	}
	mark, err := checkout.Mark(ctx, home)
	if err != nil {
		return err
	}
	m.events, err = m.w.Store.Reopen(ctx, pkg, store.Reopening{Reason: reason, Start: head.Commit, Mark: mark})
	return err
}
