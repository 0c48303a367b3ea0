package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// The sizes of a change. Only a large one has a planning phase of its own.
const (
	Trivial = "trivial"
	Medium  = "medium"
	Large   = "large"
)

// Sizes lists the sizes of a change, smallest first.
func Sizes() []string { return []string{Trivial, Medium, Large} }

// Change is a change as it was when it was read.
type Change struct {
	// Key is its row in this store. Origin, the id of its first event, identifies it in every clone.
	Key    int64
	Origin string
	// ID is its name.
	ID, Size, Verify, State string
	// Proven is false if the history behind its state skipped a gate.
	Proven bool
	Seq    int64
	// Touched is the time of its newest event.
	Touched string
	// Journal is its journal's file name, and Folder its folder below changes/.
	Journal, Folder string
	// Home is the linked worktree that contains its files, or empty for the main checkout.
	Home string
}

// Open reports whether the change is neither archived nor canceled.
func (c Change) Open() bool { return !c.In(StateArchived, StateCanceled) }

func changeFrom(row db.Change) Change {
	return Change{
		Key: row.Key, Origin: row.Origin, ID: row.ID, Size: row.Size, Verify: row.Verify,
		State: row.State, Proven: row.Proven != 0, Seq: row.Seq, Touched: row.Touched,
		Journal: row.Journal, Folder: row.Folder, Home: row.Home,
	}
}

// Named returns the changes with a name, ignoring case, open ones first. There is more than one
// only where two clones picked the same name. A reverted change is left out if another has its name.
func (s *Store) Named(ctx context.Context, id string) ([]Change, error) {
	rows, err := changesByID(ctx, s.queries, id)
	changes := lists.Map(rows, changeFrom)
	if len(changes) > 1 {
		if standing := s.options.withoutReverted(changes); len(standing) > 0 {
			changes = standing
		}
	}
	return changes, s.explain(err)
}

// changesByID returns the rows with a name: open ones first, and then the older.
func changesByID(ctx context.Context, q *db.Queries, id string) ([]db.Change, error) {
	rows, err := q.ChangesByID(ctx, id)
	slices.SortFunc(rows, func(a, b db.Change) int {
		return cmp.Or(compareBools(changeFrom(b).Open(), changeFrom(a).Open()), cmp.Compare(a.Key, b.Key))
	})
	return rows, err
}

// named returns the changes that keep others from having a name.
func (t *tx) named(ctx context.Context, id string) ([]Change, error) {
	rows, err := changesByID(ctx, t.Queries, id)
	if len(rows) == 0 {
		return nil, err
	}
	return t.options.withoutReverted(lists.Map(rows, changeFrom)), err
}

func (o Options) withoutReverted(changes []Change) []Change {
	reverted := o.Reverted()
	return lists.Filter(changes, func(c Change) bool { return !slices.Contains(reverted, c.Origin) })
}

// Reread returns the change as it is now.
func (s *Store) Reread(ctx context.Context, change Change) (Change, error) {
	row, err := s.queries.ChangeByKey(ctx, change.Key)
	return changeFrom(row), s.explain(notFound(err))
}

// ChangeByOrigin returns the change whose first event has that id, or ErrNotFound.
func (s *Store) ChangeByOrigin(ctx context.Context, origin string) (Change, error) {
	row, err := s.queries.ChangeByOrigin(ctx, origin)
	return changeFrom(row), s.explain(notFound(err))
}

// Changes returns every change.
func (s *Store) Changes(ctx context.Context) ([]Change, error) {
	rows, err := s.queries.ChangesAll(ctx)
	return lists.Map(rows, changeFrom), s.explain(err)
}

// OpenChanges returns the changes that are neither archived nor canceled, also those whose files are absent.
func (s *Store) OpenChanges(ctx context.Context) ([]Change, error) {
	rows, err := s.queries.ChangesOpen(ctx, db.ChangesOpenParams{Limit: math.MaxInt64})
	return lists.Map(rows, changeFrom), s.explain(err)
}

// Recent returns up to limit open changes whose files are present, the one with the newest event first.
// An event that is dated in the future does not count.
func (s *Store) Recent(ctx context.Context, limit int) ([]Change, error) {
	var changes []Change
	page := db.ChangesOpenParams{Limit: int64(max(limit, 0))} // SQLite takes a negative limit for none
	for {
		rows, err := s.queries.ChangesOpen(ctx, page)
		if err != nil || len(rows) == 0 {
			return changes, s.explain(err)
		}
		if now := timeColumn(s.options.Now()); rows[0].Touched > now {
			return s.recentAsOf(ctx, now, limit)
		}
		for _, row := range rows {
			change := changeFrom(row)
			if !s.options.Present(change) {
				continue
			}
			changes = append(changes, change)
			if len(changes) == limit {
				return changes, nil
			}
		}
		if int64(len(rows)) < page.Limit {
			return changes, nil
		}
		page.Offset += page.Limit
		page.Limit *= 4
	}
}

// recentAsOf is Recent where some change has an event after now, which would keep it first until that time.
func (s *Store) recentAsOf(ctx context.Context, now string, limit int) ([]Change, error) {
	rows, err := s.queries.ChangesOpenAsOf(ctx, now)
	var changes []Change
	for _, row := range rows {
		if change := changeFrom(row.Change); len(changes) < limit && s.options.Present(change) {
			changes = append(changes, change)
		}
	}
	return changes, s.explain(err)
}

// Journals returns the file name of every change's journal.
func (s *Store) Journals(ctx context.Context) ([]string, error) {
	names, err := s.queries.ChangeJournals(ctx)
	return names, s.explain(err)
}

// JournalName returns the file name of the journal of the change whose first event has the id origin.
func JournalName(id, origin string) string { return fmt.Sprintf("%s-%.8s.jsonl", id, origin) }
