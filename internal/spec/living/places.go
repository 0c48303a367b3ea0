package living

import (
	"context"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

// Places notes where the requirements stand that the change added, in the order of the living specs. It reads the
// files, so it comes before the withdrawal is saved.
func (u *Withdrawal) Places() ([]store.Displaced, error) {
	var places []store.Displaced
	var unedited Delivery
	for _, now := range u.living.Requirements {
		added := func(r store.Requirement) bool {
			return r.Base == "" && r.Number == now.Number && r.Digest == now.Digest
		}
		if !slices.ContainsFunc(u.delivered, added) {
			continue
		}
		spec, err := unedited.open(u.root, now.Capability)
		if err != nil {
			return nil, err
		}
		at := spec.PositionOf(now.Number)
		places = append(places, store.Displaced{
			Number: now.Number, Capability: now.Capability, Digest: now.Digest,
			Follows: at.Follows, Headings: at.Headings,
		})
	}
	return places, nil
}

// FormerPlaces returns where the change's requirements stood before its last reopen, if it has had one.
func FormerPlaces(ctx context.Context, s *store.Store, change store.Change) ([]store.Displaced, error) {
	events, err := s.Events(ctx, change)
	return lastMove(events, store.MoveReopen).Displaced, err
}

// placeOf returns the index of a requirement's former place in the capability, or -1. Its text finds it after a
// renumber.
func placeOf(places []store.Displaced, r store.Requirement, capability string) int {
	return slices.IndexFunc(places, func(d store.Displaced) bool {
		return d.Capability == capability && (d.Number == r.Number || d.Digest == r.Digest)
	})
}

// returning is a requirement that goes back to a former place.
type returning struct {
	spec   *specfile.Edit
	number int64
	block  string
	// place is an index into the former places.
	place int
}

// putInPlaces inserts from the top down, since each place is told by the requirement above it.
func putInPlaces(all []returning, places []store.Displaced) {
	slices.SortStableFunc(all, func(a, b returning) int { return a.place - b.place })
	for _, r := range all {
		place := places[r.place]
		at := specfile.Position{Follows: place.Follows, Headings: place.Headings}
		r.spec.Insert(place.Capability, r.number, r.block, at)
	}
}
