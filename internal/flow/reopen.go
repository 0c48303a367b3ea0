package flow

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// ReopenRequest takes a done package back to work, or an archived change out of the archive.
type ReopenRequest struct {
	// Subject names a package or a change.
	Subject, Reason string
}

// Check turns down a request that makes no sense.
func (r ReopenRequest) Check() error {
	switch {
	case r.Subject == "":
		return input.Errorf("reopen needs a change or a package")
	case input.Text(r.Reason) == "":
		return input.Errorf("reopen needs a --reason")
	}
	return nil
}

// Reopen takes a done package back to doing, and its new work starts at HEAD. An archived change, named by itself or
// by its package, leaves the archive and the living specs. If its files could not be finished before, it finishes them.
func Reopen(ctx context.Context, w *workspace.Workspace, request ReopenRequest) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	pkg, err := w.Subject(ctx, request.Subject, "")
	if err != nil {
		return Result{}, err
	}
	m := &move{w: w, change: pkg.Change}
	var filed filing
	journal, err := w.AdmitReopen(ctx, m.change)
	if err == nil {
		err = m.runAdmitted(ctx, journal, func() error {
			return w.LockFiles(ctx, func() (err error) {
				filed, err = m.reopen(ctx, journal, pkg, input.Text(request.Reason))
				return err
			})
		})
	}
	result := m.changeResult(store.MoveReopen)
	if pkg.ID != "" && len(m.events) > 0 {
		result = m.packageResult(store.MoveReopen, err)
	}
	result.Transitions = m.transitions(store.MoveReopen)
	if filed.folder != "" {
		// The files go with the change's own transition, which a run that only finished them has to stand in for.
		if !slices.ContainsFunc(m.events, func(e store.Event) bool { return e.From == store.Archived }) {
			finished := Result{Command: store.MoveReopen, Change: m.change.ID, From: store.StateArchived}
			finished.To = store.State(m.change.State)
			result.Transitions = slices.Insert(result.Transitions, 0, finished)
		}
		first := &result.Transitions[0]
		first.Specs, first.ProofFiles, first.RemovedFiles = m.files, filed.proofFiles, filed.removedFiles
		first.Folder = filed.folder
	}
	return result, err
}

func (m *move) reopen(
	ctx context.Context, journal workspace.JournalState, pkg store.Package, reason string,
) (filed filing, err error) {
	if err := m.reread(ctx); err != nil {
		return filed, err
	}
	left, err := m.w.HalfReopened(ctx, m.change)
	if err != nil {
		return filed, err
	}
	if left != "" {
		filed, err = m.finishUnarchive(ctx, left)
		if err != nil || !pkg.In(store.StateDone) {
			return filed, err
		}
	} else if err := m.w.CheckReopen(ctx, m.change, journal); err != nil {
		return filed, err
	}
	reopening := store.Reopening{Reason: reason}
	if pkg.ID != "" {
		reopening.Start, reopening.Mark, err = m.startOfWork(ctx)
		if err != nil {
			return filed, err
		}
	}
	switch {
	case m.change.In(store.StateArchived):
		return m.unarchive(ctx, pkg, reopening)
	case pkg.ID == "":
		message := fmt.Sprintf("the change %s is %s, and only an archived one is reopened as a whole",
			m.change.ID, m.change.State)
		fix := "to redo a done package, run: " + cmdline.Spec("reopen", m.change.ID+"/<package>", `--reason "<why>"`)
		if !m.change.Open() {
			fix = cmdline.Spec("specify", "<new id>")
		}
		err = store.CodeWrongState.Refuse(message, fix)
	default:
		err = m.takeBack(ctx, pkg, reopening, func(s *store.Store, r store.Reopening) ([]store.Event, error) {
			return s.Reopen(ctx, pkg, r)
		})
	}
	return filed, err
}

// takeBack records a reopen. That of a package is a claim on it.
func (m *move) takeBack(
	ctx context.Context, pkg store.Package, reopening store.Reopening,
	record func(*store.Store, store.Reopening) ([]store.Event, error),
) (err error) {
	if pkg.ID == "" {
		m.events, err = record(m.w.Store, reopening)
		return err
	}
	return m.take(ctx, team.Taking{
		Package: pkg, Note: reopening.Reason, Reopens: true,
		Record: func(s *store.Store, id string) ([]store.Event, error) {
			reopening.ID = id
			return record(s, reopening)
		},
	})
}

func (m *move) startOfWork(ctx context.Context) (commit, mark string, err error) {
	home := git.In(m.w.Project.Home(m.change))
	head, err := checkout.HeadOf(ctx, home)
	if err != nil {
		return "", "", err
	}
	mark, err = checkout.Mark(ctx, home)
	return head.Commit, mark, err
}
