package store

import (
	"context"
	"errors"
	"fmt"
)

// StaleBases returns what the gate of Archive would hold against the change's amendments once they are
// delivered. living holds what specs/ has under the change's numbers. It records nothing.
func (s *Store) StaleBases(ctx context.Context, change Change, living Living) ([]Refusal, error) {
	var reasons []Refusal
	undo := errors.New("undo")
	_, err := s.move(ctx, func(t *tx) (err error) {
		if _, err = t.livingFaults(ctx, change, living, true); err != nil {
			return err
		}
		if reasons, err = t.staleBases(ctx, change, false); err != nil {
			return err
		}
		return undo
	})
	if errors.Is(err, undo) {
		err = nil
	}
	return reasons, err
}

// staleBases needs the rows that livingFaults writes.
func (t *tx) staleBases(ctx context.Context, change Change, onlyDelivered bool) ([]Refusal, error) {
	rows, err := t.StaleBases(ctx, change.Key)
	var reasons []Refusal
	for _, row := range rows {
		if onlyDelivered && !row.Delivered {
			continue
		}
		cause := fmt.Sprintf("REQ-%d has changed in the living specs since %s amended it", row.Number, change.ID)
		if !row.Lives {
			cause = fmt.Sprintf("REQ-%d has left the living specs since %s amended it", row.Number, change.ID)
		}
		reasons = append(reasons, RefusalAt("stale-base", row.File, int(row.Line), cause, cli+"amend "+change.ID+" --rebase"))
	}
	return reasons, err
}
