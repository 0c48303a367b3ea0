// Package flow has the moves of the workflow. Each takes a request, checks it, gathers facts from the files and from
// git, hands them to the store's gate, brings the files up to date, and returns a value for a front end to render.
//
// A move that fails can have a result too: a failed verify or merge is recorded.
package flow

import (
	"context"
	"errors"
	"fmt"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// move is one move in progress, with what it has done so far.
type move struct {
	w      *workspace.Workspace
	change store.Change
	events []store.Event
	// files are those that it wrote, relative to the change's checkout.
	files    []string
	warnings []string
	// evidence is what a verify or a merge saw.
	evidence checkout.Trial
	// resumed says that an earlier, interrupted run recorded the move, and that this one finished its work.
	resumed bool
}

func (m *move) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// run is what all moves share: the checks before the work, and the journal after it.
func (m *move) run(ctx context.Context, work func() error) error {
	journal, err := m.w.Admit(ctx, m.change)
	if err != nil {
		return err
	}
	return m.runAdmitted(ctx, journal, work)
}

func (m *move) runAdmitted(ctx context.Context, journal workspace.JournalState, work func() error) error {
	err := work()
	// Also after a refusal or Ctrl-C, the journal gets what an earlier, interrupted move left out.
	exported, exportErr := m.w.Export(context.WithoutCancel(ctx), m.change, journal, m.events)
	if exported > 0 && len(m.events) == 0 {
		m.resumed = true
	}
	if exported > 0 && exportErr == nil {
		m.w.TurnFormattersOff(m.w.Project.Home(m.change))
	}
	steps.Cure(ctx, m.w, err)
	if exportErr == nil {
		return err
	}
	exportErr = m.unwritten("its journal", exportErr)
	if refusal.Is(err) {
		m.warn("%v", exportErr)
		return err
	}
	return errors.Join(err, exportErr)
}

// CompleteJournal appends what an interrupted move left out of a change's journal, as the next move would.
// Where that would be refused, it does nothing.
func CompleteJournal(ctx context.Context, w *workspace.Workspace, change store.Change) error {
	m := &move{w: w, change: change}
	if err := m.run(ctx, func() error { return nil }); !refusal.Is(err) {
		return err
	}
	return nil
}

// runOnFiles is run for a move that rewrites spec files.
func (m *move) runOnFiles(ctx context.Context, work func() error) error {
	return m.run(ctx, func() error { return m.w.LockFiles(ctx, work) })
}

// unwritten says that the move is in the store although some file could not be written.
func (m *move) unwritten(what string, cause error) error {
	return workspace.Unwritten(m.change, m.events, what, cause)
}

// reread brings the change up to date after the store has moved it.
func (m *move) reread(ctx context.Context) error {
	change, err := m.w.Store.Reread(ctx, m.change)
	if err == nil {
		m.change = change
	}
	return err
}

// folder returns the path of the change's folder in its checkout.
func (m *move) folder() string { return project.ChangesDir + "/" + m.change.Folder }

// nextLine returns the line of the change's next step.
func (m *move) nextLine(ctx context.Context) (string, error) {
	next, err := steps.Read(ctx, m.w, m.change)
	return next.Next.Line(), err
}

// Request is the arguments of a move. The move checks them itself; a front end may do so before it opens a project.
type Request interface {
	// Check returns an *input.Error for a request that makes no sense.
	Check() error
}

// ChangeRequest names the change for a move that takes nothing else.
type ChangeRequest struct{ Change string }

// Check turns down a request that makes no sense.
func (r ChangeRequest) Check() error {
	if r.Change == "" {
		return input.Errorf("the change's id is empty")
	}
	return nil
}

// onChange checks a request, and begins a move of the change with the name.
func onChange(ctx context.Context, w *workspace.Workspace, request Request, id string) (*move, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	change, err := w.Change(ctx, id)
	return &move{w: w, change: change}, err
}

// onPackage checks a request, and begins a move of the package with the name.
func onPackage(ctx context.Context, w *workspace.Workspace, request Request, ref string) (*move, store.Package, error) {
	if err := request.Check(); err != nil {
		return nil, store.Package{}, err
	}
	pkg, err := w.Package(ctx, ref)
	return &move{w: w, change: pkg.Change}, pkg, err
}

func checkDecision(decision string) error { return input.OneOf("--decision", decision, Decisions()...) }

// Decisions lists what a claim or a review can decide.
func Decisions() []string {
	return []string{string(store.DecisionFixCode), string(store.DecisionReviseSpec)}
}
