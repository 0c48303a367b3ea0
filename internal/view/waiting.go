package view

import (
	"cmp"
	"context"
	"slices"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
)

// What a package can wait for, besides being blocked and the reasons for rework.
const (
	ToReview = "to review"
	ToMerge  = "to merge"
)

// Waiting is a package that goes no further until someone acts.
type Waiting struct {
	Change  store.Change
	Package string
	// Reason is store.Blocked, a ReworkReason, ToReview or ToMerge.
	Reason string
	// Event is the one that left it so.
	Event store.Event
}

// ReadWaiting lists what a Status calls blocked, rework, review and merge, for many changes at once. Trouble
// comes first, and then what has waited longest.
func ReadWaiting(ctx context.Context, w *workspace.Workspace, changes []store.Change) ([]Waiting, error) {
	started, err := w.Store.Started(ctx)
	if err != nil {
		return nil, err
	}
	var waiting []Waiting
	for _, change := range changes {
		for _, event := range started[change.Key] {
			if reason := waitsFor(event); reason != "" {
				waiting = append(waiting, Waiting{Change: change, Package: event.Package, Reason: reason, Event: event})
			}
		}
	}
	order := []string{store.Blocked, VerifyFailed, MergeFailed, Rejected, Revised, ToReview, ToMerge}
	slices.SortFunc(waiting, func(a, b Waiting) int {
		return cmp.Or(
			cmp.Compare(slices.Index(order, a.Reason), slices.Index(order, b.Reason)),
			cmp.Compare(a.Event.At, b.Event.At),
			natural.Compare(a.Package, b.Package))
	})
	return waiting, nil
}

func waitsFor(event store.Event) string {
	switch store.State(event.State) {
	case store.StateBlocked:
		return store.Blocked
	case store.StateVerified:
		return ToReview
	case store.StateApproved:
		return ToMerge
	}
	return ReworkReason(event)
}
