package validate

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// checkLivingProofs checks the files in proofs/.
func (v *validation) checkLivingProofs(root string) {
	files, faults := bindings.OpenLiving(root)
	v.proofs = files
	v.badFiles(faults)
	if len(v.living.Conflicts)+len(v.living.Opaque) > 0 {
		return // the requirement may be in the part that cannot be read
	}
	for _, file := range files {
		for _, entry := range file.Entries {
			if _, found := v.living.last(entry.Number); !found {
				v.unknownInProofs(file, entry, "is not in the living specs")
			}
		}
	}
}

// checkChangeProofs checks a change's proofs.yaml. A finished change may name a requirement that is gone since.
func (v *validation) checkChangeProofs(ctx context.Context, change store.Change, files *specfile.Change) error {
	file := bindings.Open(files.Root, bindings.ChangeFile(change))
	v.badFiles(file.Faults)
	if !change.Open() {
		return nil
	}
	for _, entry := range file.Entries {
		_, own := specfile.Find(files.Requirements, entry.Number)
		_, lives := v.living.last(entry.Number)
		having, err := v.w.Store.ChangesWith(ctx, entry.Number)
		if err != nil {
			return err
		}
		pending := slices.ContainsFunc(having, func(c store.Change) bool { return c.Open() && c.Key != change.Key })
		if !own && !lives && !pending {
			v.unknownInProofs(file, entry, "is neither in an open change nor in the living specs")
		}
	}
	return nil
}

func (v *validation) unknownInProofs(file *bindings.File, entry bindings.Entry, cause string) {
	const fix = "correct the number, or take the entry out"
	v.Problems = append(v.Problems, store.CodeUnknownRequirement.At(file.Path, entry.Line, entry.ID()+" "+cause, fix))
}

// takenOut is a binding that the living proofs had before, and do not have now.
type takenOut struct {
	requirement store.Requirement
	test, file  string
}

// proofsTakenOut names each binding that is gone since before, unless a change that was archived since accounts for it.
// People may edit the files, so it is a problem only if it leaves a requirement with no test and no exemption:
// `check` could then never fail on that one.
func (v *validation) proofsTakenOut(
	ctx context.Context, before strictFindings, archived archives,
) (problems, warnings []store.Refusal, _ error) {
	now := bindings.Set{}
	for _, file := range v.proofs {
		if len(file.Faults) > 0 {
			return nil, nil, nil // what it has cannot be told, and its fault is reported
		}
		now.Merge(file.Set())
	}
	gone := withoutBindingsOf(archived.withdrawn(before.archived), v.missingFrom(now, before.proofs))
	if len(gone) == 0 {
		return nil, nil, nil
	}
	archivedBefore := func(origin string) bool { return archived.keeps(before.archived, origin) }
	gone, err := v.unaccounted(ctx, gone, now, archivedBefore)
	for _, binding := range gone {
		r := binding.requirement
		cause := fmt.Sprintf("%s was taken out of the tests of %s", binding.test, r.ID())
		if len(now[r.ID()]) > 0 || specfile.Untested(r.Text) != "" {
			fix := "if it still shows the requirement, put it back in " + binding.file
			warnings = append(warnings, CodeProofRemoved.At(r.File, r.Line, cause, fix))
			continue
		}
		fix := fmt.Sprintf("name a test in %s, or add [UNTESTED: <reason>] to its text with `%s`",
			binding.file, cmdline.Spec("amend", "<change>", r.ID()))
		problems = append(problems, CodeProofRemoved.At(r.File, r.Line, cause+", which has none now", fix))
	}
	return problems, warnings, err
}

// missingFrom returns the earlier bindings that now lacks. It leaves out a requirement that is gone as a whole: either
// a change removed it, or that is a finding of its own.
func (v *validation) missingFrom(now bindings.Set, earlier []*bindings.File) []takenOut {
	var gone []takenOut
	for _, file := range earlier {
		for _, entry := range file.Entries {
			r, found := v.living.last(entry.Number)
			for _, test := range entry.Tests() {
				if found && !hasTest(now[entry.ID()], test) {
					gone = append(gone, takenOut{requirement: r, test: test, file: file.Path})
				}
			}
		}
	}
	return gone
}

// hasTest reports whether one of the names is the test's, be either of them a short one.
func hasTest(names []string, test string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return testreport.CanMean(name, test) || testreport.CanMean(test, name)
	})
}

// unaccounted leaves out the bindings that a renumber moved, or that a change took out whose origin is not among those
// archived before.
func (v *validation) unaccounted(
	ctx context.Context, gone []takenOut, now bindings.Set, archivedBefore func(origin string) bool,
) ([]takenOut, error) {
	changes, err := v.w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	for _, change := range lists.Filter(changes, func(c store.Change) bool { return c.In(store.StateArchived) }) {
		events, err := v.w.Store.Events(ctx, change)
		if err != nil {
			return nil, err
		}
		gone = slices.DeleteFunc(gone, func(binding takenOut) bool { return binding.movedBy(events, now) })
		if archivedBefore(change.Origin) {
			continue
		}
		delivered, _, err := v.w.Store.Delivered(ctx, change)
		if err != nil {
			return nil, err
		}
		bound := living.BindingsOf(events)
		gone = slices.DeleteFunc(gone, func(binding takenOut) bool { return binding.replacedBy(delivered, bound) })
	}
	return gone, nil
}

func (t takenOut) movedBy(events []store.Event, now bindings.Set) bool {
	return slices.ContainsFunc(events, func(event store.Event) bool {
		next, moved := event.Renumbered[t.requirement.Number]
		return moved && hasTest(now[store.Requirement{Number: next}.ID()], t.test)
	})
}

func (t takenOut) replacedBy(delivered []store.Requirement, bound []store.Binding) bool {
	own := lists.Filter(bound, func(b store.Binding) bool { return b.Requirement == t.requirement.ID() })
	if slices.ContainsFunc(own, func(b store.Binding) bool { return hasTest(b.Replaces, t.test) }) {
		return true
	}
	amended := slices.ContainsFunc(delivered, func(r store.Requirement) bool { return living.Rebinds(own, r) })
	// The archive of an amendment keeps what its verify bound again.
	return amended && !hasTest(lists.Map(own, func(b store.Binding) string { return b.Test }), t.test)
}
