package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// RebaseRequest merges a change's amendments, or only those that it names, with the living specs.
type RebaseRequest struct {
	Change       string
	Requirements []string
}

// Check turns down a request that makes no sense.
func (r RebaseRequest) Check() error {
	if err := (ChangeRequest{Change: r.Change}).Check(); err != nil {
		return err
	}
	_, err := specfile.TypedNumbers(r.Requirements)
	return err
}

// Rebased is what a rebase did to each amendment whose base had moved.
type Rebased struct {
	Edited
	Clean     []string `json:"rebased"`
	Conflicts []string `json:"conflicts"`
	// Next is the line of the next step, after a clean result.
	Next string `json:"-"`
}

// rebase is one rebase in progress.
type rebase struct {
	*move
	// written is what the change's files have, and stored what its gate passed.
	written *specfile.Change
	specs   specfile.Living
	stored  []store.Requirement
	// deliveries is what the archived changes wrote into the living specs.
	deliveries []store.Delivery
	// edits has the edited requirements files by name, and bases the new bases by capability.
	edits map[string]*specfile.Edit
	bases map[string][]specfile.Requirement
	// passed has the clean results of amendments that had passed the gate, by number. texts has their prose.
	passed map[int64]store.Requirement
	texts  map[string]string

	clean, conflicts []string
	reasons          []store.Refusal
}

// Rebase merges amendments with what the living specs say now. A clean result keeps its packages and the change's
// state. A conflict is written into the file, and refused.
func Rebase(ctx context.Context, w *workspace.Workspace, request RebaseRequest) (Rebased, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Rebased{}, err
	}
	numbers, err := specfile.TypedNumbers(request.Requirements)
	if err != nil {
		return Rebased{}, err
	}
	r := &rebase{
		move: m, edits: map[string]*specfile.Edit{}, bases: map[string][]specfile.Requirement{},
		passed: map[int64]store.Requirement{}, texts: map[string]string{}, clean: []string{}, conflicts: []string{},
	}
	err = m.editOpenChange(ctx, func() error { return r.rebaseAll(ctx, numbers) })
	result := Rebased{Edited: m.edited("amend"), Clean: r.clean, Conflicts: r.conflicts}
	result.Refused = refusal.Reasons(err)
	if err != nil || len(r.clean) == 0 {
		return result, err
	}
	if err := m.reread(ctx); err != nil {
		return result, err
	}
	result.Next, err = m.nextLine(ctx)
	return result, err
}

func (r *rebase) rebaseAll(ctx context.Context, numbers []int64) error {
	r.written = r.w.Files(r.change)
	r.specs = r.written.Living()
	if err := living.CheckEditable(r.written, r.specs, r.change.Revise()); err != nil {
		return err
	}
	amendments, err := chosenAmendments(r.written, numbers)
	if err != nil {
		return err
	}
	if !r.change.In(store.StateDraft) {
		r.stored, err = r.w.Store.Requirements(ctx, r.change)
		if err != nil {
			return err
		}
	}
	r.deliveries, err = r.w.Store.Deliveries(ctx)
	if err != nil {
		return err
	}
	// From the end, so that conflict markers hide no block that is yet to be found.
	for _, amendment := range slices.Backward(amendments) {
		if err := r.rebaseOne(ctx, amendment); err != nil {
			return err
		}
	}
	slices.Reverse(r.clean)
	slices.Reverse(r.conflicts)
	// The store comes first and the bases last. A base that is still old shows the next run that there is work left.
	if err := r.record(ctx); err != nil {
		return err
	}
	if err := r.writeFiles(); err != nil {
		return err
	}
	return store.Refuse(r.reasons...)
}

func chosenAmendments(files *specfile.Change, numbers []int64) ([]specfile.Requirement, error) {
	amendments := lists.Filter(files.Requirements, func(r specfile.Requirement) bool { return r.Base != "" })
	if len(numbers) == 0 {
		return amendments, nil
	}
	for _, number := range numbers {
		if _, ok := specfile.Find(amendments, number); !ok {
			message := fmt.Sprintf("the change %s does not amend REQ-%d", files.ID, number)
			fix := "to rebase all that it amends, run: " + cmdline.Spec("amend", files.ID, "--rebase")
			return nil, store.CodeUnknownRequirement.Refuse(message, fix)
		}
	}
	isNamed := func(r specfile.Requirement) bool { return slices.Contains(numbers, r.Number) }
	return lists.Filter(amendments, isNamed), nil
}

func (r *rebase) rebaseOne(ctx context.Context, ours specfile.Requirement) error {
	now, lives := living.Find(r.specs, ours.Number)
	if !lives && !ours.Removes {
		cause := ours.ID() + " has left the living specs, so there is nothing to merge with"
		fix := "delete the amendment, or give it a free number to make it a new requirement; " +
			"then run: " + r.change.Revise()
		r.reasons = append(r.reasons, store.CodeStaleBase.At(ours.File, ours.Line, cause, fix))
	}
	if !lives || now.Digest == ours.Base {
		return nil
	}
	r.warnIfUndelivered(now)
	spec, err := specfile.OpenEdit(r.written.Root, now.File)
	if err != nil {
		return err
	}
	theirs, _ := spec.Find(ours.Number)
	base, _ := specfile.Find(r.written.Bases, ours.Number)
	gated, _ := lists.Find(r.stored, func(s store.Requirement) bool { return s.Number == ours.Number })
	r.bases[base.Capability] = append(r.bases[base.Capability], theirs)
	if gated.Digest == ours.Digest && gated.Base == now.Digest {
		// An interrupted rebase left only the base to write.
		r.clean = append(r.clean, ours.ID())
		return nil
	}
	sides := living.Sides{Ours: ours.Source, Base: base.Source, Theirs: theirs.Source, Removes: ours.Removes}
	block, clean, err := living.Merge(ctx, sides)
	if err != nil {
		return err
	}
	if err := r.replace(ours, block); err != nil {
		return err
	}
	parsed := specfile.RequirementsIn(ours.File, block)
	if !clean || len(parsed) != 1 {
		r.conflicts = append(r.conflicts, ours.ID())
		r.reasons = append(r.reasons, store.CodeMergeConflict.At(ours.File, ours.Line,
			"the amendment of "+ours.ID()+" conflicts with the living text, and the file now has both",
			"resolve the conflict, then run: "+r.change.Revise()))
		return nil
	}
	r.clean = append(r.clean, ours.ID())
	// Only a text that had passed the gate is restated. Any other has yet to, or an interrupted rebase recorded it.
	if gated.Digest == ours.Digest && gated.Base == ours.Base {
		merged := parsed[0]
		gated.Name = merged.Name
		gated.Digest = merged.Digest
		gated.Base = now.Digest
		r.passed[ours.Number] = gated
		r.texts[merged.Digest] = merged.Text
		r.texts[now.Digest] = now.Text
	}
	return nil
}

// warnIfUndelivered points out a living text, such as one edited by hand, that the change would pass off as built.
func (r *rebase) warnIfUndelivered(now store.Requirement) {
	delivers := func(d store.Delivery) bool { return d.Number == now.Number && d.Digest == now.Digest }
	if !slices.ContainsFunc(r.deliveries, delivers) {
		r.warn("no archived change delivered the living text of %s, and the rebase takes it in unverified; "+
			"check that the code does what it says", now.ID())
	}
}

func (r *rebase) replace(ours specfile.Requirement, block string) error {
	edit, open := r.edits[ours.File]
	if !open {
		var err error
		edit, err = specfile.OpenEdit(r.written.Root, ours.File)
		if err != nil {
			return err
		}
		r.edits[ours.File] = edit
	}
	old, _ := specfile.Find(specfile.RequirementsIn(ours.File, edit.Before), ours.Number)
	edit.Replace(old, block)
	return nil
}

func (r *rebase) record(ctx context.Context) (err error) {
	if len(r.passed) == 0 {
		return nil
	}
	ids := lists.Map(slices.Sorted(maps.Keys(r.passed)), func(number int64) string { return r.passed[number].ID() })
	restatement := newRestatement(r.change, store.MoveRebase, "rebased "+phrase.List(ids))
	restatement.Texts = r.texts
	restatement.Requirement = func(old store.Requirement) store.Requirement {
		if next, ok := r.passed[old.Number]; ok {
			return next
		}
		return old
	}
	for _, edit := range r.edits {
		if !strings.Contains(edit.Text, specfile.OursLabel+"\n") {
			restateFile(restatement, edit)
		}
	}
	r.events, err = r.w.Store.Restate(ctx, restatement)
	return err
}

func (r *rebase) writeFiles() error {
	for _, name := range slices.Sorted(maps.Keys(r.edits)) {
		if err := r.save(r.edits[name]); err != nil {
			return r.unwritten(name, err)
		}
	}
	for _, capability := range slices.Sorted(maps.Keys(r.bases)) {
		if err := r.putBases(r.written, capability, r.bases[capability]...); err != nil {
			return r.unwritten(r.written.BaseFile(capability), err)
		}
	}
	return nil
}

func newRestatement(change store.Change, move store.Move, note string) store.Restatement {
	return store.Restatement{
		Change: change, Move: string(move), Note: note, Digests: map[string]string{}, Texts: map[string]string{},
	}
}

// restateFile notes that a file's new text stands for its old one.
func restateFile(r store.Restatement, file *specfile.Edit) {
	digest := specfile.Digest(file.Text)
	r.Digests[specfile.Digest(file.Before)] = digest
	r.Texts[digest] = file.Text
}
