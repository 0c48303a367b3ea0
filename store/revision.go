package store

import (
	"context"
	"slices"
	"strings"
)

// Revision is a change's files, parsed, on their way through the gate of specify or plan.
type Revision struct {
	// Plan says that the move is plan. That ends the planning of a large change.
	Plan bool
	Spec Spec
	// Place is where the keys of change.md stand.
	Place  Place
	Briefs []Proposal
	// Texts has the prose, by digest.
	Texts  map[string]string
	Living Living
	// Found lists the faults that the caller saw in the files.
	Found []Refusal
	// Home, if set, becomes the change's [Change.Home] when the gate has passed.
	Home *string
	// Passed, if set, runs when the gate has passed and before the commit. Its error undoes the move.
	Passed func() error
}

// Proposal is a brief as its file has it.
type Proposal struct {
	ID    string
	Brief Brief
	Place Place
}

// Place is a file, with the lines of the keys that a refusal can be about.
type Place struct {
	File      string `json:"file"`
	Verify    int    `json:"verify"`
	Deps      int    `json:"deps"`
	Owns      int    `json:"owns"`
	Satisfies int    `json:"satisfies"`
	Type      int    `json:"type,omitempty"`
}

// Plans reports whether the revision takes the change's briefs through the gate too.
func (r Revision) Plans(change Change) bool {
	return r.Plan || r.Spec.Size != Large || !change.In(StateDraft, StateSpecified)
}

// Revise is specify and plan. It stores what passes the gate, and sends the verified and approved
// packages that the revision affects back to doing. If nothing differs, it returns no events.
func (s *Store) Revise(ctx context.Context, change Change, revision Revision) ([]Event, error) {
	shared := s.sharedPaths(change, revision.ownsPaths())
	return s.move(ctx, func(t *tx) error { return t.revise(ctx, change, revision, shared) })
}

// Inspect returns what the gate has against the files, whatever the change's state. It records nothing.
func (s *Store) Inspect(ctx context.Context, change Change, revision Revision) ([]Refusal, error) {
	shared := s.sharedPaths(change, revision.ownsPaths())
	var reasons []Refusal
	err := s.rehearse(ctx, func(t *tx) (err error) {
		_, reasons, err = t.propose(ctx, change, revision, shared)
		return err
	})
	return reasons, err
}

func (t *tx) revise(ctx context.Context, change Change, revision Revision, shared sharedPaths) error {
	move := MoveSpecify
	if revision.Plan {
		move = MovePlan
	}
	if err := t.gateChange(ctx, &change, move); err != nil {
		return err
	}
	revision.Spec = revision.Spec.inChange(change.ID)
	edits, reasons, err := t.propose(ctx, change, revision, shared)
	if err != nil {
		return err
	}
	if err := Refuse(reasons...); err != nil {
		return err
	}
	if revision.Home != nil {
		change.Home = *revision.Home
		if err := t.setPlace(ctx, change); err != nil {
			return err
		}
	}
	if err := t.recordSpec(ctx, &change, revision, edits); err != nil {
		return err
	}
	for _, edit := range edits {
		if err := t.movePackage(ctx, edit.pkg, edit.event()); err != nil {
			return err
		}
	}
	if err := t.keepRevisedTexts(ctx, revision); err != nil {
		return err
	}
	if revision.Passed != nil && !t.options.dryRun {
		return revision.Passed()
	}
	return nil
}

// keepRevisedTexts also keeps what did not change: a store built while a file was edited lacks the text that had
// passed.
func (t *tx) keepRevisedTexts(ctx context.Context, revision Revision) error {
	for _, proposal := range revision.Briefs {
		if err := t.keepTexts(ctx, Event{Detail: Detail{Brief: &proposal.Brief}}, revision.Texts); err != nil {
			return err
		}
	}
	return t.keepTexts(ctx, Event{Detail: Detail{Spec: &revision.Spec}}, revision.Texts)
}

// edit is a brief that is new, differs from the stored one, or is retyped. A new package has no state yet.
type edit struct {
	pkg   Package
	brief Brief
	// retyped says that the change has a new type, by which the work has not been judged.
	retyped bool
}

func (e edit) isNew() bool { return e.pkg.State == "" }

func (e edit) event() Event {
	changed := e.pkg.Differences(e.brief)
	for _, id := range e.brief.Satisfies {
		if old, ok := e.pkg.Covers[id]; ok && old != e.brief.Covers[id] {
			changed = append(changed, id)
		}
	}
	if e.retyped {
		changed = append(changed, "type")
	}
	event := newEvent(MoveRevise, State(e.pkg.State))
	switch {
	case e.isNew():
		event = newEvent(MovePlan, StatePlanned)
	case len(changed) > 0:
		event.Note = revisedKeys + strings.Join(changed, ", ")
		if e.pkg.In(StateVerified, StateApproved) {
			event.State = Doing
		}
	}
	event.Brief = &e.brief
	return event
}

// recordSpec appends the change's own events.
func (t *tx) recordSpec(ctx context.Context, change *Change, revision Revision, edits []edit) error {
	history, err := historyOf(ctx, t.Queries, change.Key, "")
	if err != nil {
		return err
	}
	inForce, err := readSpecInForce(ctx, t.Queries, change.Key, history)
	if err != nil {
		return err
	}
	plans := revision.Plans(*change)
	event := newEvent(MoveRevise, State(change.State))
	switch {
	case change.In(StateDraft):
		event = newEvent(MoveSpecify, StateSpecified)
	case change.In(StateSpecified) && plans:
		event = newEvent(MovePlan, StatePlanned)
	case change.In(StateAccepted) && slices.ContainsFunc(edits, edit.isNew):
		event = newEvent(MoveRevise, StateImplementing)
	case sameJSON(inForce, revision.Spec) && (change.Proven || change.In(StateAccepted)):
		return nil
	}
	event.Spec = &revision.Spec
	if err := t.moveChange(ctx, change, event); err != nil {
		return err
	}
	if change.In(StateSpecified) && plans {
		return t.moveChange(ctx, change, newEvent(MovePlan, StatePlanned))
	}
	return nil
}

// revisedKeys starts the note of a revision that changed what a package is to do.
const revisedKeys = "revised: "
