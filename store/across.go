package store

import (
	"context"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// The reads that look across all changes.

// HighestRequirement returns the highest number that a change or a living spec has, as far as the store knows, or 0.
func (s *Store) HighestRequirement(ctx context.Context) (int64, error) {
	highest, err := s.queries.RequirementHighest(ctx)
	return highest, s.explain(err)
}

// ChangesWith returns the changes that add, amend or remove the requirement with the number.
func (s *Store) ChangesWith(ctx context.Context, number int64) ([]Change, error) {
	rows, err := s.queries.RequirementUses(ctx, number)
	return lists.Map(rows, changeFrom), s.explain(err)
}

// NumberClash is a requirement number that two changes add. Change and Other are their [Change.Key].
type NumberClash struct{ Number, Change, Other int64 }

// NumberClashes returns each clash once from either side. A canceled or reverted change clashes with nothing.
func (s *Store) NumberClashes(ctx context.Context) ([]NumberClash, error) {
	rows, err := s.queries.NumberClashes(ctx, encodeList(s.options.Reverted()))
	return lists.Map(rows, func(row db.NumberClashesRow) NumberClash { return NumberClash(row) }), s.explain(err)
}

// Delivery is a requirement that an archived change wrote into the living specs, or took out of them.
type Delivery struct {
	Requirement
	// Change is the key of that change, and ChangeID its name.
	Change   int64
	ChangeID string
}

// Deliveries returns what all archived changes delivered to the living specs, in the order in which they were archived.
func (s *Store) Deliveries(ctx context.Context) ([]Delivery, error) {
	types, err := s.Types(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.queries.RequirementsArchived(ctx)
	all := lists.Map(rows, func(r db.RequirementsArchivedRow) Delivery {
		return Delivery{Change: r.Change, ChangeID: r.ChangeID, Requirement: Requirement{
			Number: r.Number, Capability: r.Capability, Name: r.Name, Digest: r.Digest,
			Base: r.Base, Removes: r.Action == "remove", Text: r.Body, File: r.File, Line: int(r.Line),
		}}
	})
	return lists.Filter(all, func(d Delivery) bool { return types[d.Change].Archives(d.Requirement) }), s.explain(err)
}

// Unproven is a state that no gate stands for.
type Unproven struct {
	// Origin identifies the change. Package is empty if the state is the change's own.
	Origin, Package string
	State           State
	// Event is the id of the event that gave the state.
	Event string
}

// Unproven returns the states whose history skipped a gate, and the open packages of accepted and archived changes.
func (s *Store) Unproven(ctx context.Context) ([]Unproven, error) {
	rows, err := s.queries.EventsUnproven(ctx)
	return lists.Map(rows, func(row db.EventsUnprovenRow) Unproven {
		return Unproven{Origin: row.Origin, Package: row.Package, State: State(row.State), Event: row.ID}
	}), s.explain(err)
}
