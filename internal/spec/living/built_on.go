package living

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// BuiltOn refuses the withdrawal for each later change that relies on what the archive wrote. A change that is
// canceled, reverted or on another branch does not count.
func (u *Withdrawal) BuiltOn(ctx context.Context) ([]store.Refusal, error) {
	others, err := u.laterChanges(ctx)
	if err != nil {
		return nil, err
	}
	var reasons []store.Refusal
	for _, other := range others {
		uses, err := u.usesBy(ctx, other)
		if err != nil {
			return nil, err
		}
		fix := "make the edit in a new change, with `" + cmdline.Spec("amend", "<change>", "<REQ-n>") + "`; or first "
		if other.Open() {
			fix += "take that out of " + other.ID + ", or drop it"
		} else {
			fix += "reopen " + other.ID + " and drop it"
		}
		for _, use := range uses {
			message := fmt.Sprintf("%s, which is %s, has built on %s: it %s", other.ID, other.State, u.change.ID, use)
			reasons = append(reasons, store.CodeStaleBase.Refusal(message, fix))
		}
	}
	return slices.Compact(reasons), nil
}

// laterChanges returns the changes that are open, or that may have been archived after this one.
func (u *Withdrawal) laterChanges(ctx context.Context) ([]store.Change, error) {
	// Clocks differ between clones, so the times do not rule out a change that wrote the text which is living now.
	rewrote := map[int64]bool{}
	for _, r := range u.delivered {
		if u.isLiving(r) {
			continue
		}
		having, err := u.w.Store.ChangesWith(ctx, r.Number)
		if err != nil {
			return nil, err
		}
		for _, other := range having {
			rewrote[other.Key] = true
		}
	}
	changes, err := u.w.Store.Changes(ctx)
	return lists.Filter(changes, func(other store.Change) bool {
		mayBeLater := other.Open() || other.Touched >= u.archive.At || rewrote[other.Key]
		return mayBeLater && other.Key != u.change.Key && !other.In(store.StateCanceled) && u.w.Project.Active(other)
	}), err
}

// isLiving reports whether the living specs are as the requirement would leave them.
func (u *Withdrawal) isLiving(r store.Requirement) bool {
	now, present := Find(u.living, r.Number)
	return now.Digest == r.Digest || (r.Removes && !present)
}

// usesBy words what another change does with the contribution.
func (u *Withdrawal) usesBy(ctx context.Context, other store.Change) ([]string, error) {
	events, err := u.w.Store.Events(ctx, other)
	if err != nil {
		return nil, err
	}
	archivedLater := !other.Open() && LastArchive(events).At >= u.archive.At
	// An open change's files may have an amendment that no gate has seen.
	requirements := u.w.Files(other).Requirements
	if !other.Open() {
		delivered, _, err := u.w.Store.Delivered(ctx, other)
		if err != nil {
			return nil, err
		}
		requirements = lists.Map(delivered, func(r store.Requirement) specfile.Requirement {
			return specfile.Requirement{Requirement: r}
		})
	}
	var uses []string
	for _, r := range requirements {
		if u.isAmendedBy(r.Requirement, other.Open()) && (other.Open() || archivedLater || u.isLiving(r.Requirement)) {
			uses = append(uses, r.Action()+"s "+r.ID())
		}
	}
	for _, proof := range store.Proofs(events) {
		if !archivedLater && proof.At < u.archive.At {
			continue // it was bound while the requirement was pending, as that will be again
		}
		for _, binding := range lists.Filter(proof.Bindings, u.isReliedOnBy) {
			uses = append(uses, fmt.Sprintf("binds the test %q to %s", binding.Test, binding.Requirement))
		}
	}
	return uses, nil
}

// isAmendedBy reports whether an amendment starts from a text that the change wrote, or has taken over a test that
// the change gave to some other text.
func (c contribution) isAmendedBy(amendment store.Requirement, open bool) bool {
	wrote := func(r store.Requirement) bool {
		return r.Number == amendment.Number && r.Digest == amendment.Base && r.Digest != r.Base
	}
	tested := func(b store.Binding) bool { return b.Requirement == amendment.ID() && b.Digest == amendment.Base }
	return slices.ContainsFunc(c.delivered, wrote) || (!open && slices.ContainsFunc(c.toOthers(), tested))
}

// isReliedOnBy reports whether another change's binding is for a text that this one wrote, or repeats or replaces a
// test that this one added.
func (c contribution) isReliedOnBy(binding store.Binding) bool {
	wrote := func(r store.Requirement) bool { return isFor(r)(binding) && r.Digest != r.Base }
	added := func(own store.Binding) bool {
		sameTest := own.Test == binding.Test || slices.Contains(binding.Replaces, own.Test)
		return sameTest && own.Requirement == binding.Requirement && own.Digest == binding.Digest
	}
	return binding.Test != "" && (slices.ContainsFunc(c.delivered, wrote) || slices.ContainsFunc(c.toOthers(), added))
}
