// Package drift finds where a change's files differ from what its gate passed, in the ways that moves rely on.
// Each difference is a reason with the code spec-changed.
package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Files is a change's files, parsed, ready to be compared.
type Files struct {
	*specfile.Change
	change store.Change
	// passedType is the type that the gate passed.
	passedType store.ChangeType
	// written has the files' requirements by id.
	written map[string]specfile.Requirement
	// stored returns the requirements that the gate passed. Most moves of a package never need them.
	stored func() ([]store.Requirement, error)
}

// Read parses the change's own files.
func Read(ctx context.Context, w *workspace.Workspace, change store.Change) (Files, error) {
	passedType, err := w.Store.Type(ctx, change)
	if err != nil {
		return Files{}, err
	}
	files := Files{
		Change: w.Files(change), change: change, passedType: passedType, written: map[string]specfile.Requirement{},
		stored: sync.OnceValues(func() ([]store.Requirement, error) { return w.Store.Requirements(ctx, change) }),
	}
	for _, requirement := range slices.Backward(files.Requirements) {
		files.written[requirement.ID()] = requirement
	}
	return files, nil
}

// OfPackage is [Files.OfPackage] for a caller that has not read the files.
func OfPackage(
	ctx context.Context, w *workspace.Workspace, pkg store.Package,
) (changed, questions []store.Refusal, err error) {
	files, err := Read(ctx, w, pkg.Change)
	if err != nil {
		return nil, nil, err
	}
	changed, questions = files.OfPackage(pkg)
	return changed, questions, nil
}

// OfPackage returns the edits that a move of the package cannot pass over, and the questions left open for it.
func (f Files) OfPackage(pkg store.Package) (changed, questions []store.Refusal) {
	changed = f.head()
	if !f.Found {
		return changed, nil
	}
	brief, found := f.ReadBrief(pkg.ID)
	changed = append(changed, f.brief(pkg, brief, found)...)
	for _, id := range pkg.Satisfies {
		if digest, ok := pkg.Covers[id]; ok {
			changed = append(changed, f.requirement(id, digest)...)
		}
	}
	return changed, specfile.OpenQuestions(slices.Concat(f.Questions, brief.Questions), f.change.Revise())
}

// OfChange returns the edits that accepting or archiving the change would lose, or take in unchecked.
func (f Files) OfChange(ctx context.Context, s *store.Store) ([]store.Refusal, error) {
	changed := f.head()
	if !f.Found {
		return changed, nil
	}
	stored, err := f.stored()
	if err != nil {
		return nil, err
	}
	packages, err := s.Packages(ctx, f.change)
	if err != nil {
		return nil, err
	}
	passed := map[int64]store.Requirement{}
	for _, requirement := range stored {
		changed = append(changed, f.requirement(requirement.ID(), requirement.Digest)...)
		passed[requirement.Number] = requirement
	}
	for _, requirement := range f.Requirements {
		changed = append(changed, f.placement(requirement, passed[requirement.Number])...)
	}
	return append(changed, f.newBriefs(packages)...), nil
}

// All returns every difference of a change that is planned, open and checked out, each once.
func All(ctx context.Context, w *workspace.Workspace, change store.Change) ([]store.Refusal, error) {
	if !change.Open() || change.In(store.StateDraft, store.StateSpecified) || !w.Project.Active(change) {
		return nil, nil
	}
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return nil, err
	}
	files, err := Read(ctx, w, change)
	if err != nil {
		return nil, err
	}
	return files.All(ctx, w.Store, packages)
}

// All is the function All, for a caller that has read the files and the packages.
func (f Files) All(ctx context.Context, s *store.Store, packages []store.Package) ([]store.Refusal, error) {
	changed, err := f.OfChange(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, pkg := range lists.Filter(packages, store.Package.Open) {
		edits, _ := f.OfPackage(pkg)
		isNew := func(r store.Refusal) bool { return !slices.Contains(changed, r) }
		changed = append(changed, lists.Filter(edits, isNew)...)
	}
	if len(changed) > 0 {
		return changed, nil
	}
	return append(f.reworded(packages), f.unplanned(packages)...), nil
}

// reworded returns the requirements that a done package delivered in another wording, and that no package covers in
// the present one. The gate of plan leaves none, but a sync can: one clone merged while another reworded.
func (f Files) reworded(packages []store.Package) []store.Refusal {
	var reasons []store.Refusal
	for _, r := range f.Requirements {
		if pkg, found := deliveredOtherwise(r.Requirement, packages); found {
			reasons = append(reasons, f.at(r.File, r.Line, "%s delivered another wording of %s", pkg.ID, r.ID())...)
		}
	}
	return reasons
}

// unplanned returns the requirements that no package was ever for, not even a dropped one. A sync can leave those too:
// one clone merged a package while another added a requirement to it.
func (f Files) unplanned(packages []store.Package) []store.Refusal {
	if !f.change.Proven {
		return nil // history from the files need not say what its packages were for
	}
	planned := plannedRequirements(packages)
	var reasons []store.Refusal
	for _, r := range f.Requirements {
		if !planned[r.ID()] {
			reasons = append(reasons, f.at(r.File, r.Line, "no package satisfies %s", r.ID())...)
		}
	}
	return reasons
}

// plannedRequirements returns the ids of the requirements that one of the packages was planned for.
func plannedRequirements(packages []store.Package) map[string]bool {
	planned := map[string]bool{}
	for _, pkg := range packages {
		for id := range pkg.Covers {
			planned[id] = true
		}
	}
	return planned
}

func deliveredOtherwise(r store.Requirement, packages []store.Package) (pkg store.Package, found bool) {
	id := r.ID()
	if slices.ContainsFunc(packages, func(p store.Package) bool { return p.Covers[id] == r.Digest }) {
		return pkg, false
	}
	return lists.Find(packages, func(p store.Package) bool { return p.In(store.StateDone) && p.Covers[id] != "" })
}

func (f Files) at(file string, line int, format string, args ...any) []store.Refusal {
	return []store.Refusal{store.CodeSpecChanged.At(file, line, fmt.Sprintf(format, args...), f.change.Revise())}
}

// head checks change.md, on which every move relies.
func (f Files) head() []store.Refusal {
	switch {
	case !f.Found:
		const fix = "restore the file, or check out the branch that has it"
		return []store.Refusal{store.CodeSpecChanged.At(f.Place.File, f.Faults[0].Line, f.Faults[0].Cause, fix)}
	case f.Spec.Verify != f.change.Verify:
		return f.at(f.Place.File, f.Place.Verify, "`verify` differs from what the gate passed: it %s",
			contrast(f.change.Verify, f.Spec.Verify))
	case f.Spec.Type.OrDefault() != f.passedType:
		return f.at(f.Place.File, max(f.Place.Type, 1), "`type` differs from what the gate passed, %s", f.passedType)
	}
	return nil
}

func (f Files) requirement(id, digest string) []store.Refusal {
	found, ok := f.written[id]
	switch {
	case !ok:
		return f.at(f.Place.File, 1, "%s passed the gate, and is gone from the change's files", id)
	case found.Digest != digest:
		return f.at(found.File, found.Line, "%s differs from the text that the gate passed%s",
			id, f.wordingContrast(found.Requirement, digest))
	}
	return nil
}

// placement checks that a requirement is in the file, and on the base, with which it passed the gate.
func (f Files) placement(r specfile.Requirement, passed store.Requirement) []store.Refusal {
	switch {
	case passed.Capability != r.Capability:
		return f.at(r.File, r.Line, "%s has not passed the gate in this file", r.ID())
	case passed.Base != "" && r.Base == "":
		cause := "the base of " + r.ID() + " is missing"
		const fix = "restore the file from git"
		return []store.Refusal{store.CodeSpecChanged.At(f.BaseFile(r.Capability), 1, cause, fix)}
	case passed.Base != r.Base:
		return f.at(r.File, r.Line, "%s has another base than the one that the gate passed", r.ID())
	}
	return nil
}

func (f Files) brief(pkg store.Package, brief specfile.Brief, found bool) []store.Refusal {
	if !found {
		return f.at(f.BriefFile(pkg.ID), 1, "the brief is missing or cannot be read")
	}
	keys := pkg.Differences(brief.Brief)
	if len(keys) == 0 {
		return nil
	}
	place := brief.Place
	lines := map[string]int{
		"deps": place.Deps, "owns": place.Owns, "satisfies": place.Satisfies, "verify": place.Verify,
	}
	return f.at(place.File, lines[keys[0]], "`%s` differs from what the gate passed: `%s` %s",
		strings.Join(keys, "`, `"), keys[0], keyContrast(keys[0], pkg.Brief, brief.Brief))
}

func (f Files) newBriefs(packages []store.Package) []store.Refusal {
	known := map[string]bool{}
	for _, pkg := range packages {
		known[strings.ToLower(pkg.ID)] = true
	}
	var reasons []store.Refusal
	for _, id := range f.BriefIDs() {
		if !known[strings.ToLower(id)] {
			reasons = append(reasons, f.at(f.BriefFile(id), 1, "this brief has not passed the gate")...)
		}
	}
	return reasons
}
