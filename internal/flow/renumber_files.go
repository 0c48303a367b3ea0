package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// renumbering is the new numbers of one change, by the old ones.
type renumbering struct {
	change  store.Change
	files   *specfile.Change
	numbers map[int64]int64
}

func (r renumbering) list() []NewNumber {
	return lists.Map(slices.Sorted(maps.Keys(r.numbers)), func(old int64) NewNumber {
		return NewNumber{From: store.Requirement{Number: old}.ID(), To: store.Requirement{Number: r.numbers[old]}.ID()}
	})
}

// edits returns the change's files with the new numbers. Those that have its headings come last.
func (r renumbering) edits() ([]*specfile.Edit, error) {
	edits, err := r.files.Edits()
	if err != nil {
		return nil, err
	}
	var first, last []*specfile.Edit
	for _, edit := range edits {
		edit.Set(specfile.Renumber(edit.Text, r.numbers))
		hasHeading := slices.ContainsFunc(r.files.Requirements, func(written specfile.Requirement) bool {
			return written.File == edit.File && r.numbers[written.Number] != 0
		})
		if hasHeading {
			last = append(last, edit)
		} else {
			first = append(first, edit)
		}
	}
	return append(first, last...), nil
}

func (r renumbering) restatement() (store.Restatement, error) {
	moves := lists.Map(r.list(), func(n NewNumber) string { return n.From + " is now " + n.To })
	restatement := newRestatement(r.change, store.MoveRenumber, phrase.List(moves))
	restatement.Numbers = r.numbers
	edits, err := r.edits()
	if err != nil {
		return restatement, err
	}
	for _, edit := range edits {
		restateFile(restatement, edit)
	}
	// A text that mentions a moved number has a new digest.
	reworded := map[string]specfile.Requirement{}
	for _, old := range slices.Concat(r.files.Requirements, r.files.Bases) {
		next := old.Renumbered(r.numbers)
		reworded[old.Digest] = next
		restatement.Texts[next.Digest] = next.Text
	}
	restatement.Requirement = func(requirement store.Requirement) store.Requirement {
		if next, ok := reworded[requirement.Digest]; ok {
			requirement.Name = next.Name
			requirement.Digest = next.Digest
		}
		requirement.Base = cmp.Or(reworded[requirement.Base].Digest, requirement.Base)
		return requirement
	}
	return restatement, nil
}

// writeNumbers brings the files up to what the store has, and returns the other changes that it touched.
func (m *move) writeNumbers(ctx context.Context, own renumbering) (followers []string, err error) {
	changes, err := m.neighbours(ctx, slices.Collect(maps.Values(own.numbers)))
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		follower, err := m.unwrittenRenumbering(ctx, change)
		if err != nil {
			return nil, err
		}
		if len(follower.numbers) == 0 {
			continue
		}
		if _, err := m.w.Export(ctx, change, workspace.JournalState{}, m.events); err != nil {
			return nil, err
		}
		if err := m.writeRenumbering(ctx, follower); err != nil {
			return nil, err
		}
		followers = append(followers, change.ID)
	}
	return followers, m.writeRenumbering(ctx, own)
}

func (m *move) writeRenumbering(ctx context.Context, r renumbering) error {
	if r.change.In(store.StateArchived) {
		if err := m.renumberLiving(ctx, r); err != nil {
			return err
		}
	}
	if err := m.renumberChangeProofs(r); err != nil {
		return err
	}
	edits, err := r.edits()
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if err := m.save(edit); err != nil {
			return err
		}
	}
	return nil
}

// renumberLiving rewrites the blocks that an archived change put in the living specs. It knows them by their text.
func (m *move) renumberLiving(ctx context.Context, r renumbering) error {
	stored, err := m.w.Store.Requirements(ctx, r.change)
	if err != nil {
		return err
	}
	stored = lists.Filter(stored, r.files.Spec.Type.Archives)
	for _, capability := range specfile.Capabilities(r.files.Root) {
		inCapability := func(s store.Requirement) bool { return strings.EqualFold(s.Capability, capability) }
		mine := lists.Filter(stored, inCapability)
		if len(mine) == 0 {
			continue
		}
		spec, err := specfile.OpenEdit(r.files.Root, specfile.LivingFile(capability))
		if err != nil {
			return err
		}
		r.renumberBlocks(spec, mine)
		// The proofs come first, since only the spec shows a later run that they are still to do.
		if err := m.renumberLivingProofs(ctx, r, capability, spec); err != nil {
			return err
		}
		if err := m.save(spec); err != nil {
			return err
		}
	}
	return nil
}

func (r renumbering) renumberBlocks(spec *specfile.Edit, mine []store.Requirement) {
	blocks := spec.Requirements()
	for _, block := range slices.Backward(blocks) {
		next := block.Renumbered(r.numbers)
		isNext := func(s store.Requirement) bool { return s.Number == next.Number && s.Digest == next.Digest }
		i := slices.IndexFunc(mine, isNext)
		// Both sides may have written the same text, and then only one of the two moves.
		_, taken := specfile.Find(blocks, next.Number)
		if i >= 0 && (next.Number == block.Number || !taken) {
			spec.Replace(block, next.Source)
			mine = slices.Delete(mine, i, i+1)
		}
	}
}
