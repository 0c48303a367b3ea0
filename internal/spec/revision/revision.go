// Package revision reads all of a change's files into what the gates of specify and plan ask for. For a trivial or
// medium change, it also writes the brief of its one package.
package revision

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Input is the files of one change, and what they are read for.
type Input struct {
	Change store.Change
	Files  *specfile.Change
	Living specfile.Living
	// Plan says that the move is plan.
	Plan bool
	// Edited, if set, stands in for the file of that brief, and is written to it when the gate has passed.
	Edited *specfile.Brief
}

// Revision is a change's files on their way to the gate.
type Revision struct {
	store.Revision
	Warnings []string
	// Generated is the brief that is written when the gate has passed, if one is.
	Generated string
}

// Read parses the briefs, and gathers the faults of all files.
func Read(ctx context.Context, s *store.Store, in Input) (Revision, error) {
	files := in.Files
	r := Revision{Revision: store.Revision{
		Plan: in.Plan, Spec: files.Spec, Place: files.Place, Texts: files.Texts, Living: in.Living.Living,
	}}
	if r.Plans(in.Change) {
		packages, err := s.Packages(ctx, in.Change)
		if err != nil {
			return r, err
		}
		briefs := r.readBriefs(files, packages)
		if files.Spec.Size != store.Large {
			briefs = r.generate(in.Change, files, packages, briefs)
		}
		if in.Edited != nil {
			r.substitute(files, briefs, *in.Edited)
		}
		r.Briefs = propose(files, packages, briefs)
	}
	checkCapabilities(files, in.Living.Capabilities)
	warned := map[string]bool{}
	for _, warning := range files.Warnings {
		// Briefs often share one command.
		if !warned[warning.Cause] {
			warned[warning.Cause] = true
			r.Warnings = append(r.Warnings, warning.Error())
		}
	}
	r.Warnings = append(r.Warnings, leftOutWarnings(files.Spec)...)
	for _, requirement := range files.Requirements {
		// An untouched placeholder is refused for its open question.
		if requirement.HasPlaceholderName() && !requirement.IsPlaceholder() && requirement.Base == "" {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s:%d: %s still has the template's name; name its behaviour",
				requirement.File, requirement.Line, requirement.ID()))
		}
	}
	resized := in.Change
	resized.Size = files.Spec.Size
	r.Found = slices.Concat(
		specfile.BadFiles(slices.Concat(files.Faults, in.Living.Conflicts), resized.Revise()),
		specfile.OpenQuestions(files.Questions, resized.Revise()))
	return r, nil
}

// leftOutWarnings names the requirements that the change's type keeps out of the living specs, if it has any.
func leftOutWarnings(spec store.Spec) []string {
	leftOut := lists.Filter(spec.Requirements, func(r store.Requirement) bool { return !spec.Type.Archives(r) })
	if len(leftOut) == 0 {
		return nil
	}
	ids := strings.Join(lists.Map(leftOut, store.Requirement.ID), ", ")
	return []string{"a chore adds nothing to the living specs, so archiving will leave out " + ids}
}

// readBriefs reads the briefs of new and open packages.
func (r *Revision) readBriefs(files *specfile.Change, packages []store.Package) []specfile.Brief {
	finished := map[string]store.Package{}
	for _, pkg := range packages {
		if !pkg.Open() {
			finished[strings.ToLower(pkg.ID)] = pkg
		}
	}
	var briefs []specfile.Brief
	for _, id := range files.BriefIDs() {
		brief, found := files.ReadBrief(id)
		pkg, isFinished := finished[strings.ToLower(id)]
		switch {
		case !isFinished && found:
			briefs = append(briefs, brief)
		case !isFinished:
			files.Add(brief.Findings)
		case found && len(pkg.Differences(brief.Brief)) > 0:
			r.Warnings = append(r.Warnings, fmt.Sprintf(
				"%s is %s, so the edit of its brief has no effect; new work needs a new brief", pkg.Ref(), pkg.State))
		}
	}
	return briefs
}

func (r *Revision) substitute(files *specfile.Change, briefs []specfile.Brief, edited specfile.Brief) {
	index := slices.IndexFunc(briefs, func(brief specfile.Brief) bool { return brief.ID == edited.ID })
	if index < 0 {
		return // the gate refuses the missing file
	}
	briefs[index] = edited
	files.Texts[edited.Brief.Digest] = edited.Text
	r.Passed = func() error { return save(files.Root, edited) }
}

// propose hands the briefs' faults to files, with one for each open package whose brief is gone.
func propose(files *specfile.Change, packages []store.Package, briefs []specfile.Brief) []store.Proposal {
	var proposals []store.Proposal
	present := map[string]bool{}
	for _, brief := range briefs {
		files.Add(brief.Findings)
		proposals = append(proposals, brief.Proposal)
		present[strings.ToLower(brief.ID)] = true
	}
	for _, pkg := range packages {
		file := files.BriefFile(pkg.ID)
		if !pkg.Open() || present[strings.ToLower(pkg.ID)] || textfile.Exists(filepath.Join(files.Root, file)) {
			continue
		}
		cause := fmt.Sprintf("the brief of an open package is missing; restore it, or run `%s`",
			cmdline.Spec("drop", pkg.Ref(), "--reason", "<why>"))
		files.Faults = append(files.Faults, textfile.Fault{File: file, Line: 1, Cause: cause})
	}
	return proposals
}

// checkCapabilities faults a capability that differs from a living spec's only in case.
func checkCapabilities(files *specfile.Change, living []string) {
	seen := map[string]bool{}
	for _, requirement := range files.Requirements {
		name := requirement.Capability
		if seen[name] || slices.Contains(living, name) {
			continue
		}
		seen[name] = true
		if i := slices.IndexFunc(living, func(other string) bool { return strings.EqualFold(name, other) }); i >= 0 {
			cause := fmt.Sprintf("the capability %s differs from %s only in case", name, specfile.LivingFile(living[i]))
			files.Faults = append(files.Faults, textfile.Fault{File: requirement.File, Line: 1, Cause: cause})
		}
	}
}
