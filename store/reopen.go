package store

import "context"

// Reopening takes a done package back to work.
type Reopening struct {
	Reason string
	// Start is the commit at which the new work begins, and Mark is as in [Claim].
	Start, Mark string
}

// Reopen takes a done package back to doing, and its change back to implementing if that was accepted.
// The package then delivers nothing, unblocks nothing, and holds its paths again.
func (s *Store) Reopen(ctx context.Context, pkg Package, reopening Reopening) ([]Event, error) {
	event := newEvent(MoveReopen, StateDoing)
	event.Note = reopening.Reason
	event.Start = reopening.Start
	event.Mark = reopening.Mark
	shared := s.sharedPaths(pkg.Change, pkg.ownsPaths())
	return s.move(ctx, func(t *tx) error {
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
	})
}

// busyPaths is a package's obstacles without its deps, which may have been reopened first.
func (t *tx) busyPaths(ctx context.Context, pkg Package, shared sharedPaths) ([]Refusal, error) {
	pkg.Deps = nil
	obstacles, err := t.obstacles(ctx, pkg.Change, []Package{pkg}, shared)
	return obstacles[pkg.ID], err
}
