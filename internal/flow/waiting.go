package flow

import (
	"cmp"
	"context"
	"slices"

	"dotclaude/internal/text/natural"
	"dotclaude/store"
	"dotclaude/store/db"
)

// What a package can wait for, besides store.Blocked and the setbacks.
const (
	ToReview = "to review"
	ToMerge  = "to merge"
)

// Waiting is a package that goes no further until someone acts.
type Waiting struct {
	Change  store.Change
	Package string
	// Reason is store.Blocked, a Setback, ToReview or ToMerge.
	Reason string
	// Event is the id of the event that left it so, and At is its time.
	Event, At string
}

// Waiting lists what Status calls blocked, rework, review and merge, for many changes at once. Trouble
// comes first, and then what has waited longest.
func (f *Flow) Waiting(ctx context.Context, changes []store.Change) ([]Waiting, error) {
	byKey := make(map[int64]store.Change, len(changes))
	for _, change := range changes {
		byKey[change.Key] = change
	}
	var waiting []Waiting
	err := f.Store.View(ctx, func(q *db.Queries) error {
		rows, err := q.PackagesInFlight(ctx)
		reasons := map[string]string{store.Blocked: store.Blocked, store.Verified: ToReview, store.Approved: ToMerge}
		for _, row := range rows {
			reason := reasons[row.State]
			if row.State == store.Doing {
				reason = Setback(store.Event{Package: row.ID, Move: row.Move, From: row.Previous, State: row.Reached})
			}
			if change, ok := byKey[row.Change]; ok && reason != "" {
				waiting = append(waiting, Waiting{Change: change, Package: row.ID, Reason: reason, Event: row.Event, At: row.At})
			}
		}
		return err
	})
	order := []string{store.Blocked, VerifyFailed, MergeFailed, Rejected, ToReview, ToMerge}
	slices.SortFunc(waiting, func(a, b Waiting) int {
		return cmp.Or(slices.Index(order, a.Reason)-slices.Index(order, b.Reason), cmp.Compare(a.At, b.At), natural.Compare(a.Package, b.Package))
	})
	return waiting, err
}
