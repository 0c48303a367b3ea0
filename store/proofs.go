package store

import (
	"context"
	"slices"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// PackageProof is the proof behind a package that is verified, approved or done, or that may be merged again.
type PackageProof struct {
	// Package is the package's id, and State its state.
	Package string `json:"package"`
	State   State  `json:"state"`
	// SHA is the verified commit, and At the time of the verify.
	SHA string `json:"sha"`
	At  string `json:"at"`
	// Proof names each requirement as the change does now, also after a renumber or a clean rebase.
	Proof
}

// Proofs returns the proofs behind the states of one change's packages, in the order in which they were verified.
// events are all of the change's, as [Store.Events] returns them.
func Proofs(events []Event) []PackageProof {
	if !slices.ContainsFunc(events, hasProof) {
		return nil
	}
	subjects := subjectHistories(events)
	var renamings []renaming
	for _, event := range lists.Filter(subjects[""].events, Event.restates) {
		renamings = append(renamings, renamingOf(event, subjects[""]))
	}
	var proofs []PackageProof
	for _, event := range lists.Filter(interleave(subjects), hasProof) {
		history := subjects[subjectOf(event)]
		if history.verify().ID != event.ID {
			continue
		}
		proof := *event.Proof
		for _, renamed := range renamings {
			proof = renamed.proof(proof)
		}
		proofs = append(proofs, PackageProof{
			Package: event.Package, State: State(history.last().State), SHA: event.SHA, At: event.At, Proof: proof,
		})
	}
	return proofs
}

func hasProof(event Event) bool { return event.Proof != nil }

// verify returns the verify behind a package's verified, approved or done state, or behind a merge that may be tried
// again. Otherwise it returns no event.
func (h subjectHistory) verify() Event {
	if last := h.last(); !last.In(StateVerified, StateApproved, StateDone) && !last.KeepsApproval() {
		return Event{}
	}
	event, _ := lists.FindLast(h.lineage, func(e Event) bool { return e.Is(MoveVerify) })
	return event
}

// proof returns the proof with the restated requirements under their new numbers and digests.
func (r renaming) proof(proof Proof) Proof {
	ids := map[string]string{}
	proof.Bindings = lists.Map(proof.Bindings, func(binding Binding) Binding {
		if next, found := r.requirements[wording{id: binding.Requirement, digest: binding.Digest}]; found {
			ids[binding.Requirement] = next.ID()
			binding.Requirement = next.ID()
			binding.Digest = next.Digest
		}
		return binding
	})
	proof.Doubts = slices.Clone(proof.Doubts)
	for i, doubt := range proof.Doubts {
		proof.Doubts[i].Requirements = slices.Clone(doubt.Requirements)
		for j, id := range doubt.Requirements {
			if next, found := ids[id]; found {
				proof.Doubts[i].Requirements[j] = next
			}
		}
	}
	return proof
}

// Pending returns the bindings of the done packages whose changes are not archived yet, oldest first. Those tests
// guard their requirements, although the living proofs lack them. A later binding may replace an earlier one's test.
func (s *Store) Pending(ctx context.Context) ([]Binding, error) {
	if s.schema < proofsSchema {
		return nil, nil
	}
	rows, err := s.queries.ProofsPending(ctx, encodeList(s.options.Reverted()))
	return lists.Map(rows, bindingFrom), s.explain(err)
}

// Bindings returns what the done packages of any change have bound to one wording of a requirement, oldest first.
func (s *Store) Bindings(ctx context.Context, requirement Requirement) ([]Binding, error) {
	if s.schema < proofsSchema {
		return nil, nil
	}
	params := db.ProofsOfWordingParams{
		Requirement: requirement.ID(), Digest: requirement.Digest, Reverted: encodeList(s.options.Reverted()),
	}
	rows, err := s.queries.ProofsOfWording(ctx, params)
	return lists.Map(rows, bindingFrom), s.explain(err)
}

// DeliveredAt returns the [Package.Ref] of each package that was done before until, and whose verified commit is one
// of the commits.
func (s *Store) DeliveredAt(ctx context.Context, commits []string, until time.Time) ([]string, error) {
	params := db.DeliveredAtParams{Commits: encodeList(commits), Until: timeColumn(until)}
	refs, err := s.queries.DeliveredAt(ctx, params)
	return refs, s.explain(err)
}

func bindingFrom(row db.Proof) Binding {
	return Binding{
		Requirement: row.Requirement, Digest: row.Digest, Test: row.Test, Before: Before(row.Evidence),
		Replaces: decode[[]string](row.Replaces), Kept: row.Kept != 0,
	}
}

// projectProofs writes the change's rows of the table proofs anew. events are all of the change's.
func (t *tx) projectProofs(ctx context.Context, change int64, events []Event) error {
	if t.schema < proofsSchema || !slices.ContainsFunc(events, hasProof) {
		return nil
	}
	if err := t.ProofsDelete(ctx, change); err != nil {
		return err
	}
	for _, proof := range Proofs(events) {
		for _, binding := range proof.Bindings {
			row := db.ProofInsertParams{
				Change: change, Package: proof.Package, Sha: proof.SHA, At: proof.At,
				Requirement: binding.Requirement, Digest: binding.Digest, Test: binding.Test,
				Evidence: string(binding.Before), Replaces: encodeList(binding.Replaces),
				Kept: boolColumn(binding.Kept),
			}
			if err := t.ProofInsert(ctx, row); err != nil {
				return err
			}
		}
	}
	return nil
}

// reprojectProofs is projectProofs for a move, which has not read all of the change's events.
func (t *tx) reprojectProofs(ctx context.Context, change int64) error {
	rows, err := t.EventsOfChange(ctx, change)
	if err != nil {
		return err
	}
	return t.projectProofs(ctx, change, lists.Map(rows, eventFrom))
}

// Unshown returns what the gate of Accept has against a change whose packages are finished: the requirements that each
// done package left to another, which was then dropped or verified at the same time.
func (s *Store) Unshown(ctx context.Context, change Change) (reasons []Refusal, err error) {
	err = s.ask(ctx, func(t *tx) error {
		reasons, err = t.unshown(ctx, change)
		return err
	})
	return reasons, err
}

func (t *tx) unshown(ctx context.Context, change Change) ([]Refusal, error) {
	if t.schema < proofsSchema {
		return nil, nil
	}
	ids, err := t.UnshownRequirements(ctx, change.Key)
	return lists.Map(ids, func(id string) Refusal {
		if id == "" {
			return CodeNotShown.Refusal("no done package of "+change.ID+" has a test that failed without its work",
				"add a brief for the rest of the fix and its test, then run: "+change.Revise())
		}
		return CodeNotShown.Refusal("no done package showed "+id+" with a test that failed without its work",
			"add a brief for the rest of "+id+" and its test, or take it out of the change, then run: "+change.Revise())
	}), err
}
