package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

// History is one change as another clone or the files have it.
type History struct {
	// Origin is the id of its first event.
	Origin string
	// ID is its name, unless an event gives it one.
	ID, Journal string
	// Folder is where its files were found, if anywhere.
	Folder, Home string
	Events       []Event
	// Texts has the prose of its files, by digest. What an event names is kept.
	Texts map[string]string
	// Requirements are those in its files. They say where the stored ones stand.
	Requirements []Requirement
}

// Name returns the name that its events give the change.
func (h History) Name() string { return cmp.Or(lastName(h.ofChange()), h.ID) }

// ofChange returns the change's own events, without those of its packages.
func (h History) ofChange() subjectHistory {
	return newSubjectHistory(lists.Filter(h.Events, func(e Event) bool { return e.Package == "" }))
}

func lastName(change subjectHistory) string {
	event, _ := lists.FindLast(change.events, func(e Event) bool { return e.Name != "" })
	return event.Name
}

// Reopened reports whether its events have taken the change out of the archive, and not put it back.
func (h History) Reopened() bool { return lastPlacing(h.ofChange()).Is(MoveReopen) }

func lastPlacing(change subjectHistory) Event {
	event, _ := lists.FindLast(change.events, func(e Event) bool { return e.Folder != "" || e.Is(MoveReopen) })
	return event
}

// lastFolder returns the folder that the events give a change with the name, if they give it one.
func lastFolder(change subjectHistory, name string) string {
	event := lastPlacing(change)
	if event.Is(MoveReopen) {
		return name
	}
	return event.Folder
}

// Import is a batch of histories for a store to take in.
type Import struct {
	Histories iter.Seq[History]
	// Living returns all requirements in specs/. It is called after the last history.
	Living func() []Requirement
	// Lenient takes in a change whose name is taken. Otherwise that one is left out and reported.
	Lenient bool
	// DryRun rolls everything back.
	DryRun bool
}

// Imported is what an import added to one change.
type Imported struct {
	Change Change
	Events int
	Forks  []Fork
	// Clash is the other change of the same name, if that kept this one out.
	Clash *Change
}

// Fork is a point at which two clones moved one subject differently.
type Fork struct {
	// Package is empty if the subject is the change.
	Package string   `json:"package,omitempty"`
	Seq     int64    `json:"seq"`
	States  []string `json:"states"`
	// State is the subject's state now.
	State string `json:"state"`
}

// Import adds the events that the store lacks, in one transaction. It deletes none, and takes history
// that skips a gate as unproven. It reports the changes that gained an event or clashed.
// An event that fails [Event.CheckNames] is an error.
func (s *Store) Import(ctx context.Context, batch Import) ([]Imported, error) {
	var results []Imported
	_, err := s.transact(ctx, !batch.DryRun && !s.options.dryRun, func(t *tx) (err error) {
		results, err = t.importHistories(ctx, batch)
		if err != nil || batch.Living == nil {
			return err
		}
		if err := t.LivingDeleteAll(ctx); err != nil {
			return err
		}
		return t.addLiving(ctx, batch.Living())
	})
	return results, err
}

func (t *tx) importHistories(ctx context.Context, batch Import) ([]Imported, error) {
	var results []Imported
	var clashed []History
	for history := range batch.Histories {
		result, err := t.importHistory(ctx, history, batch.Lenient)
		switch {
		case err != nil:
			return nil, fmt.Errorf("import %s: %w", history.ID, err)
		case result.Clash != nil:
			clashed = append(clashed, history)
		case result.Events > 0:
			results = append(results, result)
		}
	}
	// A history that clashed gets a second turn, since a later one may have renamed the change in its way.
	for _, history := range clashed {
		result, err := t.importHistory(ctx, history, batch.Lenient)
		if err != nil {
			return nil, fmt.Errorf("import %s: %w", history.ID, err)
		}
		if result.Events > 0 || result.Clash != nil {
			results = append(results, result)
		}
	}
	return results, nil
}

func (t *tx) importHistory(ctx context.Context, history History, lenient bool) (Imported, error) {
	change, known, err := t.storedChange(ctx, history)
	if err != nil {
		return Imported{}, err
	}
	restored, err := t.restoreAbridged(ctx, change, known, history.Events)
	if err != nil {
		return Imported{}, err
	}
	merged := mergeEvents(known, history.Events)
	if restored {
		merged.unsettled = slices.Sorted(maps.Keys(merged.subjects))
	}
	for _, event := range merged.added {
		if err := event.CheckNames(); err != nil {
			return Imported{}, err
		}
	}
	name := cmp.Or(lastName(merged.subjects[""]), change.ID)
	needsName := change.Key == 0 || !strings.EqualFold(name, change.ID)
	change.ID = name
	if needsName && !lenient {
		taken, err := t.named(ctx, name)
		if err != nil {
			return Imported{}, err
		}
		if len(taken) > 0 {
			return Imported{Change: change, Clash: &taken[0]}, nil
		}
	}
	if !strings.EqualFold(history.ID, name) {
		// These files are from before a rename.
		history.Folder = ""
	}
	change.Folder = cmp.Or(lastFolder(merged.subjects[""], name), history.Folder, name)
	if change.Key == 0 {
		change.Key, err = t.insertChange(ctx, change)
	} else if len(merged.added) > 0 {
		err = t.setPlace(ctx, change)
	}
	if err != nil {
		return Imported{}, err
	}
	for _, events := range [][]Event{known, merged.added} {
		for _, event := range events {
			if err := t.keepTexts(ctx, event, history.Texts); err != nil {
				return Imported{}, err
			}
		}
	}
	if err := t.settle(ctx, change, merged, history.Requirements); err != nil {
		return Imported{}, err
	}
	if len(merged.added) > 0 || restored {
		if err := t.projectProofs(ctx, change.Key, slices.Concat(known, merged.added)); err != nil {
			return Imported{}, err
		}
	}
	return Imported{Change: change, Events: len(merged.added), Forks: merged.forks()}, nil
}

// storedChange returns the change of a history with its stored events. If the store lacks it, its key is 0.
func (t *tx) storedChange(ctx context.Context, history History) (Change, []Event, error) {
	row, err := t.ChangeByOrigin(ctx, history.Origin)
	if errors.Is(notFound(err), ErrNotFound) {
		return Change{Origin: history.Origin, ID: history.ID, Journal: history.Journal, Home: history.Home}, nil, nil
	}
	if err != nil {
		return Change{}, nil, err
	}
	rows, err := t.EventsOfChange(ctx, row.Key)
	return changeFrom(row), lists.Map(rows, eventFrom), err
}
