package store

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
	"dotclaude/store/db"
)

// Begin records a new change as a draft. home is the linked worktree that has its files, if one does.
func (s *Store) Begin(ctx context.Context, id, home string, spec Spec) (Change, []Event, error) {
	return s.BeginAs(ctx, NewEventID(), id, home, spec)
}

// BeginAs is [Store.Begin] for a change whose [Change.Origin] was chosen beforehand, with [NewEventID].
func (s *Store) BeginAs(ctx context.Context, origin, id, home string, spec Spec) (Change, []Event, error) {
	if err := checkID("origin", origin); err != nil {
		return Change{}, nil, err
	}
	if err := checkID("name", id); err != nil {
		return Change{}, nil, err
	}
	if err := checkType(spec.Type); err != nil {
		return Change{}, nil, err
	}
	spec = spec.inChange(id)
	event := newEvent(MoveSpecify, StateDraft)
	event.ID = origin
	event.Detail = Detail{Name: id, Spec: &spec}
	change := Change{
		Origin: event.ID, ID: id, Size: spec.Size, Verify: spec.Verify,
		Journal: JournalName(id, event.ID), Folder: id, Home: home,
	}
	events, err := s.move(ctx, func(t *tx) error {
		taken, err := changesByID(ctx, t.Queries, id)
		if err != nil {
			return err
		}
		if len(taken) > 0 {
			other := changeFrom(taken[0])
			message := fmt.Sprintf("the change %s exists and is %s", other.ID, other.State)
			return Refuse(other.awaited(CodeDuplicateChange, message))
		}
		change.Key, err = t.insertChange(ctx, change)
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

func (t *tx) insertChange(ctx context.Context, c Change) (key int64, err error) {
	return t.ChangeInsert(ctx, db.ChangeInsertParams{
		Origin: c.Origin, ID: c.ID, Journal: c.Journal, Folder: c.Folder, Home: c.Home,
	})
}

// setPlace writes the change's name, folder and home.
func (t *tx) setPlace(ctx context.Context, c Change) error {
	return t.ChangeSetPlace(ctx, db.ChangeSetPlaceParams{Key: c.Key, ID: c.ID, Folder: c.Folder, Home: c.Home})
}

// Accept accepts a change that has no open package and at least one done.
func (s *Store) Accept(ctx context.Context, change Change, found ...Refusal) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		if err := t.correctBriefs(ctx, change); err != nil {
			return err
		}
		if err := t.gateChange(ctx, &change, MoveAccept); err != nil {
			return err
		}
		reasons, err := t.unfinished(ctx, change)
		if err != nil {
			return err
		}
		if len(reasons) == 0 {
			reasons, err = t.unshown(ctx, change)
			if err != nil {
				return err
			}
		}
		if err := Refuse(append(reasons, found...)...); err != nil {
			return err
		}
		return t.moveChange(ctx, &change, newEvent(MoveAccept, StateAccepted))
	})
}

// Archive records that an accepted change goes to folder, below changes/. living is what specs/
// has under the change's numbers.
func (s *Store) Archive(
	ctx context.Context, change Change, folder string, living Living, found ...Refusal,
) ([]Event, error) {
	if err := checkFolder(folder); err != nil {
		return nil, err
	}
	return s.move(ctx, func(t *tx) error {
		if err := t.correctBriefs(ctx, change); err != nil {
			return err
		}
		if err := t.gateChange(ctx, &change, MoveArchive); err != nil {
			return err
		}
		reasons, err := t.archiveRefusals(ctx, change, living)
		if err != nil {
			return err
		}
		if err := Refuse(append(reasons, found...)...); err != nil {
			return err
		}
		change.Folder = folder
		if err := t.setPlace(ctx, change); err != nil {
			return err
		}
		event := newEvent(MoveArchive, StateArchived)
		event.Folder = folder
		event.Displaced = living.Displaced
		return t.moveChange(ctx, &change, event)
	})
}

func (t *tx) archiveRefusals(ctx context.Context, change Change, living Living) ([]Refusal, error) {
	open, err := t.unfinished(ctx, change)
	if err != nil {
		return nil, err
	}
	if err := t.setLiving(ctx, change, living); err != nil {
		return nil, err
	}
	clashes, err := t.livingClashes(ctx, change, true)
	if err != nil {
		return nil, err
	}
	duplicates, err := t.refusalsFor(ctx, change, clashes, living)
	if err != nil {
		return nil, err
	}
	stale, err := t.StaleBases(ctx, change.Key)
	if err != nil {
		return nil, err
	}
	stale = lists.Filter(stale, func(row db.StaleBasesRow) bool { return row.Delivered })
	return slices.Concat(open, duplicates, staleBaseRefusals(change, stale)), nil
}

// DropChange cancels a change and its open packages.
func (s *Store) DropChange(ctx context.Context, change Change, reason string) ([]Event, error) {
	return s.move(ctx, func(t *tx) error {
		if err := t.gateChange(ctx, &change, MoveDrop); err != nil {
			return err
		}
		packages, err := packagesOf(ctx, t.Queries, change)
		if err != nil {
			return err
		}
		slices.SortFunc(packages, func(a, b Package) int { return natural.Compare(a.ID, b.ID) })
		event := newEvent(MoveDrop, StateCanceled)
		event.Note = reason
		for _, pkg := range lists.Filter(packages, Package.Open) {
			if err := t.movePackage(ctx, pkg, event); err != nil {
				return err
			}
		}
		return t.moveChange(ctx, &change, event)
	})
}

// gateChange is what all moves of a change share. It brings the change up to date.
func (t *tx) gateChange(ctx context.Context, change *Change, move Move) error {
	row, err := t.ChangeByKey(ctx, change.Key)
	if err != nil {
		return err
	}
	seen := change.Seq
	*change = changeFrom(row)
	wrong, err := t.ChangeStateRefusals(ctx, db.ChangeStateRefusalsParams{Change: change.Key, Move: string(move)})
	switch {
	case err != nil:
		return err
	case len(wrong) > 0:
		return Refuse(change.awaited(Code(wrong[0].Code), wrong[0].Message))
	case seen != change.Seq:
		return CodeMovedMeanwhile.Refuse(movedMeanwhile(change.ID, change.State, move), cli+string(move)+" "+change.ID)
	}
	return checkWording(ctx, t.Queries, *change)
}

func movedMeanwhile(subject, state string, move Move) string {
	return fmt.Sprintf("%s moved while `%s` ran, and is now %s", subject, move, state)
}

func (t *tx) unfinished(ctx context.Context, change Change) ([]Refusal, error) {
	rows, err := t.AcceptRefusals(ctx, change.Key)
	return lists.Map(rows, func(row db.AcceptRefusalsRow) Refusal {
		if row.Package == "" {
			return Code(row.Code).Refusal(row.Message, cli+"drop "+change.ID+` --reason "<why>"`)
		}
		return Package{Change: change, ID: row.Package, State: row.State}.awaited(Code(row.Code), row.Message)
	}), err
}
