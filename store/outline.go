package store

import (
	"context"
	"strings"
)

// Outline is what one small query tells of a change's history. It is far cheaper than the events themselves.
type Outline struct {
	// IDs are those of the events, in no order.
	IDs []string
	// Forked says that two events of one subject have the same Seq.
	Forked bool
	// started has the start times, by the package's id in lower case.
	started map[string]string
}

// StartTime returns when a package left the state planned, in [TimeFormat], or "" if it has not.
func (o Outline) StartTime(pkg string) string { return o.started[strings.ToLower(pkg)] }

// Outline reads the outline of the history of the change and its packages.
func (s *Store) Outline(ctx context.Context, change Change) (Outline, error) {
	rows, err := s.queries.EventOutlines(ctx, change.Key)
	type position struct {
		subject string
		seq     int64
	}
	taken := make(map[position]bool, len(rows))
	outline := Outline{IDs: make([]string, 0, len(rows)), started: map[string]string{}}
	for _, row := range rows {
		outline.IDs = append(outline.IDs, row.ID)
		subject := strings.ToLower(row.Package)
		outline.Forked = outline.Forked || taken[position{subject, row.Seq}]
		taken[position{subject, row.Seq}] = true
		first, found := outline.started[subject]
		if subject != "" && State(row.State) != StatePlanned && (!found || row.At < first) {
			outline.started[subject] = row.At
		}
	}
	return outline, s.explain(err)
}
