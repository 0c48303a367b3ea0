package living

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Proofs is the living proofs as they are with a change's bindings in them.
type Proofs struct {
	// Files are all of the living proofs, edited and not saved.
	Files    []*bindings.File
	Warnings []string

	store *store.Store
	root  string
}

// DeliverProofs puts the bindings of a change into the living proofs of the checkout root, whose living specs have
// the delivered requirements already. An interrupted archive can do it again.
func DeliverProofs(
	ctx context.Context, s *store.Store, root string, change store.Change, delivered []store.Requirement,
) (Proofs, error) {
	files, faults := bindings.OpenLiving(root)
	if len(faults) > 0 {
		return Proofs{}, &faults[0]
	}
	events, err := s.Events(ctx, change)
	if err != nil {
		return Proofs{}, err
	}
	bound := BindingsOf(events)
	if len(files) == 0 && len(bound) == 0 {
		return Proofs{}, nil
	}
	p := Proofs{Files: files, store: s, root: root}
	living := specfile.ReadLiving(root)
	for _, r := range delivered {
		if err := p.deliver(ctx, living, r, bound); err != nil {
			return p, err
		}
	}
	for _, binding := range bound {
		if !slices.ContainsFunc(delivered, func(r store.Requirement) bool { return r.ID() == binding.Requirement }) {
			if err := p.addToLiving(ctx, living, binding); err != nil {
				return p, err
			}
		}
	}
	return p, nil
}

// BindingsOf returns what a change's done packages have bound to requirements, oldest first. A run without a report
// could name no test, and counts as no proof.
func BindingsOf(events []store.Event) []store.Binding {
	var bound []store.Binding
	for _, proof := range store.Proofs(events) {
		if proof.State == store.StateDone && !proof.NoReport {
			bound = append(bound, proof.Bindings...)
		}
	}
	return lists.Filter(bound, func(b store.Binding) bool {
		return b.Requirement != "" && (b.Before != store.BeforeDeferred || b.Test != "")
	})
}

// AddedBindings returns those of BindingsOf that the change's archive added to the living proofs, and that go with it
// if it is taken back. A change can also bind a test that its requirement had already.
func AddedBindings(events []store.Event) []store.Binding {
	archive := LastArchive(events)
	if archive.ID == "" {
		return nil
	}
	return lists.Filter(BindingsOf(events), func(b store.Binding) bool {
		hadIt := func(d store.Displaced) bool {
			isSame := store.Requirement{Number: d.Number}.ID() == b.Requirement || d.Digest == b.Digest
			canMean := func(name string) bool { return testreport.CanMean(name, b.Test) }
			return isSame && slices.ContainsFunc(bindings.TestsIn(d.Proofs), canMean)
		}
		return b.Test != "" && !slices.ContainsFunc(archive.Displaced, hadIt)
	})
}

// Rebinds reports whether one of the bindings is for this wording of a requirement.
func Rebinds(bound []store.Binding, r store.Requirement) bool {
	return slices.ContainsFunc(bound, isFor(r))
}

func isFor(r store.Requirement) func(store.Binding) bool {
	return func(b store.Binding) bool { return b.Requirement == r.ID() && b.Digest == r.Digest }
}

// deliver writes the tests of one of the change's own requirements.
func (p *Proofs) deliver(
	ctx context.Context, living specfile.Living, r store.Requirement, bound []store.Binding,
) error {
	now, present := Find(living, r.Number)
	if !present {
		for _, file := range p.Files {
			file.Drop(r.Number)
		}
	}
	if !present || r.Removes {
		return nil
	}
	all, err := p.store.Bindings(ctx, r)
	if err != nil {
		return err
	}
	own := lists.Filter(bound, isFor(r))
	if r.Base != "" {
		// The requirement may have had this wording once before, with tests that are long gone.
		all = startingAt(all, own)
	}
	earlier := p.tests(now.Number)
	for _, binding := range slices.Concat(own, all) {
		p.apply(now, binding)
	}
	if r.Base != "" && len(own) > 0 {
		p.dropUnbound(now, earlier, slices.Concat(own, all))
	}
	return nil
}

// startingAt returns the bindings of all changes, from the first of own that has a test.
func startingAt(all, own []store.Binding) []store.Binding {
	first, _ := lists.Find(own, func(b store.Binding) bool { return b.Test != "" })
	for i, binding := range slices.Backward(all) {
		sameTest := binding.Test == first.Test && binding.Before == first.Before
		if sameTest && slices.Equal(binding.Replaces, first.Replaces) {
			return all[i:]
		}
	}
	return nil
}

// dropUnbound takes out the earlier tests that no binding has. A short name of one that is bound gives way to its id.
func (p *Proofs) dropUnbound(r store.Requirement, earlier []string, bound []store.Binding) {
	for _, name := range earlier {
		if slices.ContainsFunc(bound, func(b store.Binding) bool { return b.Test == name }) {
			continue
		}
		binding, found := lists.Find(bound, func(b store.Binding) bool { return testreport.CanMean(name, b.Test) })
		for _, file := range p.Files {
			tests := file.Tests(r.Number)
			if found && slices.Contains(tests, name) && slices.Contains(tests, binding.Test) {
				// The line of the short name stays, since it may have a comment.
				file.Remove(r.Number, binding.Test)
				file.Replace(r.Number, name, binding.Test)
			}
			file.Remove(r.Number, name)
		}
	}
}

// addToLiving writes a binding for a requirement that the change does not deliver, as that of a fix is.
func (p *Proofs) addToLiving(ctx context.Context, living specfile.Living, binding store.Binding) error {
	r, present := findBound(living, binding)
	if !present {
		return nil // if another change delivers it later, that archive writes the binding
	}
	if r.Digest != binding.Digest && len(p.replaced(r.Number, binding)) == 0 {
		if binding.Test != "" && !slices.Contains(p.tests(r.Number), binding.Test) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s was bound to another wording of %s than the living one, "+
				"so it is left out of %s", binding.Test, r.ID(), bindings.LivingFile(r.Capability)))
		}
		return nil
	}
	p.apply(r, binding)
	// A later change may have replaced the test, and have been archived first.
	all, err := p.store.Bindings(ctx, r)
	if err != nil {
		return err
	}
	test := binding.Test
	for _, later := range startingAt(all, []store.Binding{binding}) {
		if slices.Contains(later.Replaces, test) {
			p.apply(r, later)
			test = later.Test
		}
	}
	return nil
}

// findBound returns the living requirement of a binding. Its text finds it after a renumber.
func findBound(living specfile.Living, binding store.Binding) (store.Requirement, bool) {
	sameText := lists.Filter(living.Requirements, func(r store.Requirement) bool { return r.Digest == binding.Digest })
	if len(sameText) == 1 {
		return sameText[0], true
	}
	return lists.Find(living.Requirements, func(r store.Requirement) bool { return r.ID() == binding.Requirement })
}

func (p *Proofs) apply(r store.Requirement, binding store.Binding) {
	replaced := p.replaced(r.Number, binding)
	// The new test comes first, so that the entry and its comments outlast the old ones.
	if binding.Test != "" && !slices.Contains(p.tests(r.Number), binding.Test) {
		p.fileOf(r).Add(r.Number, binding.Test)
	}
	for _, file := range p.Files {
		for _, name := range replaced {
			file.Remove(r.Number, name)
		}
	}
}

// replaced returns those of a requirement's tests that a binding replaces. It has them as they were typed.
func (p *Proofs) replaced(number int64, binding store.Binding) []string {
	return lists.Filter(p.tests(number), func(name string) bool {
		return name != binding.Test && slices.Contains(binding.Replaces, name)
	})
}

func (p *Proofs) tests(number int64) []string {
	var names []string
	for _, file := range p.Files {
		names = append(names, file.Tests(number)...)
	}
	return names
}

// fileOf returns the file that has the requirement's entry, or else that of its capability.
func (p *Proofs) fileOf(r store.Requirement) *bindings.File {
	hasEntry := func(f *bindings.File) bool { return len(f.EntriesOf(r.Number)) > 0 }
	if file, found := lists.Find(p.Files, hasEntry); found {
		return file
	}
	path := bindings.LivingFile(r.Capability)
	if file, found := lists.Find(p.Files, func(f *bindings.File) bool { return f.Path == path }); found {
		return file
	}
	file := bindings.Open(p.root, path)
	p.Files = append(p.Files, file)
	return file
}

// BrokenProofs refuses the faults in a change's proofs.yaml and in the living proofs. again is the command to run once
// they are mended.
func BrokenProofs(root string, change store.Change, again string) []store.Refusal {
	_, faults := bindings.OpenLiving(root)
	own := bindings.Open(root, bindings.ChangeFile(change))
	return specfile.BadFiles(slices.Concat(own.Faults, faults), again)
}
