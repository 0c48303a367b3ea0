package view

import (
	"context"
	"slices"
	"time"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// Entry is an event as `log` shows it.
type Entry struct {
	store.Event
	Change string `json:"change"`
	Proven bool   `json:"proven"`
}

func entries(change store.Change, events []store.Event) []Entry {
	return lists.Map(events, func(event store.Event) Entry {
		// What the gates passed is shown by other reads.
		event.Spec = nil
		event.Brief = nil
		return Entry{Event: event, Change: change.ID, Proven: event.Proven}
	})
}

// LogRequest selects events of one change. What is left zero selects all.
type LogRequest struct {
	// Subject and Package name the change or the package, as for workspace.Workspace.Subject.
	Subject, Package string
	States           []string
	Since, Until     time.Time
}

// AllStates lists every state of a package or a change.
func AllStates() []string {
	states := append(PackageStates(),
		store.StateDraft, store.StateSpecified, store.StateImplementing, store.StateAccepted, store.StateArchived)
	return lists.Map(states, func(state store.State) string { return string(state) })
}

// Check turns down a request that makes no sense.
func (r LogRequest) Check() error {
	for _, state := range r.States {
		if err := input.OneOf("--state", state, AllStates()...); err != nil {
			return err
		}
	}
	return nil
}

// Log returns the events that the request selects, oldest first.
func Log(ctx context.Context, w *workspace.Workspace, request LogRequest) ([]Entry, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	subject, err := w.Subject(ctx, request.Subject, request.Package)
	if err != nil {
		return nil, err
	}
	events, err := w.Store.Events(ctx, subject.Change)
	selected := lists.Filter(events, func(e store.Event) bool {
		return (subject.ID == "" || e.Package == subject.ID) && request.selects(e)
	})
	return entries(subject.Change, selected), err
}

func (r LogRequest) selects(event store.Event) bool {
	if len(r.States) > 0 && !slices.Contains(r.States, event.State) {
		return false
	}
	return !event.Time().Before(r.Since) && (r.Until.IsZero() || !event.Time().After(r.Until))
}
