package view

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// SpecDiff is what archiving a change would do to the living specs.
type SpecDiff struct {
	Change       string     `json:"change"`
	Requirements []DiffItem `json:"requirements"`
	Files        []FileDiff `json:"files"`
	Warnings     []string   `json:"warnings,omitempty"`
}

// DiffItem is one requirement of a SpecDiff. Action is add, amend or remove.
type DiffItem struct {
	Requirement
	Action string `json:"action"`
	// Delivered says that a done package satisfies this text.
	Delivered bool `json:"delivered"`
	// Included is false for what an accepted change did not deliver, and for what a chore adds.
	Included bool `json:"included"`
	// LeftOut says that a chore adds it.
	LeftOut bool `json:"left_out,omitempty"`
}

// FileDiff is the unified diff of one living spec.
type FileDiff struct {
	File  string `json:"file"`
	Patch string `json:"patch"`
}

// Diff shows what archiving would do. Until the change is accepted, it takes the files as they are, as if all
// were delivered.
func Diff(ctx context.Context, w *workspace.Workspace, change store.Change) (SpecDiff, error) {
	if !change.Open() {
		message := fmt.Sprintf("the change %s is %s, so it has nothing left to archive", change.ID, change.State)
		fix := "name an open change; to read this one's requirements, run: " + cmdline.Spec("show", change.ID)
		return SpecDiff{}, store.CodeWrongState.Refuse(message, fix)
	}
	files := w.Files(change)
	specs := files.Living()
	if err := living.CheckEditable(files, specs, cmdline.Spec("diff", change.ID)); err != nil {
		return SpecDiff{}, err
	}
	delivered, _, err := w.Store.Delivered(ctx, change)
	if err != nil {
		return SpecDiff{}, err
	}
	result := SpecDiff{Change: change.ID, Requirements: []DiffItem{}, Files: []FileDiff{}}
	var included []store.Requirement
	for _, r := range files.Spec.Requirements {
		item := DiffItem{Requirement: RequirementOf(r), Action: r.Action()}
		item.Delivered = slices.ContainsFunc(delivered, func(d store.Requirement) bool {
			return d.Number == r.Number && d.Digest == r.Digest
		})
		item.LeftOut = !files.Spec.Type.Archives(r)
		item.Included = !item.LeftOut && (item.Delivered || !change.In(store.StateAccepted))
		if item.Included {
			included = append(included, r)
		}
		result.Requirements = append(result.Requirements, item)
		if warning := movedOn(change, r, specs); warning != "" {
			result.Warnings = append(result.Warnings, warning)
		}
	}
	places, err := living.FormerPlaces(ctx, w.Store, change)
	if err != nil {
		return SpecDiff{}, err
	}
	delivery, err := living.Deliver(ctx, files, included, places)
	if err != nil {
		return SpecDiff{}, err
	}
	result.Warnings = append(result.Warnings, delivery.Warnings...)
	for _, spec := range delivery.Specs {
		if patch := patchOf(spec); patch != "" {
			result.Files = append(result.Files, FileDiff{File: spec.File, Patch: patch})
		}
	}
	return result, nil
}

// movedOn warns if the living specs have another text under the requirement's number than the change expects.
func movedOn(change store.Change, r store.Requirement, specs specfile.Living) string {
	now, present := living.Find(specs, r.Number)
	switch {
	case !present || now.Digest == r.Digest || now.Digest == r.Base:
		return ""
	case r.Base == "":
		return fmt.Sprintf("%s is already used at %s:%d; run: %s",
			r.ID(), now.File, now.Line, cmdline.Spec("renumber", change.ID))
	}
	return fmt.Sprintf("%s has changed since it was amended, so this shows it merged; run: %s",
		r.ID(), cmdline.Spec("amend", change.ID, "--rebase"))
}

func patchOf(spec *specfile.Edit) string {
	old := "a/" + spec.File
	if spec.Before == "" {
		old = "/dev/null"
	}
	// The first line only repeats the two names.
	_, patch, _ := strings.Cut(string(diff.Diff(old, []byte(spec.Before), "b/"+spec.File, []byte(spec.Text))), "\n")
	return patch
}
