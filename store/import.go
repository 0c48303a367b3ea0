package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// History is one change as another clone or the files tell it.
type History struct {
	// Origin is the id of its first event.
	Origin string
	// ID is its name, unless an event gives it one.
	ID, Journal string
	// Folder is where its files were found, if anywhere.
	Folder, Home string
	Events       []Event
	// Texts holds the prose of its files, by digest. What an event names is kept.
	Texts map[string]string
	// Requirements are those in its files. They say where the stored ones stand.
	Requirements []Requirement
}

// Name returns the name that its events give the change.
func (h History) Name() string { return nameIn(h.Events, h.ID) }

func nameIn(events []Event, otherwise string) string {
	return cmp.Or(latest(events, func(e Event) bool { return e.Name != "" }).Name, otherwise)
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
func (s *Store) Import(ctx context.Context, batch Import) ([]Imported, error) {
	var results []Imported
	undo := errors.New("undo")
	_, err := s.move(ctx, func(t *tx) error {
		// A history that clashes gets a second turn, since a later one may rename the change in its way.
		var clashed []History
		for turn, histories := range []iter.Seq[History]{batch.Histories, func(yield func(History) bool) { slices.Values(clashed)(yield) }} {
			for history := range histories {
				result, err := t.importHistory(ctx, history, batch.Lenient)
				switch {
				case err != nil:
					return fmt.Errorf("import %s: %w", history.ID, err)
				case result.Clash != nil && turn == 0:
					clashed = append(clashed, history)
				case result.Events > 0 || result.Clash != nil:
					results = append(results, result)
				}
			}
		}
		if batch.Living != nil {
			if err := cmp.Or(t.LivingDeleteAll(ctx), t.addLiving(ctx, batch.Living())); err != nil {
				return err
			}
		}
		if batch.DryRun {
			return undo
		}
		return nil
	})
	if errors.Is(err, undo) {
		err = nil
	}
	return results, err
}

func (t *tx) importHistory(ctx context.Context, history History, lenient bool) (Imported, error) {
	change := Change{Origin: history.Origin, ID: history.ID, Journal: history.Journal, Home: history.Home}
	var all []Event
	row, err := t.ChangeByOrigin(ctx, history.Origin)
	if err == nil {
		change = changeFrom(row)
		rows, err := t.EventsOfChange(ctx, change.Key)
		if err != nil {
			return Imported{}, err
		}
		all = lists.Map(rows, eventFrom)
	} else if !errors.Is(notFound(err), ErrNotFound) {
		return Imported{}, err
	}
	known := len(all)
	all = append(all, unseen(all, history.Events)...)

	name := nameIn(all, change.ID)
	if !lenient && (change.Key == 0 || !strings.EqualFold(name, change.ID)) {
		taken, err := t.ChangesByID(ctx, name)
		if err != nil {
			return Imported{}, err
		}
		if len(taken) > 0 {
			change.ID = name
			return Imported{Change: change, Clash: new(changeFrom(taken[0]))}, nil
		}
	}
	if change.ID = name; !strings.EqualFold(history.ID, name) {
		// These files are from before a rename.
		history.Folder = ""
	}
	change.Folder = cmp.Or(latest(all, func(e Event) bool { return e.Folder != "" }).Folder, history.Folder, name)
	if change.Key == 0 {
		change.Key, err = t.ChangeInsert(ctx, db.ChangeInsertParams{Origin: change.Origin, ID: name, Journal: change.Journal, Folder: change.Folder, Home: change.Home})
	} else if known < len(all) {
		err = t.ChangeSetPlace(ctx, db.ChangeSetPlaceParams{Key: change.Key, ID: name, Folder: change.Folder, Home: change.Home})
	}
	if err != nil {
		return Imported{}, err
	}
	for _, event := range all {
		if err := t.keepTexts(ctx, event, history.Texts); err != nil {
			return Imported{}, err
		}
	}
	if known == len(all) {
		return Imported{}, nil
	}
	forks, err := t.importEvents(ctx, change, all, known, history.Requirements)
	return Imported{Change: change, Events: len(all) - known, Forks: forks}, err
}

// importEvents inserts the events after the known ones, and sets each subject's spec or brief from its latest.
func (t *tx) importEvents(ctx context.Context, change Change, all []Event, known int, found []Requirement) ([]Fork, error) {
	subjects, before := bySubject(all), bySubject(all[:known])
	var gained []string
	for _, event := range all[known:] {
		subject := strings.ToLower(event.Package)
		if len(before[subject]) < len(subjects[subject]) {
			if err := t.define(ctx, change, subjects[subject], len(before[subject]) > 0, found); err != nil {
				return nil, err
			}
			gained, before[subject] = append(gained, subject), subjects[subject]
		}
		if _, err := t.insert(ctx, change.Key, event, 1); err != nil {
			return nil, err
		}
	}
	newest := slices.MaxFunc(all, func(a, b Event) int { return strings.Compare(a.At, b.At) })
	touch := db.ChangeTouchParams{Key: change.Key, At: newest.At}
	if err := cmp.Or(t.SettleChange(ctx, change.Key), t.SettlePackages(ctx, change.Key), t.ChangeTouch(ctx, touch)); err != nil {
		return nil, err
	}
	var forks []Fork
	for _, subject := range gained {
		fork, err := t.forkOf(ctx, change, subjects[subject], all[known:])
		if err != nil {
			return nil, err
		}
		if fork != nil {
			forks = append(forks, *fork)
		}
	}
	return forks, nil
}

// define writes the row of the subject whose events these are.
func (t *tx) define(ctx context.Context, change Change, events []Event, exists bool, found []Requirement) error {
	last := latest(events, func(e Event) bool { return e.Spec != nil || e.Brief != nil })
	if id := events[0].Package; id != "" {
		return t.setBrief(ctx, change.Key, id, *cmp.Or(last.Brief, &Brief{}), "{}", exists)
	}
	spec := *cmp.Or(last.Spec, &Spec{})
	spec.Requirements = slices.Clone(spec.Requirements)
	places := map[int64]Requirement{}
	for _, requirement := range found {
		places[requirement.Number] = requirement
	}
	for i, requirement := range spec.Requirements {
		spec.Requirements[i].File, spec.Requirements[i].Line = places[requirement.Number].File, places[requirement.Number].Line
	}
	return t.setSpec(ctx, change.Key, spec)
}

// forkOf returns the first point at which an added event stands beside another of the subject.
func (t *tx) forkOf(ctx context.Context, change Change, events, added []Event) (*Fork, error) {
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Seq, b.Seq) })
	for i := 1; i < len(events); i++ {
		a, b := events[i-1], events[i]
		if a.Seq != b.Seq || !slices.ContainsFunc(added, func(e Event) bool { return e.ID == b.ID }) {
			continue
		}
		fork := &Fork{Package: a.Package, Seq: a.Seq, States: []string{a.State, b.State}}
		if a.Package == "" {
			row, err := t.ChangeByKey(ctx, change.Key)
			fork.State = row.State
			return fork, err
		}
		row, err := t.PackageByID(ctx, db.PackageByIDParams{Change: change.Key, ID: a.Package})
		fork.State = row.State
		return fork, err
	}
	return nil, nil
}

// unseen returns the incoming events that are not among the known, each once. They keep their order,
// except that each subject's come by seq, since an event is proven only after the one it follows.
func unseen(known, incoming []Event) []Event {
	seen := make(map[string]bool, len(known)+len(incoming))
	for _, event := range known {
		seen[event.ID] = true
	}
	fresh := make([]Event, 0, len(incoming))
	for _, event := range incoming {
		if !seen[event.ID] {
			seen[event.ID], fresh = true, append(fresh, event)
		}
	}
	subjects := bySubject(fresh)
	for _, events := range subjects {
		slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Seq, b.Seq) })
	}
	for i, event := range fresh {
		subject := strings.ToLower(event.Package)
		fresh[i], subjects[subject] = subjects[subject][0], subjects[subject][1:]
	}
	return fresh
}

func bySubject(events []Event) map[string][]Event {
	subjects := map[string][]Event{}
	for _, event := range events {
		subject := strings.ToLower(event.Package)
		subjects[subject] = append(subjects[subject], event)
	}
	return subjects
}

// latest returns the matching event with the highest seq, then id, which is the same one in every clone.
func latest(events []Event, matches func(Event) bool) (last Event) {
	for _, event := range events {
		if matches(event) && cmp.Or(cmp.Compare(event.Seq, last.Seq), strings.Compare(event.ID, last.ID)) > 0 {
			last = event
		}
	}
	return last
}
