package store

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/spec/depgraph"
	"dotclaude/internal/sys/lists"
)

// Progress is where the packages of one change stand.
type Progress struct {
	// Packages are ordered by wave, then by id.
	Packages []Package
	// Ready lists the planned packages that can all be claimed now.
	Ready []Package
	// Obstacles says, by id, what keeps a planned package from being claimed.
	Obstacles map[string][]Refusal
	// Latest has, by id, the event that made a package doing or blocked.
	Latest map[string]Event
	// Events has, by id, the events of each open package that is no longer planned, in [Order].
	Events map[string][]Event
}

// Progress asks the gate of Implement about each planned package of the change.
func (s *Store) Progress(ctx context.Context, change Change) (progress Progress, err error) {
	shared := s.sharedPaths(change, change.Open())
	err = s.ask(ctx, func(t *tx) (err error) {
		progress, err = t.workProgress(ctx, change)
		if err != nil {
			return err
		}
		return t.askClaims(ctx, change, &progress, shared)
	})
	return progress, err
}

// WorkProgress is [Store.Progress] without [Progress.Ready] and [Progress.Obstacles], which take most of its time.
// [Store.AskClaims] adds them.
func (s *Store) WorkProgress(ctx context.Context, change Change) (progress Progress, err error) {
	err = s.ask(ctx, func(t *tx) (err error) {
		progress, err = t.workProgress(ctx, change)
		return err
	})
	return progress, err
}

// AskClaims completes a result of [Store.WorkProgress] with [Progress.Ready] and [Progress.Obstacles]. Obstacles that
// the caller has set for planned packages are kept, and count as the store's own do.
func (s *Store) AskClaims(ctx context.Context, change Change, progress *Progress) error {
	mayWait := func(p Package) bool { return p.In(StatePlanned) && p.ownsPaths() }
	shared := s.sharedPaths(change, slices.ContainsFunc(progress.Packages, mayWait))
	return s.ask(ctx, func(t *tx) error { return t.askClaims(ctx, change, progress, shared) })
}

func (t *tx) askClaims(ctx context.Context, change Change, progress *Progress, shared sharedPaths) (err error) {
	planned := lists.Filter(progress.Packages, func(p Package) bool { return p.In(StatePlanned) })
	if !change.Open() || len(planned) == 0 {
		return nil
	}
	given := progress.Obstacles
	progress.Obstacles, err = t.obstacles(ctx, change, planned, shared)
	if err != nil {
		return err
	}
	for id, reasons := range given {
		progress.Obstacles[id] = append(progress.Obstacles[id], reasons...)
	}
	progress.Ready = pickReady(*progress, shared)
	return nil
}

func (t *tx) workProgress(ctx context.Context, change Change) (Progress, error) {
	packages, err := packagesOf(ctx, t.Queries, change)
	progress := Progress{Packages: packages, Latest: map[string]Event{}, Events: map[string][]Event{}}
	if err != nil || !change.Open() {
		return progress, err
	}
	started := lists.Filter(progress.Packages, func(p Package) bool { return p.Open() && !p.In(StatePlanned) })
	if len(started) == 0 {
		return progress, nil
	}
	rows, err := t.EventsOfStartedPackages(ctx, change.Key)
	if err != nil {
		return progress, err
	}
	subjects := subjectHistories(lists.Map(rows, eventFrom))
	for _, pkg := range started {
		history := subjects[strings.ToLower(pkg.ID)]
		progress.Events[pkg.ID] = history.events
		if pkg.In(StateDoing, StateBlocked) {
			progress.Latest[pkg.ID] = history.cause()
		}
	}
	return progress, nil
}

// cause returns the event that put the subject in its state. A later revision that left it there is passed over.
func (h subjectHistory) cause() Event {
	event, _ := lists.FindLast(h.lineage, func(e Event) bool { return !e.onlyRevises() })
	return event
}

// pickReady takes the unobstructed packages in order, and skips each that overlaps one already taken.
func pickReady(progress Progress, shared sharedPaths) []Package {
	var ready []Package
	owned := map[string]bool{}    // the paths of those taken
	covering := map[string]bool{} // the same, and the folders above them
	for _, pkg := range progress.Packages {
		if !pkg.In(StatePlanned) || len(progress.Obstacles[pkg.ID]) > 0 {
			continue
		}
		owns := shared.without(pkg.Owns)
		above := depgraph.Covering(owns)
		liesInOwned := slices.ContainsFunc(above, func(at string) bool { return owned[at] })
		containsOwned := slices.ContainsFunc(owns, func(at string) bool { return covering[depgraph.Clean(at)] })
		if liesInOwned || containsOwned {
			continue
		}
		ready = append(ready, pkg)
		for _, at := range owns {
			owned[depgraph.Clean(at)] = true
		}
		for _, at := range above {
			covering[at] = true
		}
	}
	return ready
}

// Started returns, by [Change.Key], the event that put each doing, verified, approved or blocked package in its state.
func (s *Store) Started(ctx context.Context) (map[int64][]Event, error) {
	causes := map[int64][]Event{}
	err := s.ask(ctx, func(t *tx) error {
		rows, err := t.LastEventsOfStartedPackages(ctx)
		for _, row := range rows {
			cause := eventFrom(row)
			// Histories are long and packages many, so one is read only if its last event is not the cause.
			if cause.onlyRevises() {
				history, err := historyOf(ctx, t.Queries, row.Change, row.Package)
				if err != nil {
					return err
				}
				cause = history.cause()
			}
			causes[row.Change] = append(causes[row.Change], cause)
		}
		return err
	})
	return causes, err
}
