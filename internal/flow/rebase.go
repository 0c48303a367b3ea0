package flow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Rebased is what a rebase did to each amendment whose base had moved.
type Rebased struct {
	Outcome
	Clean, Conflicts []string
	// Ungated says that some result has yet to pass the gate, as its text before had not.
	Ungated bool
}

// rebase is one rebase in progress.
type rebase struct {
	*Rebased
	files  *specfile.Change
	stored []store.Requirement
	// texts has the edited requirements files, and bases the new bases, by capability.
	texts map[string]*specfile.Edit
	bases map[string][]specfile.Requirement
	// passed has the clean results of amendments that had passed the gate, by number.
	passed  map[int64]store.Requirement
	prose   map[string]string
	reasons []store.Refusal
}

// Rebase merges the change's amendments, or those with the numbers, with what the living specs say now. A clean
// result keeps its packages and the change's state. A conflict is written into the file, and refused.
func (f *Flow) Rebase(ctx context.Context, change store.Change, numbers []int64) (Rebased, error) {
	var result Rebased
	var err error
	result.Outcome, err = f.editFiles(ctx, change, "amend", func(o *Outcome) (err error) {
		r := &rebase{
			Rebased: &result, files: f.files(change), texts: map[string]*specfile.Edit{}, bases: map[string][]specfile.Requirement{},
			passed: map[int64]store.Requirement{}, prose: map[string]string{},
		}
		living := r.files.Living()
		if err := unreadable(r.files, living, change.Revise()); err != nil {
			return err
		}
		amendments, err := chosen(r.files, numbers)
		if err != nil {
			return err
		}
		if change.State != store.Draft {
			if r.stored, err = f.Store.Requirements(ctx, change); err != nil {
				return err
			}
		}
		// From the end, so that conflict markers hide no block that is yet to be found.
		for _, amendment := range slices.Backward(amendments) {
			if err := r.merge(ctx, change, amendment, living); err != nil {
				return err
			}
		}
		slices.Reverse(r.Clean)
		slices.Reverse(r.Conflicts)
		if err := f.recordRebase(ctx, r, o); err != nil {
			return err
		}
		return store.Refuse(r.reasons...)
	})
	return result, err
}

func chosen(files *specfile.Change, numbers []int64) ([]specfile.Requirement, error) {
	amendments := lists.Filter(files.Requirements, func(r specfile.Requirement) bool { return r.Base != "" })
	for _, number := range numbers {
		if _, ok := specfile.Find(amendments, number); !ok {
			return nil, refuse("unknown-requirement", fmt.Sprintf("the change %s does not amend REQ-%d", files.ID, number), cli+"diff "+files.ID)
		}
	}
	return lists.Filter(amendments, func(r specfile.Requirement) bool { return len(numbers) == 0 || slices.Contains(numbers, r.Number) }), nil
}

func (r *rebase) merge(ctx context.Context, change store.Change, ours specfile.Requirement, living specfile.Living) error {
	now, lives := livingText(living, ours.Number)
	if !lives && !ours.Removes {
		r.reasons = append(r.reasons, store.RefusalAt("stale-base", ours.File, ours.Line, ours.ID()+" has left the living specs, so there is nothing to merge with",
			fmt.Sprintf("delete the amendment, or give it a free number to make it a new requirement; then run: %s", change.Revise())))
	}
	if !lives || now.Digest == ours.Base {
		return nil
	}
	spec, err := specfile.OpenEdit(r.files.Root, now.File)
	if err != nil {
		return err
	}
	theirs, _ := spec.Find(ours.Number)
	base, _ := specfile.Find(r.files.Bases, ours.Number)
	var gated store.Requirement
	if i := slices.IndexFunc(r.stored, func(s store.Requirement) bool { return s.Number == ours.Number }); i >= 0 {
		gated = r.stored[i]
	}
	r.bases[base.Capability] = append(r.bases[base.Capability], theirs)
	if gated.Digest == ours.Digest && gated.Base == now.Digest {
		// An interrupted rebase left only the base to write.
		r.Clean = append(r.Clean, ours.ID())
		return nil
	}

	block, clean, err := mergeAmendment(ctx, ours.Removes, ours.Source, base.Source, theirs.Source)
	if err != nil {
		return err
	}
	if r.texts[ours.File] == nil {
		if r.texts[ours.File], err = specfile.OpenEdit(r.files.Root, ours.File); err != nil {
			return err
		}
	}
	old, _ := specfile.Find(specfile.RequirementsIn(ours.File, r.texts[ours.File].Before), ours.Number)
	r.texts[ours.File].Replace(old, block)
	parsed := specfile.RequirementsIn(ours.File, block)
	if !clean || len(parsed) != 1 {
		r.Conflicts = append(r.Conflicts, ours.ID())
		r.reasons = append(r.reasons, store.RefusalAt("merge-conflict", ours.File, ours.Line,
			"the amendment of "+ours.ID()+" conflicts with the living text, and the file now has both", "resolve the conflict, then run: "+change.Revise()))
		return nil
	}
	r.Clean = append(r.Clean, ours.ID())
	switch merged := parsed[0]; {
	case gated.Digest == merged.Digest && gated.Base == now.Digest:
		// An interrupted rebase recorded this result.
	case gated.Digest == ours.Digest && gated.Base == ours.Base:
		gated.Name, gated.Digest, gated.Base = merged.Name, merged.Digest, now.Digest
		r.passed[ours.Number], r.prose[merged.Digest], r.prose[now.Digest] = gated, merged.Text, now.Text
	default:
		r.Ungated = true
	}
	return nil
}

// recordRebase goes from the store to the amendments to their bases. A base that is still old is what shows
// the next run that there is work left.
func (f *Flow) recordRebase(ctx context.Context, r *rebase, o *Outcome) (err error) {
	if len(r.passed) > 0 {
		restatement := store.Restatement{Change: o.Change, Move: "rebase", Texts: r.prose, Digests: map[string]string{}}
		var ids []string
		for _, number := range slices.Sorted(maps.Keys(r.passed)) {
			ids = append(ids, r.passed[number].ID())
		}
		restatement.Note = "rebased " + phrase.List(ids)
		restatement.Requirement = func(old store.Requirement) store.Requirement {
			if next, ok := r.passed[old.Number]; ok {
				return next
			}
			return old
		}
		for _, file := range r.texts {
			if !strings.Contains(file.Text, specfile.OursLabel+"\n") {
				restated(&restatement, file)
			}
		}
		if o.Events, err = f.Store.Restate(ctx, restatement); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.texts)) {
		if err := o.save(r.texts[name]); err != nil {
			return unfinished(*o, name, err)
		}
	}
	for _, capability := range slices.Sorted(maps.Keys(r.bases)) {
		if err := putBases(r.files, capability, r.bases[capability], o); err != nil {
			return unfinished(*o, r.files.BaseFile(capability), err)
		}
	}
	return nil
}

// restated notes that a file's new text stands for its old one.
func restated(r *store.Restatement, file *specfile.Edit) {
	digest := specfile.Digest(file.Text)
	r.Digests[specfile.Digest(file.Before)], r.Texts[digest] = digest, file.Text
}
