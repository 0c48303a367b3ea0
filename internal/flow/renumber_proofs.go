package flow

import (
	"context"
	"maps"
	"slices"

	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// renumberChangeProofs rewrites the ids in the change's proofs.yaml. One in a test's name stays, as the code does.
func (m *move) renumberChangeProofs(r renumbering) error {
	file := bindings.Open(r.files.Root, bindings.ChangeFile(r.change))
	if len(file.Faults) > 0 {
		return &file.Faults[0]
	}
	for _, entry := range file.Entries {
		if next := r.numbers[entry.Number]; next != 0 {
			file.Renumber(entry, next)
		}
	}
	return m.saveProofs(file)
}

// renumberLivingProofs follows the requirements that have new numbers in a living spec which is not saved yet.
func (m *move) renumberLivingProofs(ctx context.Context, r renumbering, capability string, spec *specfile.Edit) error {
	numberOf := func(block specfile.Requirement) int64 { return block.Number }
	before := lists.Map(specfile.RequirementsIn(spec.File, spec.Before), numberOf)
	after := lists.Map(spec.Requirements(), numberOf)
	file := bindings.Open(r.files.Root, bindings.LivingFile(capability))
	if len(file.Faults) > 0 {
		return &file.Faults[0]
	}
	for _, old := range slices.Sorted(maps.Keys(r.numbers)) {
		next := r.numbers[old]
		switch {
		case slices.Contains(before, next) || !slices.Contains(after, next):
		case slices.Contains(after, old):
			if err := m.splitProofs(ctx, file, old, next); err != nil {
				return err
			}
		default:
			for _, entry := range file.EntriesOf(old) {
				file.Renumber(entry, next)
			}
		}
	}
	return m.saveProofs(file)
}

// splitProofs moves the tests of one of two requirements that had one number in one spec. The journals say whose
// each test is.
func (m *move) splitProofs(ctx context.Context, file *bindings.File, old, next int64) error {
	moving, staying, err := m.testsOfRivals(ctx, old, next)
	if err != nil {
		return err
	}
	moves := func(test string) bool { return moving[test] }
	stays := func(test string) bool { return staying[test] }
	// Where a merge kept an entry from each side, what people added to one goes with it.
	if entries := file.EntriesOf(old); len(entries) > 1 {
		for _, entry := range entries {
			if slices.ContainsFunc(entry.Tests(), moves) && !slices.ContainsFunc(entry.Tests(), stays) {
				file.Renumber(entry, next)
			}
		}
	}
	for _, test := range lists.Filter(file.Tests(old), moves) {
		file.Add(next, test)
		if !stays(test) {
			file.Remove(old, test)
		}
	}
	if unknown := lists.Filter(file.Tests(old), func(test string) bool { return !stays(test) }); len(unknown) > 0 {
		m.warn("no verify bound these tests, so they stay with REQ-%d in %s; move those that show REQ-%d: %s",
			old, file.Path, next, phrase.List(unknown))
	}
	return nil
}

// testsOfRivals returns the tests that were bound to any wording of the requirement that now has the number next,
// and of the one that keeps old.
func (m *move) testsOfRivals(ctx context.Context, old, next int64) (moving, staying map[string]bool, err error) {
	deliveries, err := m.w.Store.Deliveries(ctx)
	if err != nil {
		return nil, nil, err
	}
	tests := map[int64]map[string]bool{old: {}, next: {}}
	for _, d := range lists.Filter(deliveries, func(d store.Delivery) bool { return tests[d.Number] != nil }) {
		wordings := []store.Requirement{d.Requirement}
		isTwin := func(other store.Delivery) bool { return other.Number == old && other.Digest == d.Digest }
		if !slices.ContainsFunc(deliveries, isTwin) {
			// A fix names the requirement by the number that it had then.
			wordings = append(wordings, store.Requirement{Number: old, Digest: d.Digest})
		}
		for _, wording := range wordings {
			bound, err := m.w.Store.Bindings(ctx, wording)
			if err != nil {
				return nil, nil, err
			}
			for _, binding := range bound {
				tests[d.Number][binding.Test] = true
			}
		}
	}
	return tests[next], tests[old], nil
}

func (m *move) saveProofs(file *bindings.File) error {
	if file.Edited() && !slices.Contains(m.files, file.Path) {
		m.files = append(m.files, file.Path)
	}
	return file.Save()
}
