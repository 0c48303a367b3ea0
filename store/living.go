package store

import (
	"context"
	"fmt"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// Living is what specs/ has.
type Living struct {
	// Requirements must include all that share a number with the change.
	Requirements []Requirement
	// Highest is the highest number in use there.
	Highest int64
	// Displaced is what an archive is about to overwrite. It is recorded with the archive.
	Displaced []Displaced
}

// StaleBases returns what the gate of Archive would have against the change's amendments once they are
// delivered. living is what specs/ has under the change's numbers. It records nothing.
func (s *Store) StaleBases(ctx context.Context, change Change, living Living) ([]Refusal, error) {
	var rows []db.StaleBasesRow
	err := s.rehearse(ctx, func(t *tx) (err error) {
		if err := t.setLiving(ctx, change, living); err != nil {
			return err
		}
		rows, err = t.StaleBases(ctx, change.Key)
		return err
	})
	return staleBaseRefusals(change, rows), err
}

func staleBaseRefusals(change Change, rows []db.StaleBasesRow) []Refusal {
	var reasons []Refusal
	for _, row := range rows {
		cause := fmt.Sprintf("REQ-%d has changed in the living specs since %s amended it", row.Number, change.ID)
		if !row.Lives {
			cause = fmt.Sprintf("REQ-%d has left the living specs since %s amended it", row.Number, change.ID)
		}
		reasons = append(reasons, CodeStaleBase.At(row.File, int(row.Line), cause, cli+"amend "+change.ID+" --rebase"))
	}
	return reasons
}

// setLiving replaces what the store has of the living specs under the change's numbers.
func (t *tx) setLiving(ctx context.Context, change Change, living Living) error {
	if err := t.LivingDeleteOfChange(ctx, change.Key); err != nil {
		return err
	}
	return t.addLiving(ctx, living.Requirements)
}

// livingClashes finds the change's new numbers that the living specs have already. It needs the rows of setLiving.
func (t *tx) livingClashes(ctx context.Context, change Change, archiving bool) ([]fault, error) {
	rows, err := t.LivingRefusals(ctx, db.LivingRefusalsParams{Change: change.Key, Archiving: archiving})
	return lists.Map(rows, func(row db.LivingRefusalsRow) fault { return fault(row) }), err
}
