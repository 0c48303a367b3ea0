package flow

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

func (f *Flow) files(change store.Change) *specfile.Change {
	return specfile.ReadChange(f.Project.Home(change), change.Folder, change.ID)
}

func (f *Flow) revise(ctx context.Context, change store.Change, plan bool, flags Specification) (Outcome, error) {
	return f.move(ctx, change, func(o *Outcome) error {
		files := f.files(change)
		if flags.Verify != "" && files.Found && files.Spec.Verify == "" {
			// The flag that was left out the first time fills the blank, and overwrites nothing.
			if err := files.SetVerify(flags.Verify); err != nil {
				return err
			}
			files, o.Files = f.files(change), append(o.Files, files.Place.File)
		}
		revision, err := f.revision(ctx, change, files, files.Living(), plan, o)
		if err != nil {
			return err
		}
		revision.Found = append(revision.Found, flags.ignoredFlags(files, change.Revise())...)
		if o.Events, err = f.Store.Revise(ctx, change, revision); err != nil {
			return err
		}
		if o.Change, err = f.Store.Reread(ctx, change); err != nil {
			return err
		}
		return f.warnOfRivals(ctx, o, files.Spec.Requirements, revision.Living)
	})
}

// revision parses all of a change's files for the gate. What the gate is to write goes into o.Files.
func (f *Flow) revision(ctx context.Context, change store.Change, files *specfile.Change, living specfile.Living, plan bool, o *Outcome) (store.Revision, error) {
	revision := store.Revision{Plan: plan, Spec: files.Spec, Place: files.Place, Texts: files.Texts, Living: living.Living}
	if revision.Plans(change) {
		packages, err := f.Store.Packages(ctx, change)
		if err != nil {
			return revision, err
		}
		briefs := readBriefs(files, packages, o)
		if files.Spec.Size != store.Large {
			var written *specfile.Brief
			if briefs, written = generateBrief(change, files, packages, briefs); written != nil {
				files.Texts[written.Brief.Digest] = written.Text
				revision.Passed = func() error {
					o.Files = append(o.Files, written.Place.File)
					edit, err := specfile.OpenEdit(files.Root, written.Place.File)
					if err != nil {
						return err
					}
					edit.Set(written.Text)
					return edit.Save()
				}
			}
		}
		revision.Briefs = propose(files, packages, briefs)
	}
	checkCapabilities(files, living.Capabilities)
	warned := map[string]bool{}
	for _, doubt := range files.Doubts {
		// Briefs often share one command.
		if !warned[doubt.Cause] {
			warned[doubt.Cause] = true
			o.warn("%s", doubt.Error())
		}
	}
	change.Size = files.Spec.Size
	revision.Found = slices.Concat(
		refusalsAt("bad-file", append(files.Faults, living.Conflicts...), "mend the file, then run: "+change.Revise()),
		refusalsAt("open-question", files.Questions, "answer it and delete the mark, then run: "+change.Revise()))
	return revision, nil
}

// readBriefs reads the briefs of new and open packages.
func readBriefs(files *specfile.Change, packages []store.Package, o *Outcome) []specfile.Brief {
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
			o.warn("%s is %s, so the edit of its brief has no effect; new work needs a new brief", pkg.Ref(), pkg.State)
		}
	}
	return briefs
}

// propose hands the briefs' faults to files, with one for each open package whose brief is gone.
func propose(files *specfile.Change, packages []store.Package, briefs []specfile.Brief) []store.Proposal {
	proposals, present := make([]store.Proposal, len(briefs)), map[string]bool{}
	for i, brief := range briefs {
		files.Add(brief.Findings)
		proposals[i], present[strings.ToLower(brief.ID)] = brief.Proposal, true
	}
	for _, pkg := range packages {
		if file := files.BriefFile(pkg.ID); pkg.Open() && !present[strings.ToLower(pkg.ID)] && !textfile.Exists(filepath.Join(files.Root, file)) {
			cause := fmt.Sprintf("the brief of an open package is missing; restore it, or run `%sdrop %s --reason <why>`", cli, pkg.Ref())
			files.Faults = append(files.Faults, textfile.Fault{File: file, Line: 1, Cause: cause})
		}
	}
	return proposals
}

// generateBrief gives a trivial or medium change a package for the requirements that no other covers,
// or brings the one it has up to date. It returns the briefs, and the one to write if any.
func generateBrief(change store.Change, files *specfile.Change, packages []store.Package, briefs []specfile.Brief) ([]specfile.Brief, *specfile.Brief) {
	index := slices.IndexFunc(briefs, specfile.Brief.Generated)
	var uncovered []string
	for _, requirement := range files.Requirements {
		id := requirement.ID()
		delivered := slices.ContainsFunc(packages, func(p store.Package) bool { return p.State == store.Done && p.Covers[id] == requirement.Digest })
		planned := slices.ContainsFunc(briefs, func(b specfile.Brief) bool { return !b.Generated() && slices.Contains(b.Brief.Satisfies, id) })
		if !delivered && !planned && !slices.Contains(uncovered, id) {
			uncovered = append(uncovered, id)
		}
	}
	// Someone who writes briefs by hand is told what they left uncovered.
	if index < 0 && (len(briefs) > 0 || len(uncovered) == 0) {
		return briefs, nil
	}
	before := ""
	if index < 0 {
		index, briefs = 0, []specfile.Brief{files.NewBrief(nextPackageID(files, packages))}
	} else {
		before = briefs[index].Text
	}
	brief := briefs[index]
	if !slices.Equal(brief.Brief.Satisfies, uncovered) {
		brief = brief.With("satisfies", "["+strings.Join(uncovered, ", ")+"]")
	}
	// A command that its author changed stays theirs.
	if brief.Brief.Verify == change.Verify && change.Verify != files.Spec.Verify {
		brief = brief.With("verify", frontmatter.Quote(files.Spec.Verify))
	}
	if brief.Brief.Verify == files.Spec.Verify && (files.Spec.Verify == "" || len(files.Faults) > 0) {
		// The gate names that fault in change.md, where it can be mended.
		brief = brief.With("verify", "true")
	}
	if briefs[index] = brief; brief.Text == before {
		return briefs, nil
	}
	return briefs, &brief
}

// nextPackageID returns the id of an open package whose brief is lost, or else the next free one.
func nextPackageID(files *specfile.Change, packages []store.Package) string {
	ids := files.BriefIDs()
	for _, pkg := range packages {
		if pkg.Open() && len(pkg.Owns) == 0 && !slices.Contains(ids, pkg.ID) {
			return pkg.ID
		}
		ids = append(ids, pkg.ID)
	}
	highest := 0
	for _, id := range ids {
		number, _ := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(id), "P")) // other ids count as 0
		highest = max(highest, number)
	}
	return "P" + strconv.Itoa(highest+1)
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
			cause := fmt.Sprintf("the capability %s differs from %s/%s.md only in case", name, project.SpecsDir, living[i])
			files.Faults = append(files.Faults, textfile.Fault{File: requirement.File, Line: 1, Cause: cause})
		}
	}
}
