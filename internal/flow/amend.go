package flow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Amended is what amend did. It records no event: the gate does, once the author has edited the text.
type Amended struct {
	Outcome
	Requirements []store.Requirement
}

// Amend copies living requirements into the change, with the text that each starts from. With a reason it retires them.
func (f *Flow) Amend(ctx context.Context, change store.Change, numbers []int64, reason string) (Amended, error) {
	var result Amended
	var err error
	result.Outcome, err = f.editFiles(ctx, change, "amend", func(o *Outcome) error {
		wanted := make([]store.Requirement, len(numbers))
		for i, number := range numbers {
			wanted[i].Number = number
		}
		files := f.files(change)
		living := specfile.ReadLivingFor(files.Root, wanted)
		if err := unreadable(files, living, cli+"amend "+change.ID+" "+wanted[0].ID()); err != nil {
			return err
		}
		var reasons []store.Refusal
		for _, r := range wanted {
			reasons = append(reasons, cannotAmend(files, living, r)...)
		}
		if err := store.Refuse(reasons...); err != nil {
			return err
		}
		for _, number := range numbers {
			now, _ := livingText(living, number)
			if err := copyIn(f.files(change), now, reason, o); err != nil {
				return err
			}
		}
		if err := dropPlaceholder(f.files(change), o); err != nil {
			return err
		}
		result.Requirements = lists.Filter(f.files(change).Spec.Requirements, func(r store.Requirement) bool { return slices.Contains(numbers, r.Number) })
		return f.warnOfOthers(ctx, o, result.Requirements)
	})
	return result, err
}

// editFiles runs a move that rewrites an open change's files.
func (f *Flow) editFiles(ctx context.Context, change store.Change, verb string, run func(o *Outcome) error) (Outcome, error) {
	if !change.Open() {
		return Outcome{}, refuse("wrong-state", fmt.Sprintf("the change %s is %s, so `%s` cannot move it", change.ID, change.State, verb), change.Next())
	}
	return f.move(ctx, change, func(o *Outcome) error { return f.locked(ctx, "files", func() error { return run(o) }) })
}

func cannotAmend(files *specfile.Change, living specfile.Living, wanted store.Requirement) []store.Refusal {
	same := lists.Filter(living.Requirements, func(r store.Requirement) bool { return r.Number == wanted.Number })
	own, has := specfile.Find(files.Requirements, wanted.Number)
	switch {
	case len(same) == 0 && has && own.Base == "":
		return []store.Refusal{store.RefusalAt("unknown-requirement", own.File, own.Line, own.ID()+" is this change's own, and not yet in the living specs", "edit it there")}
	case len(same) == 0:
		return []store.Refusal{{Code: "unknown-requirement", Message: "no living spec has " + wanted.ID(), Fix: cli + "history " + wanted.ID()}}
	case len(same) > 1:
		cause := fmt.Sprintf("%s is already used at %s:%d", wanted.ID(), same[0].File, same[0].Line)
		return []store.Refusal{store.RefusalAt("duplicate-requirement", same[1].File, same[1].Line, cause, cli+"validate")}
	case has && own.Base == "":
		return []store.Refusal{store.RefusalAt("duplicate-requirement", own.File, own.Line, "the change has a "+own.ID()+" of its own, which is no amendment",
			cli+"renumber "+files.ID+" (if it was copied by hand, cut it out, amend, and paste it over the copy)")}
	}
	return nil
}

// copyIn writes the base first, since a base without its amendment means nothing.
func copyIn(files *specfile.Change, now store.Requirement, reason string, o *Outcome) error {
	spec, err := specfile.OpenEdit(files.Root, now.File)
	if err != nil {
		return err
	}
	source, _ := spec.Find(now.Number)
	own, has := specfile.Find(files.Requirements, now.Number)
	block := source.Source
	switch {
	case reason != "":
		block = specfile.Removal(now, reason)
	case has && !own.Removes:
		o.warn("%s is amended already, at %s:%d, and was left as it is", own.ID(), own.File, own.Line)
		return nil
	}
	if has && !own.Removes && own.Digest != own.Base {
		return store.Refuse(store.RefusalAt("bad-file", own.File, own.Line, own.ID()+" has edits here, which removing it would discard",
			"delete it from that file, and run the command again"))
	}
	capability := cmp.Or(own.Capability, now.Capability)
	if err := putBases(files, capability, []specfile.Requirement{source}, o); err != nil {
		return err
	}
	file, err := specfile.OpenEdit(files.Root, files.RequirementsFile(capability))
	if err != nil {
		return err
	}
	file.Put("requirements", capability, now.Number, block)
	return o.save(file)
}

func putBases(files *specfile.Change, capability string, bases []specfile.Requirement, o *Outcome) error {
	file, err := specfile.OpenEdit(files.Root, files.BaseFile(capability))
	if err != nil {
		return err
	}
	if file.Text == "" {
		file.Set(specfile.BaseHead(capability))
	}
	for _, base := range bases {
		file.Put("base", capability, base.Number, base.Source)
	}
	return o.save(file)
}

// save writes an edited file, and notes it.
func (o *Outcome) save(file *specfile.Edit) error {
	if file.Text != file.Before && !slices.Contains(o.Files, file.File) {
		o.Files = append(o.Files, file.File)
	}
	return file.Save()
}

// dropPlaceholder takes out the template's requirement, whose open question would stop a change that only amends.
func dropPlaceholder(files *specfile.Change, o *Outcome) error {
	for _, r := range lists.Filter(files.Requirements, specfile.Requirement.Untouched) {
		file, err := specfile.OpenEdit(files.Root, r.File)
		if err != nil {
			return err
		}
		if placeholder, _ := file.Find(r.Number); file.Text == specfile.RequirementsTemplate(r.Capability, r.Number) {
			err = os.Remove(filepath.Join(files.Root, r.File))
		} else {
			file.Replace(placeholder, "")
			err = o.save(file)
		}
		if err != nil {
			return err
		}
		o.Notes = append(o.Notes, fmt.Sprintf("Took out the template's placeholder. A new requirement can have its number, %s.", r.ID()))
	}
	return nil
}

// warnOfRivals tells the author of amendments what may stop their archive.
func (f *Flow) warnOfRivals(ctx context.Context, o *Outcome, requirements []store.Requirement, living store.Living) error {
	amendments := lists.Filter(requirements, func(r store.Requirement) bool { return r.Base != "" })
	if len(amendments) == 0 {
		return nil
	}
	stale, err := f.Store.StaleBases(ctx, o.Change, living)
	for _, reason := range stale {
		o.warn("%s; run: %s", reason.Message, reason.Fix)
	}
	for _, r := range lists.Filter(amendments, func(r store.Requirement) bool { return r.Base == r.Digest }) {
		o.warn("%s:%d: the amendment of %s changes nothing yet", r.File, r.Line, r.ID())
	}
	return cmp.Or(err, f.warnOfOthers(ctx, o, amendments))
}

// warnOfOthers names the other open changes that amend the same requirements.
func (f *Flow) warnOfOthers(ctx context.Context, o *Outcome, amendments []store.Requirement) error {
	changes, err := f.Store.Changes(ctx)
	if err != nil {
		return err
	}
	for _, other := range lists.Filter(changes, func(c store.Change) bool { return c.Open() && c.Key != o.Change.Key }) {
		theirs, err := f.requirementsOf(ctx, other)
		if err != nil {
			return err
		}
		for _, r := range amendments {
			if slices.ContainsFunc(theirs, func(t store.Requirement) bool { return t.Number == r.Number && t.Base != "" }) {
				o.warn("the open change %s also amends %s; whichever is archived second will need `amend --rebase`", other.ID, r.ID())
			}
		}
	}
	return nil
}

// requirementsOf returns what passed the change's gate or, for a draft, what its files have.
func (f *Flow) requirementsOf(ctx context.Context, change store.Change) ([]store.Requirement, error) {
	if change.State == store.Draft && f.Project.Present(change) {
		return f.files(change).Spec.Requirements, nil
	}
	return f.Store.Requirements(ctx, change)
}

// usersOf returns the changes whose stored requirements have the number.
func (f *Flow) usersOf(ctx context.Context, number int64) ([]store.Change, error) {
	var rows []db.Change
	err := f.Store.View(ctx, func(q *db.Queries) (err error) {
		rows, err = q.RequirementUses(ctx, number)
		return err
	})
	changes := make([]store.Change, len(rows))
	for i, row := range rows {
		if changes[i], err = f.Store.Reread(ctx, store.Change{Key: row.Key}); err != nil {
			return nil, err
		}
	}
	return changes, err
}
