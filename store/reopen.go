package store

import (
	"context"
	"path"
)

// Reopening is what [Store.Reopen] and [Store.Unarchive] record.
type Reopening struct {
	// ID, if set, is that of the package's event. See [NewEventID].
	ID string
	// Reason says why the work is not finished after all. It is recorded as the note.
	Reason string
	// Start is the commit at which the new work begins, and Mark is as in [Claim].
	Start, Mark string
	// Displaced says where the requirements stood that leave the living specs with an archived change.
	Displaced []Displaced
}

// Reopen takes a done package back to doing, and its change back to implementing if that was accepted.
// The package then delivers nothing, unblocks nothing, and holds its paths again.
func (s *Store) Reopen(ctx context.Context, pkg Package, reopening Reopening) ([]Event, error) {
	shared := s.sharedPaths(pkg.Change, pkg.ownsPaths())
	return s.move(ctx, func(t *tx) error { return t.reopenPackage(ctx, pkg, reopening, shared) })
}

// Unarchive takes an archived change back to accepted, and to the folder of its name. If pkg has an ID, that package
// of the change is reopened with it, as by [Store.Reopen].
func (s *Store) Unarchive(
	ctx context.Context, change Change, pkg Package, reopening Reopening, found ...Refusal,
) ([]Event, error) {
	shared := s.sharedPaths(change, pkg.ownsPaths())
	return s.move(ctx, func(t *tx) error {
		if err := t.gateChange(ctx, &change, MoveReopen); err != nil {
			return err
		}
		named, err := t.named(ctx, change.ID)
		if err != nil {
			return err
		}
		if len(named) > 1 {
			fix := cli + "rename " + path.Base(change.Folder) + " <new id>"
			found = append(found, CodeDuplicateChange.Refusal("another change is named "+change.ID+" too", fix))
		}
		if err := Refuse(found...); err != nil {
			return err
		}
		change.Folder = change.ID
		if err := t.setPlace(ctx, change); err != nil {
			return err
		}
		event := newEvent(MoveReopen, StateAccepted)
		event.Note = reopening.Reason
		event.Displaced = reopening.Displaced
		if err := t.moveChange(ctx, &change, event); err != nil || pkg.ID == "" {
			return err
		}
		return t.reopenPackage(ctx, pkg, reopening, shared)
	})
}

func (t *tx) reopenPackage(ctx context.Context, pkg Package, reopening Reopening, shared sharedPaths) error {
	event := newEvent(MoveReopen, StateDoing)
	event.ID = reopening.ID
	event.Note = reopening.Reason
	event.Start = reopening.Start
	event.Mark = reopening.Mark
	moving, err := t.gatePackage(ctx, pkg, event, nil, func(moving packageMove) ([]Refusal, error) {
		return t.busyPaths(ctx, moving.Package, shared)
	})
	if err != nil {
		return err
	}
	if moving.Change.In(StateAccepted) {
		if err := t.moveChange(ctx, &moving.Change, newEvent(MoveImplement, StateImplementing)); err != nil {
			return err
		}
	}
	_, err = t.finishMove(ctx, moving, event)
	return err
}
