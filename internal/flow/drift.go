package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

// drift collects how the files differ from what the gate passed.
type drift struct {
	change  store.Change
	files   *specfile.Change
	reasons []store.Refusal
	// written has the files' requirements by id.
	written map[string]specfile.Requirement
}

func (d *drift) at(file string, line int, format string, args ...any) {
	d.reasons = append(d.reasons, store.RefusalAt("spec-changed", file, line, fmt.Sprintf(format, args...), d.change.Revise()))
}

// newDrift starts with what every move relies on. ok is false if change.md cannot be read.
func newDrift(change store.Change, files *specfile.Change) (d *drift, ok bool) {
	d = &drift{change: change, files: files, written: map[string]specfile.Requirement{}}
	for _, requirement := range slices.Backward(files.Requirements) {
		d.written[requirement.ID()] = requirement
	}
	switch {
	case !files.Found:
		d.at(files.Place.File, files.Faults[0].Line, "%s", files.Faults[0].Cause)
		d.reasons[0].Fix = "restore the file, or check out the branch that has it"
	case files.Spec.Verify != change.Verify:
		d.at(files.Place.File, files.Place.Verify, "`verify` differs from what the gate passed")
	}
	return d, files.Found
}

func (d *drift) requirement(id, digest string) {
	if found, ok := d.written[id]; !ok {
		d.at(d.files.Place.File, 1, "%s passed the gate, and is gone from the change's files", id)
	} else if found.Digest != digest {
		d.at(found.File, found.Line, "%s differs from the text that the gate passed", id)
	}
}

func (d *drift) brief(pkg store.Package) specfile.Brief {
	brief, found := d.files.ReadBrief(pkg.ID)
	if !found {
		d.at(d.files.BriefFile(pkg.ID), 1, "the brief is missing or cannot be read")
	} else if keys := pkg.Differences(brief.Brief); len(keys) > 0 {
		lines := map[string]int{"deps": brief.Place.Deps, "owns": brief.Place.Owns, "satisfies": brief.Place.Satisfies, "verify": brief.Place.Verify}
		d.at(brief.Place.File, lines[keys[0]], "`%s` differs from what the gate passed", strings.Join(keys, "`, `"))
	}
	return brief
}

// packageDrift returns the edits that a move of the package cannot pass over, and the questions left open for it.
func (f *Flow) packageDrift(pkg store.Package) (changed, questions []store.Refusal) {
	files := f.files(pkg.Change)
	d, ok := newDrift(pkg.Change, files)
	if !ok {
		return d.reasons, nil
	}
	brief := d.brief(pkg)
	for _, id := range pkg.Satisfies {
		if digest, ok := pkg.Covers[id]; ok {
			d.requirement(id, digest)
		}
	}
	fix := "answer it and delete the mark, then run: " + pkg.Change.Revise()
	return d.reasons, refusalsAt("open-question", append(files.Questions, brief.Questions...), fix)
}

// changeDrift returns the edits that accepting or archiving the change would lose or take in unchecked.
func (f *Flow) changeDrift(ctx context.Context, change store.Change, files *specfile.Change) ([]store.Refusal, error) {
	d, ok := newDrift(change, files)
	if !ok {
		return d.reasons, nil
	}
	stored, err := f.Store.Requirements(ctx, change)
	if err != nil {
		return nil, err
	}
	passed := map[int64]store.Requirement{}
	for _, requirement := range stored {
		d.requirement(requirement.ID(), requirement.Digest)
		passed[requirement.Number] = requirement
	}
	for _, requirement := range files.Requirements {
		if old := passed[requirement.Number]; old.Capability != requirement.Capability {
			d.at(requirement.File, requirement.Line, "%s has not passed the gate in this file", requirement.ID())
		} else if old.Base != "" && requirement.Base == "" {
			d.at(files.BaseFile(old.Capability), 1, "the base of %s is missing", requirement.ID())
			d.reasons[len(d.reasons)-1].Fix = "restore the file from git"
		} else if old.Base != requirement.Base {
			d.at(requirement.File, requirement.Line, "%s has another base than the one that the gate passed", requirement.ID())
		}
	}
	packages, err := f.Store.Packages(ctx, change)
	known := map[string]bool{}
	for _, pkg := range packages {
		known[strings.ToLower(pkg.ID)] = true
	}
	for _, id := range files.BriefIDs() {
		if !known[strings.ToLower(id)] {
			d.at(files.BriefFile(id), 1, "this brief has not passed the gate")
		}
	}
	return d.reasons, err
}
