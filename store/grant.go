package store

import (
	"context"
)

// Grant is [Store.Revise] for a revision that adds paths to what one package owns. If that package is in flight, it
// holds them at once, so a path that another holds is refused with [CodeOwnsBusy].
func (s *Store) Grant(ctx context.Context, seen Package, paths []string, revision Revision) ([]Event, error) {
	shared := s.sharedPaths(seen.Change, true)
	return s.move(ctx, func(t *tx) error {
		pkg, err := t.reread(ctx, seen)
		if err != nil {
			return err
		}
		if pkg.In(StateDoing, StateVerified, StateApproved) {
			wanted := pkg
			wanted.Owns = paths
			busy, err := t.busyPaths(ctx, wanted, shared)
			if err != nil {
				return err
			}
			if err := Refuse(busy...); err != nil {
				return err
			}
		}
		if pkg.Digest != seen.Digest || !pkg.Open() {
			return packageMoved(pkg, MovePlan)
		}
		return t.revise(ctx, seen.Change, revision, shared)
	})
}
