package flow

import (
	"context"
	"slices"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Entry is an event as `log` shows it.
type Entry struct {
	store.Event
	Change string `json:"change"`
	Proven bool   `json:"proven"`
}

func entries(change store.Change, events []store.Event) []Entry {
	list := make([]Entry, len(events))
	for i, event := range events {
		event.Spec, event.Brief = nil, nil
		list[i] = Entry{Event: event, Change: change.ID, Proven: event.Proven}
	}
	return list
}

// LogFilter selects events. What is left zero selects all.
type LogFilter struct {
	Package      string
	States       []string
	Since, Until time.Time
}

// History returns the change's events that pass the filter.
func (f *Flow) History(ctx context.Context, change store.Change, by LogFilter) ([]Entry, error) {
	events, err := f.Store.Events(ctx, change)
	return entries(change, lists.Filter(events, func(e store.Event) bool {
		return (by.Package == "" || e.Package == by.Package) && (len(by.States) == 0 || slices.Contains(by.States, e.State)) &&
			!e.Time().Before(by.Since) && (by.Until.IsZero() || !e.Time().After(by.Until))
	})), err
}
