package revision

import (
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// generate gives a trivial or medium change a package for the requirements that no other covers,
// or brings the one it has up to date. It returns the briefs with that one among them.
func (r *Revision) generate(
	change store.Change, files *specfile.Change, packages []store.Package, briefs []specfile.Brief,
) []specfile.Brief {
	uncovered := uncoveredRequirements(files, packages, briefs)
	index := slices.IndexFunc(briefs, specfile.Brief.Generated)
	before := ""
	switch {
	case index >= 0:
		before = briefs[index].Text
	case len(briefs) > 0 || (len(uncovered) == 0 && !needsFirstPackage(files, packages)):
		// Someone who writes briefs by hand is told what they left uncovered.
		return briefs
	default:
		briefs = []specfile.Brief{files.NewBrief(nextPackageID(files, packages))}
		index = 0
	}
	brief := updated(files.Retyped(briefs[index]), change, files, uncovered)
	briefs[index] = brief
	if brief.Text != before {
		files.Texts[brief.Brief.Digest] = brief.Text
		r.Generated = brief.Place.File
		r.Passed = func() error { return save(files.Root, brief) }
	}
	return briefs
}

// needsFirstPackage reports whether a change whose work no requirement has to call for has delivered nothing yet.
func needsFirstPackage(files *specfile.Change, packages []store.Package) bool {
	isDone := func(p store.Package) bool { return p.In(store.StateDone) }
	return !files.Spec.Type.NeedsRequirement() && !slices.ContainsFunc(packages, isDone)
}

// uncoveredRequirements returns those that are neither delivered nor in a brief that was written by hand.
func uncoveredRequirements(files *specfile.Change, packages []store.Package, briefs []specfile.Brief) []string {
	var uncovered []string
	for _, requirement := range files.Requirements {
		id := requirement.ID()
		delivers := func(p store.Package) bool { return p.Delivers(requirement.Requirement) }
		delivered := slices.ContainsFunc(packages, delivers)
		planned := slices.ContainsFunc(briefs, func(b specfile.Brief) bool {
			return !b.Generated() && slices.Contains(b.Brief.Satisfies, id)
		})
		if !delivered && !planned && !slices.Contains(uncovered, id) {
			uncovered = append(uncovered, id)
		}
	}
	return uncovered
}

func updated(brief specfile.Brief, change store.Change, files *specfile.Change, satisfies []string) specfile.Brief {
	if !slices.Equal(brief.Brief.Satisfies, satisfies) {
		brief = brief.With("satisfies", "["+strings.Join(satisfies, ", ")+"]")
	}
	// A command that its author changed stays theirs.
	if brief.Brief.Verify == change.Verify && change.Verify != files.Spec.Verify {
		brief = brief.With("verify", frontmatter.Quote(files.Spec.Verify))
	}
	if brief.Brief.Verify == files.Spec.Verify && (files.Spec.Verify == "" || len(files.Faults) > 0) {
		// The gate names that fault in change.md, where it can be mended.
		brief = brief.With("verify", "true")
	}
	return brief
}

func save(root string, brief specfile.Brief) error {
	edit, err := specfile.OpenEdit(root, brief.Place.File)
	if err != nil {
		return err
	}
	edit.Set(brief.Text)
	return edit.Save()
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
