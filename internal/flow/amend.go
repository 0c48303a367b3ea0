package flow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// AmendRequest copies living requirements into a change.
type AmendRequest struct {
	Change string
	// Requirements are their ids, as people type them.
	Requirements []string
	// Remove retires them, for the Reason.
	Remove bool
	Reason string
}

// Check turns down a request that makes no sense.
func (r AmendRequest) Check() error {
	if err := (RebaseRequest{Change: r.Change, Requirements: r.Requirements}).Check(); err != nil {
		return err
	}
	if r.Remove != (input.Text(r.Reason) != "") {
		return input.Errorf("--remove and --reason go together")
	}
	if len(r.Requirements) == 0 {
		return input.Errorf("name the change and then the requirement, such as: amend login REQ-7")
	}
	return nil
}

// Amended is what amend did. It records no event: the gate does, once the author has edited the text.
type Amended struct {
	Edited
	Requirements []Amendment `json:"requirements"`
	// Notes tell of what it did besides.
	Notes []string `json:"-"`
	// Gate is the command that takes the amendments through the gate.
	Gate string `json:"-"`
}

// Amendment is where a change now amends or removes a requirement.
type Amendment struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// Amend copies living requirements into the change, with the text that each starts from.
func Amend(ctx context.Context, w *workspace.Workspace, request AmendRequest) (Amended, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Amended{}, err
	}
	numbers, err := specfile.TypedNumbers(request.Requirements)
	if err != nil {
		return Amended{}, err
	}
	result := Amended{Gate: m.change.Revise()}
	err = m.editOpenChange(ctx, func() (err error) {
		if err := m.copyAmendments(numbers, input.Text(request.Reason)); err != nil {
			return err
		}
		result.Notes, err = m.dropPlaceholders()
		if err != nil {
			return err
		}
		amendments := lists.Filter(w.Files(m.change).Spec.Requirements, func(r store.Requirement) bool {
			return slices.Contains(numbers, r.Number)
		})
		result.Requirements = lists.Map(amendments, func(r store.Requirement) Amendment {
			return Amendment{ID: r.ID(), Action: r.Action(), File: r.File, Line: r.Line}
		})
		return m.warnOfRivals(ctx, amendments)
	})
	result.Edited = m.edited("amend")
	return result, err
}

// editOpenChange runs a move of `amend`, which has no gate in the store to refuse a finished change.
func (m *move) editOpenChange(ctx context.Context, work func() error) error {
	if m.change.Open() {
		return m.runOnFiles(ctx, work)
	}
	message := fmt.Sprintf("the change %s is %s, so `amend` cannot move it", m.change.ID, m.change.State)
	reason := store.CodeWrongState.Refusal(message, cmdline.Spec("specify", "<new id>"))
	reason.Awaits = m.change.ID
	err := store.Refuse(reason)
	steps.Cure(ctx, m.w, err)
	return err
}

// copyAmendments retires the requirements if it has a reason.
func (m *move) copyAmendments(numbers []int64, reason string) error {
	wanted := lists.Map(numbers, func(number int64) store.Requirement { return store.Requirement{Number: number} })
	files := m.w.Files(m.change)
	specs := specfile.ReadLivingFor(files.Root, wanted)
	if err := living.CheckEditable(files, specs, cmdline.Spec("amend", m.change.ID, wanted[0].ID())); err != nil {
		return err
	}
	var reasons []store.Refusal
	for _, r := range wanted {
		if refusal, refused := cannotAmend(files, specs, r); refused {
			reasons = append(reasons, refusal)
		}
	}
	if err := store.Refuse(reasons...); err != nil {
		return err
	}
	for _, number := range numbers {
		now, _ := living.Find(specs, number)
		if err := m.copyAmendment(now, reason); err != nil {
			return err
		}
	}
	return nil
}

func cannotAmend(files *specfile.Change, specs specfile.Living, wanted store.Requirement) (store.Refusal, bool) {
	id := wanted.ID()
	same := lists.Filter(specs.Requirements, func(r store.Requirement) bool { return r.Number == wanted.Number })
	own, has := specfile.Find(files.Requirements, wanted.Number)
	addsIt := has && own.Base == ""
	switch {
	case len(same) == 0 && addsIt:
		cause := id + " is this change's own, and not yet in the living specs"
		return store.CodeUnknownRequirement.At(own.File, own.Line, cause, "edit it there"), true
	case len(same) == 0:
		fix := "name one that is in " + project.SpecsDir + ", or write it as a new requirement; `" +
			cmdline.Spec("history", id) + "` says if it was removed"
		return store.CodeUnknownRequirement.Refusal("no living spec has "+id, fix), true
	case len(same) > 1:
		cause := fmt.Sprintf("%s is already used at %s:%d", id, same[0].File, same[0].Line)
		return store.CodeDuplicateRequirement.At(same[1].File, same[1].Line, cause, clash.LivingFix), true
	case addsIt:
		cause := "the change has a " + id + " of its own, which is no amendment"
		const ifCopied = " (if it was copied by hand, cut it out, amend, and paste it over the copy)"
		fix := cmdline.Spec("renumber", files.ID) + ifCopied
		return store.CodeDuplicateRequirement.At(own.File, own.Line, cause, fix), true
	}
	return store.Refusal{}, false
}

// copyAmendment writes the base first, since a base without its amendment means nothing.
func (m *move) copyAmendment(now store.Requirement, reason string) error {
	files := m.w.Files(m.change)
	spec, err := specfile.OpenEdit(files.Root, now.File)
	if err != nil {
		return err
	}
	source, _ := spec.Find(now.Number)
	own, has := specfile.Find(files.Requirements, now.Number)
	amendsIt := has && !own.Removes
	block := source.Source
	switch {
	case reason == "" && amendsIt:
		m.warn("%s is amended already, at %s:%d, and was left as it is", own.ID(), own.File, own.Line)
		return nil
	case amendsIt && own.Digest != own.Base:
		cause := own.ID() + " has edits here, which removing it would discard"
		const fix = "delete it from that file, and run the command again"
		return store.Refuse(store.CodeBadFile.At(own.File, own.Line, cause, fix))
	case reason != "":
		block = specfile.Removal(now, reason)
	}
	capability := cmp.Or(own.Capability, now.Capability)
	if err := m.putBases(files, capability, source); err != nil {
		return err
	}
	file, err := specfile.OpenEdit(files.Root, files.RequirementsFile(capability))
	if err != nil {
		return err
	}
	file.Put("requirements", capability, now.Number, block)
	return m.save(file)
}

func (m *move) putBases(files *specfile.Change, capability string, bases ...specfile.Requirement) error {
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
	return m.save(file)
}

// save writes an edited file, and notes it.
func (m *move) save(file *specfile.Edit) error {
	if file.Text != file.Before && !slices.Contains(m.files, file.File) {
		m.files = append(m.files, file.File)
	}
	return file.Save()
}

// dropPlaceholders takes out the template's requirement, whose open question would stop a change that only amends.
func (m *move) dropPlaceholders() (notes []string, err error) {
	files := m.w.Files(m.change)
	for _, r := range lists.Filter(files.Requirements, specfile.Requirement.IsPlaceholder) {
		file, err := specfile.OpenEdit(files.Root, r.File)
		if err != nil {
			return nil, err
		}
		if file.Text == specfile.RequirementsTemplate(r.Capability, r.Number) {
			err = os.Remove(filepath.Join(files.Root, r.File))
		} else {
			placeholder, _ := file.Find(r.Number)
			file.Replace(placeholder, "")
			err = m.save(file)
		}
		if err != nil {
			return nil, err
		}
		notes = append(notes, "Took out the template's placeholder. A new requirement can have its number, "+r.ID()+".")
	}
	return notes, nil
}
