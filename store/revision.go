package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// Revision is a change's files, parsed, on their way through the gate of specify or plan.
type Revision struct {
	// Plan says that the move is plan. That ends the planning of a large change.
	Plan bool
	Spec Spec
	// Place is where the keys of change.md stand.
	Place  Place
	Briefs []Proposal
	// Texts holds the prose, by digest.
	Texts  map[string]string
	Living Living
	// Found holds the faults that the caller saw in the files.
	Found []Refusal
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
}

// Living is what specs/ holds.
type Living struct {
	// Requirements must include all that share a number with the change.
	Requirements []Requirement
	// Highest is the highest number in use there.
	Highest int64
}

// Plans reports whether the revision takes the change's briefs through the gate too.
func (r Revision) Plans(change Change) bool {
	return r.Plan || r.Spec.Size != Large || (change.State != Draft && change.State != Specified)
}

// Revise is specify and plan. It stores what passes the gate, and sends the verified and approved
// packages that the revision affects back to doing. If nothing differs, it returns no events.
func (s *Store) Revise(ctx context.Context, change Change, revision Revision) ([]Event, error) {
	return s.move(ctx, func(t *tx) error { return t.revise(ctx, change, revision) })
}

// Inspect returns what the gate has against the files, whatever the change's state. It records nothing.
func (s *Store) Inspect(ctx context.Context, change Change, revision Revision) ([]Refusal, error) {
	var reasons []Refusal
	undo := errors.New("undo")
	_, err := s.move(ctx, func(t *tx) (err error) {
		_, reasons, err = t.propose(ctx, change, revision)
		return cmp.Or(err, undo)
	})
	if errors.Is(err, undo) {
		err = nil
	}
	return reasons, err
}

func (t *tx) revise(ctx context.Context, change Change, revision Revision) error {
	move := "specify"
	if revision.Plan {
		move = "plan"
	}
	if err := t.gateChange(ctx, &change, move); err != nil {
		return err
	}
	edits, reasons, err := t.propose(ctx, change, revision)
	if err := errors.Join(err, Refuse(reasons...)); err != nil {
		return err
	}
	if err := t.recordSpec(ctx, &change, revision, edits); err != nil {
		return err
	}
	for _, edit := range edits {
		if _, err := t.movePackage(ctx, &edit.pkg, edit.event()); err != nil {
			return err
		}
	}
	// Also what did not change is kept: a store built while a file was edited lacks the text that had passed.
	passed := lists.Map(revision.Briefs, func(p Proposal) Event { return Event{Detail: Detail{Brief: &p.Brief}} })
	for _, event := range append(passed, Event{Detail: Detail{Spec: &revision.Spec}}) {
		if err := t.keepTexts(ctx, event, revision.Texts); err != nil {
			return err
		}
	}
	if revision.Passed != nil {
		return revision.Passed()
	}
	return nil
}

// edit is a brief that is new or differs from the stored one. A new package has no state yet.
type edit struct {
	pkg   Package
	brief Brief
}

func (e edit) event() Event {
	event := Event{Move: "revise", State: e.pkg.State, Detail: Detail{Brief: &e.brief}}
	changed := e.pkg.Differences(e.brief)
	for _, id := range e.brief.Satisfies {
		if old, ok := e.pkg.Covers[id]; ok && old != e.brief.Covers[id] {
			changed = append(changed, id)
		}
	}
	switch {
	case e.pkg.State == "":
		event.Move, event.State = "plan", Planned
	case len(changed) > 0:
		event.Note = "revised: " + strings.Join(changed, ", ")
		if e.pkg.State == Verified || e.pkg.State == Approved {
			event.State = Doing
		}
	}
	return event
}

// propose writes the revision's rows and asks the gates about them.
func (t *tx) propose(ctx context.Context, change Change, revision Revision) ([]edit, []Refusal, error) {
	if err := t.setSpec(ctx, change.Key, revision.Spec); err != nil {
		return nil, nil, err
	}
	faults, err := t.SpecifyRefusals(ctx, change.Key)
	if err != nil {
		return nil, nil, err
	}
	for i, fault := range faults {
		if fault.File == "" {
			faults[i].File, faults[i].Line = revision.Place.File, cmp.Or(fault.Line, int64(revision.Place.Verify))
		}
	}
	clashes, err := t.livingFaults(ctx, change, revision.Living, false)
	if err != nil {
		return nil, nil, err
	}
	for _, clash := range clashes {
		// An archived change and the spec that it wrote are one clash.
		if !slices.ContainsFunc(faults, func(f fault) bool { return f.Code == clash.Code && f.File == clash.File && f.Line == clash.Line }) {
			faults = append(faults, clash)
		}
	}
	var edits []edit
	if revision.Plans(change) {
		if edits, err = t.proposeBriefs(ctx, change, revision); err != nil {
			return nil, nil, err
		}
		more, err := t.planFaults(ctx, change)
		if err != nil {
			return nil, nil, err
		}
		faults = append(faults, more...)
	}
	change.Size = revision.Spec.Size
	reasons, err := t.refusalsFor(ctx, change, faults, revision.Living)
	return edits, slices.Concat(revision.Found, reasons), err
}

// proposeBriefs writes the briefs of new and open packages. A finished package keeps the one it had.
func (t *tx) proposeBriefs(ctx context.Context, change Change, revision Revision) ([]edit, error) {
	packages, err := packagesOf(ctx, t.Queries, change)
	if err != nil {
		return nil, err
	}
	stored := map[string]Package{}
	for _, pkg := range packages {
		stored[strings.ToLower(pkg.ID)] = pkg
	}
	digests := map[string]string{}
	for _, requirement := range revision.Spec.Requirements {
		digests[requirement.ID()] = requirement.Digest
	}
	var edits []edit
	for _, proposal := range revision.Briefs {
		pkg, exists := stored[strings.ToLower(proposal.ID)]
		if !exists {
			pkg = Package{Change: change, ID: proposal.ID}
		} else if !pkg.Open() {
			continue
		}
		brief := proposal.Brief.Covering(digests)
		if err := t.setBrief(ctx, change.Key, pkg.ID, brief, jsonline.String(proposal.Place), exists); err != nil {
			return nil, err
		}
		if !exists || brief.Digest != pkg.Digest || !maps.Equal(brief.Covers, pkg.Covers) {
			edits = append(edits, edit{pkg, brief})
		}
	}
	return edits, nil
}

// Covering returns the brief with Covers set from the digests of the change's requirements, by id.
func (b Brief) Covering(digests map[string]string) Brief {
	b.Covers = map[string]string{}
	for _, id := range b.Satisfies {
		if digest, ok := digests[id]; ok {
			b.Covers[id] = digest
		}
	}
	return b
}

// recordSpec appends the change's own events.
func (t *tx) recordSpec(ctx context.Context, change *Change, revision Revision, edits []edit) error {
	own, err := t.EventsOfPackage(ctx, db.EventsOfPackageParams{Change: change.Key})
	if err != nil {
		return err
	}
	last := latest(lists.Map(own, eventFrom), func(e Event) bool { return e.Spec != nil })
	event := Event{Move: "revise", State: change.State, Detail: Detail{Spec: &revision.Spec}}
	switch {
	case change.State == Draft:
		event.Move, event.State = "specify", Specified
	case change.State == Specified && revision.Plans(*change):
		event.Move, event.State = "plan", Planned
	case change.State == Accepted && slices.ContainsFunc(edits, func(e edit) bool { return e.pkg.State == "" }):
		event.State = Implementing
	case jsonline.String(last.Spec) == jsonline.String(event.Spec) && (change.Proven || change.State == Accepted):
		return nil
	}
	plans := revision.Plans(*change)
	if err := t.moveChange(ctx, change, event); err != nil || change.State != Specified || !plans {
		return err
	}
	return t.moveChange(ctx, change, Event{Move: "plan", State: Planned})
}

// fault is a row of a gate query about a file. In Edit, {free} stands for the next free requirement id,
// and {clash} for the cure of a number that another change or a living spec has.
type fault = db.SpecifyRefusalsRow

func (t *tx) livingFaults(ctx context.Context, change Change, living Living, archiving bool) ([]fault, error) {
	if err := t.LivingDeleteOfChange(ctx, change.Key); err != nil {
		return nil, err
	}
	if err := t.addLiving(ctx, living.Requirements); err != nil {
		return nil, err
	}
	rows, err := t.LivingRefusals(ctx, db.LivingRefusalsParams{Change: change.Key, Archiving: archiving})
	return lists.Map(rows, func(row db.LivingRefusalsRow) fault { return fault(row) }), err
}

func (t *tx) planFaults(ctx context.Context, change Change) ([]fault, error) {
	plan, planErr := t.PlanRefusals(ctx, change.Key)
	cycles, cyclesErr := t.DependencyCycles(ctx, change.Key)
	overlaps, overlapsErr := t.OwnsOverlaps(ctx, change.Key)
	return slices.Concat(
		lists.Map(plan, func(row db.PlanRefusalsRow) fault { return fault(row) }),
		lists.Map(cycles, func(row db.DependencyCyclesRow) fault {
			return fault{
				Code: "dep-cycle", File: row.File, Line: row.Line,
				Message: fmt.Sprintf("%s depends on %s, which leads back to it in a cycle", row.Package, row.Via),
				Edit:    "take one package of the cycle out of `deps`",
			}
		}),
		lists.Map(overlaps, func(row db.OwnsOverlapsRow) fault {
			return fault{
				Code: "owns-overlap", File: row.File, Line: row.Line,
				Message: fmt.Sprintf("%s and %s both own %s in one wave", row.One, row.Two, row.Path),
				Edit:    "narrow `owns`, or make one depend on the other",
			}
		}),
	), cmp.Or(planErr, cyclesErr, overlapsErr)
}

func (t *tx) refusalsFor(ctx context.Context, change Change, faults []fault, living Living) ([]Refusal, error) {
	if len(faults) == 0 {
		return nil, nil
	}
	highest, err := t.RequirementHighest(ctx)
	free := Requirement{Number: max(highest, living.Highest) + 1}.ID()
	return lists.Map(faults, func(f fault) Refusal {
		if f.Edit == "{clash}" {
			return RefusalAt(f.Code, f.File, int(f.Line), f.Message,
				fmt.Sprintf("%srenumber %s (which gives it %s; to change a living requirement, use `amend`)", cli, change.ID, free))
		}
		edit := strings.ReplaceAll(f.Edit, "{free}", free)
		return RefusalAt(f.Code, f.File, int(f.Line), f.Message, edit+", then run: "+change.Revise())
	}), err
}
