package store

import (
	"context"
	"time"

	"dotclaude/store/db"
)

// Summary is the few figures that a status line or a polling loop asks for many times a minute.
type Summary struct {
	// Packages counts the change's packages that are not canceled, and Done those of them that are done.
	Packages, Done int
	// LiveRuns counts the live agent runs of the whole project.
	LiveRuns int
	// LastUsage is the usage sample that was added last, or nil if there is none.
	LastUsage *UsageSample
}

// Summary returns the figures with one statement. For the zero Change it counts no packages.
func (s *Store) Summary(ctx context.Context, change Change) (Summary, error) {
	row, err := s.queries.Summary(ctx, db.SummaryParams{Change: change.Key, Now: timeColumn(s.options.Now())})
	if err != nil {
		return Summary{}, s.explain(err)
	}
	summary := Summary{Packages: int(row.Total), Done: int(row.Done), LiveRuns: int(row.LiveRuns)}
	if row.At.Valid {
		summary.LastUsage = &UsageSample{
			At:       timeFrom(row.At.String),
			FiveHour: usageWindowFrom(row.FiveHourUsed, row.FiveHourResetsAt),
			SevenDay: usageWindowFrom(row.SevenDayUsed, row.SevenDayResetsAt),
		}
	}
	return summary, nil
}

// EventCounts returns how many events each change has, with those of its packages, by [Change.Key]. History only
// grows, so a cache of a change's events is up to date for as long as its count stays the same.
func (s *Store) EventCounts(ctx context.Context) (map[int64]int, error) {
	rows, err := s.queries.ChangeEventCounts(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	counts := make(map[int64]int, len(rows))
	for _, row := range rows {
		counts[row.Change] = int(row.Count)
	}
	return counts, nil
}

// Finish names a package that was merged or, if PackageID is empty, a change that was accepted.
type Finish struct{ ChangeID, PackageID string }

// LastFinish returns the newest merge or accept that was made in this clone at or after a time, or [ErrNotFound].
// It is meant for the recent past, and looks only at the last thousand events that the store added.
func (s *Store) LastFinish(ctx context.Context, since time.Time) (Finish, error) {
	row, err := s.queries.HandoffLastFinish(ctx, timeColumn(since))
	return Finish{ChangeID: row.ChangeID, PackageID: row.Package}, s.explain(notFound(err))
}
