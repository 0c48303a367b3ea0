package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
	"dotclaude/store/db"
)

// Begin records a new change as a draft. home is the linked worktree that holds its files, if one does.
func (s *Store) Begin(ctx context.Context, id, home string, spec Spec) (Change, []Event, error) {
	event := Event{ID: newEventID(), Move: "specify", State: Draft, Detail: Detail{Name: id, Spec: &spec}}
	change := Change{Origin: event.ID, ID: id, Size: spec.Size, Verify: spec.Verify, Journal: JournalName(id, event.ID), Folder: id, Home: home}
	events, err := s.move(ctx, func(t *tx) error {
		taken, err := t.ChangesByID(ctx, id)
		if err != nil {
			return err
		}
		if len(taken) > 0 {
			other := changeFrom(taken[0])
			return Refuse(Refusal{Code: "duplicate-change", Message: fmt.Sprintf("the change %s exists and is %s", other.ID, other.State), Fix: other.Next()})
		}
		change.Key, err = t.ChangeInsert(ctx, db.ChangeInsertParams{Origin: change.Origin, ID: id, Journal: change.Journal, Folder: id, Home: home})
		if err != nil {
			return err
		}
		if err := t.setSpec(ctx, change.Key, spec); err != nil {
			return err
		}
		return t.moveChange(ctx, &change, event)
	})
	return change, events, err
}

// Accept accepts a change that has no open package and at least one done.
func (s *Store) Accept(ctx context.Context, change Change, found ...Refusal) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		if err := t.gateChange(ctx, &change, "accept"); err != nil {
			return err
		}
		reasons, err := t.unfinished(ctx, change)
		if err := errors.Join(err, Refuse(append(reasons, found...)...)); err != nil {
			return err
		}
		return t.moveChange(ctx, &change, Event{Move: "accept", State: Accepted})
	})
}

// Archive records that an accepted change goes to folder, below changes/. living holds what specs/
// has under the change's numbers.
func (s *Store) Archive(ctx context.Context, change Change, folder string, living Living, found ...Refusal) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		if err := t.gateChange(ctx, &change, "archive"); err != nil {
			return err
		}
		reasons, err := t.unfinished(ctx, change)
		if err != nil {
			return err
		}
		clashes, err := t.livingFaults(ctx, change, living, true)
		if err != nil {
			return err
		}
		stale, err := t.staleBases(ctx, change, true)
		if err != nil {
			return err
		}
		duplicates, err := t.refusalsFor(ctx, change, clashes, living)
		if err := errors.Join(err, Refuse(slices.Concat(reasons, duplicates, stale, found)...)); err != nil {
			return err
		}
		if err := t.ChangeSetPlace(ctx, db.ChangeSetPlaceParams{Key: change.Key, ID: change.ID, Folder: folder, Home: change.Home}); err != nil {
			return err
		}
		return t.moveChange(ctx, &change, Event{Move: "archive", State: Archived, Detail: Detail{Folder: folder}})
	})
}

// DropChange cancels a change and its open packages.
func (s *Store) DropChange(ctx context.Context, change Change, reason string) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		if err := t.gateChange(ctx, &change, "drop"); err != nil {
			return err
		}
		packages, err := packagesOf(ctx, t.Queries, change)
		if err != nil {
			return err
		}
		slices.SortFunc(packages, func(a, b Package) int { return natural.Compare(a.ID, b.ID) })
		event := Event{Move: "drop", State: Canceled, Note: reason}
		for _, pkg := range packages {
			if pkg.Open() {
				if _, err := t.movePackage(ctx, &pkg, event); err != nil {
					return err
				}
			}
		}
		return t.moveChange(ctx, &change, event)
	})
}

// gateChange is what all moves of a change share. It brings the change up to date.
func (t *tx) gateChange(ctx context.Context, change *Change, move string) error {
	row, err := t.ChangeByKey(ctx, change.Key)
	if err != nil {
		return err
	}
	seen := change.Seq
	*change = changeFrom(row)
	wrong, err := t.ChangeStateRefusals(ctx, db.ChangeStateRefusalsParams{Change: change.Key, Move: move})
	switch {
	case err != nil:
		return err
	case len(wrong) > 0:
		return Refuse(Refusal{Code: wrong[0].Code, Message: wrong[0].Message, Fix: change.Next()})
	case seen != change.Seq:
		return movedMeanwhile(change.ID, change.State, move, cli+move+" "+change.ID)
	}
	return nil
}

func (t *tx) unfinished(ctx context.Context, change Change) ([]Refusal, error) {
	rows, err := t.AcceptRefusals(ctx, change.Key)
	return lists.Map(rows, func(row db.AcceptRefusalsRow) Refusal {
		fix := Package{Change: change, ID: row.Package, State: row.State}.Next()
		if row.Package == "" {
			fix = cli + "drop " + change.ID + ` --reason "<why>"`
		}
		return Refusal{Code: row.Code, Message: row.Message, Fix: fix}
	}), err
}
