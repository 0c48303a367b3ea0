package living

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Withdrawal is the living specs and proofs as they are without a change's archive. Its files are edited and not saved.
type Withdrawal struct {
	Specs  []*specfile.Edit
	Proofs []*bindings.File
	// Found has the requirements that cannot be taken back. They are left as they are.
	Found    []store.Refusal
	Warnings []string

	contribution
	living specfile.Living
	files  *specfile.Change
}

// Withdraw undoes the archive of a change, whose files are still in folder, below changes/. What is undone already is
// left alone, so an interrupted reopen can do it again.
func Withdraw(ctx context.Context, w *workspace.Workspace, change store.Change, folder string) (*Withdrawal, error) {
	c, err := readArchived(ctx, w, change)
	if err != nil {
		return nil, err
	}
	u := &Withdrawal{
		contribution: c, living: specfile.ReadLiving(c.root), files: specfile.ReadChange(c.root, folder, change.ID),
	}
	proofs, faults := bindings.OpenLiving(c.root)
	again := cmdline.Spec("reopen", change.ID, `--reason "<why>"`)
	if err := CheckEditable(u.files, u.living, again); err != nil {
		return nil, err
	}
	if err := store.Refuse(specfile.BadFiles(faults, again)...); err != nil {
		return nil, err
	}
	// A removed requirement goes back after the one that it followed, which may have been removed with it.
	slices.SortStableFunc(u.delivered, func(a, b store.Requirement) int {
		return cmp.Compare(u.displacedAt(a.Number, a.Base), u.displacedAt(b.Number, b.Base))
	})
	edited := &Proofs{Files: proofs, store: w.Store, root: c.root}
	for _, r := range u.delivered {
		if r.Base == "" {
			err = u.takeOut(r, edited)
		} else {
			err = u.putBack(ctx, r, edited)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, binding := range slices.Backward(c.toOthers()) {
		u.unbind(binding, edited)
	}
	u.Proofs = edited.Files
	return u, nil
}

// readArchived returns a change's contribution as it was at its archive, also if a package was reopened since.
func readArchived(ctx context.Context, w *workspace.Workspace, change store.Change) (contribution, error) {
	c, err := readContribution(ctx, w, change)
	if err != nil || change.In(store.StateArchived) {
		return c, err
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return c, err
	}
	reopen := lastMove(events, store.MoveReopen)
	reopenedWith, _ := lists.Find(events, func(e store.Event) bool {
		return e.Package != "" && e.Is(store.MoveReopen) && e.At == reopen.At
	})
	events = lists.Filter(events, func(e store.Event) bool {
		return e.Package == "" || e.Package != reopenedWith.Package || e.Seq < reopenedWith.Seq
	})
	c.bound = BindingsOf(events)

	requirements, err := w.Store.Requirements(ctx, change)
	if err != nil {
		return c, err
	}
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return c, err
	}
	changeType, err := w.Store.Type(ctx, change)
	done := lists.Filter(packages, func(pkg store.Package) bool {
		lineage := store.Lineage(events, pkg.ID)
		return pkg.In(store.StateDone) || (len(lineage) > 0 && lineage[len(lineage)-1].In(store.StateDone))
	})
	c.delivered = lists.Filter(requirements, func(r store.Requirement) bool {
		covers := func(pkg store.Package) bool { return pkg.Covers[r.ID()] == r.Digest }
		return changeType.Archives(r) && slices.ContainsFunc(done, covers)
	})
	return c, err
}

// displacedAt returns the index of what the archive noted of a living requirement, or -1. Its text finds it after a
// renumber.
func (u *Withdrawal) displacedAt(number int64, digest string) int {
	index := func(matches func(store.Displaced) bool) int { return slices.IndexFunc(u.archive.Displaced, matches) }
	if i := index(func(d store.Displaced) bool { return d.Number == number }); i >= 0 {
		return i
	}
	return index(func(d store.Displaced) bool { return d.Digest == digest })
}

func (u *Withdrawal) displaced(number int64, digest string) (store.Displaced, bool) {
	i := u.displacedAt(number, digest)
	if i < 0 {
		return store.Displaced{}, false
	}
	return u.archive.Displaced[i], true
}

// takeOut withdraws a requirement that the change added.
func (u *Withdrawal) takeOut(r store.Requirement, proofs *Proofs) error {
	// Until a clash is renumbered, another change's requirement has the number too.
	numbered := lists.Filter(u.living.Requirements, func(now store.Requirement) bool { return now.Number == r.Number })
	now, present := lists.Find(numbered, func(now store.Requirement) bool { return now.Digest == r.Digest })
	if !present && len(numbered) > 0 {
		u.refuseEdited(numbered[0])
		return nil
	}
	if present {
		spec, err := u.open(now.Capability)
		if err != nil {
			return err
		}
		old, _ := lists.Find(spec.Requirements(), func(old specfile.Requirement) bool {
			return old.Number == r.Number && old.Digest == r.Digest
		})
		spec.Replace(old, "")
	}
	for _, test := range proofs.tests(r.Number) {
		isOwn := slices.ContainsFunc(u.bound, func(b store.Binding) bool { return b.Test == test })
		if !isOwn && len(numbered) > 1 {
			continue
		}
		if !isOwn {
			u.Warnings = append(u.Warnings, fmt.Sprintf("%s left the living proofs with %s, and no package of %s "+
				"bound it; name it in the change's proofs.yaml to keep it", test, r.ID(), u.change.ID))
		}
		proofs.remove(r.Number, test)
	}
	if len(numbered) <= 1 {
		for _, file := range proofs.Files {
			file.Drop(r.Number)
		}
	}
	return nil
}

// putBack gives a requirement that the change amended or removed its earlier text and tests.
func (u *Withdrawal) putBack(ctx context.Context, r store.Requirement, proofs *Proofs) error {
	base, _ := specfile.Find(u.files.Bases, r.Number)
	displaced, noted := u.displaced(r.Number, r.Base)
	now, present := Find(u.living, r.Number)
	capability := capabilityOf(r, u.living)
	if !present && ident.Valid(displaced.Capability) {
		capability = displaced.Capability
	}
	spec, err := u.open(capability)
	switch {
	case err != nil:
		return err
	case present && now.Digest == r.Base:
		// The spec has it already.
	case base.Digest != r.Base:
		cause := fmt.Sprintf("the text that the amendment of %s started from is not here", r.ID())
		fix := "put the file back as git has it, and run the command again"
		u.Found = append(u.Found, store.CodeBadFile.At(u.files.BaseFile(r.Capability), base.Line, cause, fix))
		return nil
	case present && now.Digest == r.Digest:
		old, _ := spec.Find(r.Number)
		spec.Replace(old, base.Source)
	case !present && r.Removes:
		at := specfile.Position{Follows: displaced.Follows, Headings: displaced.Headings}
		spec.Insert(capability, r.Number, base.Source, at)
	default:
		u.refuseEdited(store.Requirement{Number: r.Number, File: spec.File, Line: now.Line})
		return nil
	}
	if !noted {
		return nil // an archive of the first release wrote no proofs
	}
	ofWording, err := u.w.Store.Bindings(ctx, r)
	written := slices.Concat(lists.Filter(u.bound, isFor(r)), ofWording)
	earlier := bindings.TestsIn(displaced.Proofs)
	r.Capability = capability
	proofs.restore(r, displaced.Proofs, earlier, lists.Map(written, func(b store.Binding) string { return b.Test }))
	return err
}

// unbind withdraws a test that the change gave to a living requirement, and brings back those that it replaced.
func (u *Withdrawal) unbind(binding store.Binding, proofs *Proofs) {
	r, present := findBound(u.living, binding)
	displaced, noted := u.displaced(r.Number, r.Digest)
	if !present || !noted {
		return
	}
	replaced := lists.Filter(bindings.TestsIn(displaced.Proofs), func(test string) bool {
		return slices.Contains(binding.Replaces, test)
	})
	proofs.restore(r, displaced.Proofs, replaced, []string{binding.Test})
}

// restore gives a requirement some tests again, and takes those that were written and that its earlier entry lacks.
func (p *Proofs) restore(r store.Requirement, entry string, again, written []string) {
	for _, test := range again {
		p.apply(r, store.Binding{Test: test})
	}
	earlier := bindings.TestsIn(entry)
	for _, test := range lists.Filter(written, func(test string) bool { return !slices.Contains(earlier, test) }) {
		p.remove(r.Number, test)
	}
	p.fileOf(r).Restore(r.Number, entry)
}

func (p *Proofs) remove(number int64, test string) {
	for _, file := range p.Files {
		file.Remove(number, test)
	}
}

func (u *Withdrawal) refuseEdited(now store.Requirement) {
	cause := fmt.Sprintf("%s is not as the archive of %s left it", now.ID(), u.change.ID)
	fix := "undo that edit, reopen, and make it in the change's own file; or keep it, and amend " + now.ID() +
		" in a new change"
	u.Found = append(u.Found, store.CodeStaleBase.At(now.File, now.Line, cause, fix))
}

func (u *Withdrawal) open(capability string) (*specfile.Edit, error) {
	d := Delivery{Specs: u.Specs}
	spec, err := d.open(u.root, capability)
	u.Specs = d.Specs
	return spec, err
}

// SaveSpec writes one of the Specs, or removes it if the change's requirements were all that it had.
func (u *Withdrawal) SaveSpec(spec *specfile.Edit) (removed bool, err error) {
	isBare := func(capability string) bool {
		return spec.File == specfile.LivingFile(capability) && spec.IsBare(capability)
	}
	if slices.ContainsFunc(u.living.Capabilities, isBare) {
		return true, os.Remove(filepath.Join(u.root, spec.File))
	}
	return false, spec.Save()
}
