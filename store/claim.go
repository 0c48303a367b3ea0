package store

import (
	"context"
	"slices"
	"time"

	"dotclaude/store/db"
)

// Claim is the start of work on a package.
type Claim struct {
	// ID, if set, is that of the claim's event. See [NewEventID].
	ID string
	// Decision is empty or a [Decision].
	Note, Decision string
	// Start is the commit at which the work begins. Empty keeps an earlier claim's.
	Start string
	// Mark goes with Start. See [Detail.Mark].
	Mark string
	// Terms are recorded if no earlier claim of the package has any.
	Terms *Terms
	// Revision, if set, must pass the gate of the package's change first.
	Revision *Revision
	// Reserve, if set, runs in the claim's transaction once the gate has passed, to save the run of the agent that
	// will do the work. Its error undoes the claim.
	Reserve func(*AgentTx) error
	// Also, if set, runs in the claim's transaction once the gate has passed. Its error undoes the claim.
	//
	// Deprecated: The queries that it is handed change from release to release. Use Reserve.
	Also func(q *db.Queries, now time.Time) error
}

// Implement claims a package. Of several callers at once, one succeeds.
func (s *Store) Implement(ctx context.Context, pkg Package, claim Claim, found ...Refusal) ([]Event, error) {
	if err := checkDecision(claim.Decision); err != nil {
		return nil, err
	}
	shared := s.sharedPaths(pkg.Change, pkg.ownsPaths() || claim.Revision != nil)
	return s.move(ctx, func(t *tx) error {
		explained := claim.Note != ""
		if claim.Revision != nil {
			if err := t.revise(ctx, pkg.Change, *claim.Revision, shared); err != nil {
				return err
			}
			// The package's own revision is no move by someone else, and says why the work starts again.
			if slices.ContainsFunc(t.events, func(e Event) bool { return e.Package == pkg.ID && e.Seq == pkg.Seq+1 }) {
				pkg.Seq++
				explained = true
			}
		}
		event := newEvent(MoveImplement, StateDoing)
		event.ID = claim.ID
		event.Note = claim.Note
		event.Decision = claim.Decision
		event.Start = claim.Start
		event.Mark = claim.Mark
		moving, err := t.gatePackage(ctx, pkg, event, found, func(moving packageMove) ([]Refusal, error) {
			return t.claimRefusals(ctx, moving, claim.Decision, explained, shared)
		})
		if err != nil {
			return err
		}
		event.Spawn = claim.Reserve != nil
		if !slices.ContainsFunc(moving.history.lineage, func(e Event) bool { return e.Terms != nil }) {
			event.Terms = claim.Terms
		}
		if moving.Change.In(StatePlanned) {
			if err := t.moveChange(ctx, &moving.Change, newEvent(MoveImplement, StateImplementing)); err != nil {
				return err
			}
		}
		if _, err := t.finishMove(ctx, moving, event); err != nil {
			return err
		}
		if claim.Reserve != nil {
			if err := claim.Reserve(&AgentTx{t}); err != nil {
				return err
			}
		}
		if claim.Also != nil {
			return claim.Also(t.Queries, t.now)
		}
		return nil
	})
}

func (t *tx) claimRefusals(
	ctx context.Context, pkg packageMove, decision string, explained bool, shared sharedPaths,
) ([]Refusal, error) {
	rows, err := t.ImplementRefusals(ctx, db.ImplementRefusalsParams{
		Package: pkg.Key, Failed: pkg.history.cause().Failed(), Decision: decision, Explained: explained,
	})
	if err != nil {
		return nil, err
	}
	var reasons []Refusal
	for _, row := range rows {
		reasons = append(reasons, Code(row.Code).Refusal(row.Message, row.Fix))
	}
	obstacles, err := t.obstacles(ctx, pkg.Change, []Package{pkg.Package}, shared)
	return append(reasons, obstacles[pkg.ID]...), err
}
