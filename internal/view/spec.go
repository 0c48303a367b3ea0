package view

import (
	"context"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// SpecList is all living specs, each with how many of its requirements hold.
type SpecList struct {
	Specs []ListedSpec
	Tally Tally
	// WeaklyShown counts the requirements whose evidence is all weak.
	WeaklyShown int
	Checks      Checks
}

// ListedSpec is one spec of a SpecList.
type ListedSpec struct {
	Capability  string
	Tally       Tally
	WeaklyShown int
}

// ListSpecs counts the requirements of the living specs. It asks the store only about those that have tests.
func ListSpecs(ctx context.Context, w *workspace.Workspace, specs specfile.Living) (SpecList, error) {
	checks := ReadChecks(ctx, w.Project)
	all := lists.Map(specs.Requirements, checks.Of)
	byCapability := map[string][]Checked{}
	weaklyShown := map[string]int{}
	list := SpecList{Tally: TallyOf(all), Checks: checks}
	for _, r := range all {
		byCapability[r.Capability] = append(byCapability[r.Capability], r)
		proved, err := ReadProved(ctx, w, r)
		if err != nil {
			return SpecList{}, err
		}
		if OnlyWeak(proved.Tests) {
			weaklyShown[r.Capability]++
			list.WeaklyShown++
		}
	}
	for _, capability := range specs.Capabilities {
		list.Specs = append(list.Specs, ListedSpec{
			Capability: capability, Tally: TallyOf(byCapability[capability]), WeaklyShown: weaklyShown[capability],
		})
	}
	return list, nil
}

// SpecDetail is one living spec, with the proof of each requirement.
type SpecDetail struct {
	Capability string
	// Title is the heading that the file starts with, or else the capability.
	Title string
	// Parts are the rest of the file, in its order.
	Parts  []SpecPart
	Faults []textfile.Fault
	Tally  Tally
	// WeaklyShown counts the requirements whose evidence is all weak.
	WeaklyShown int
	Checks      Checks
}

// SpecPart is a requirement, or else a heading and the prose below it. Either of those two may be empty.
type SpecPart struct {
	Requirement *Proved
	// Heading is above the level of requirements. Lower ones are part of the Prose.
	Heading, Prose string
}

// ReadSpecDetail adds the proof to a living spec.
func ReadSpecDetail(ctx context.Context, w *workspace.Workspace, spec specfile.Spec) (SpecDetail, error) {
	checks := ReadChecks(ctx, w.Project)
	unplaced := lists.Map(spec.Requirements, checks.Of)
	detail := SpecDetail{Capability: spec.Capability, Faults: spec.Faults, Tally: TallyOf(unplaced), Checks: checks}
	sections, _ := specfile.Sections(specfile.LivingFile(spec.Capability), spec.Text) // the spec has the faults
	sections[0].Text = frontmatter.Body(sections[0].Text)
	for _, section := range sections {
		if section.ID == "" {
			detail.addProse(section.Text)
			continue
		}
		proved, err := ReadProved(ctx, w, unplaced[0])
		if err != nil {
			return SpecDetail{}, err
		}
		unplaced = unplaced[1:]
		detail.Parts = append(detail.Parts, SpecPart{Requirement: &proved})
		if OnlyWeak(proved.Tests) {
			detail.WeaklyShown++
		}
	}
	if detail.Title == "" {
		detail.Title = spec.Capability
	}
	return detail, nil
}

// addProse adds a section of the file that is no requirement.
func (d *SpecDetail) addProse(text string) {
	const requirementLevel = 3
	part := SpecPart{Prose: text}
	headings := markdown.Scan(text).Headings
	if len(headings) > 0 && headings[0].Start == 0 && headings[0].Level < requirementLevel {
		part = SpecPart{Heading: headings[0].Text, Prose: text[headings[0].End:]}
		if headings[0].Level == 1 && d.Title == "" && len(d.Parts) == 0 {
			d.Title = part.Heading
			part.Heading = ""
		}
	}
	if outline := markdown.Scan(part.Prose); strings.TrimSpace(outline.Prose) == "" && len(outline.Code) == 0 {
		part.Prose = "" // it has only comments
	}
	last := len(d.Parts) - 1
	switch {
	case part.Heading == "" && part.Prose == "":
	case part.Heading == "" && last >= 0 && d.Parts[last].Requirement == nil:
		d.Parts[last].Prose += part.Prose
	default:
		d.Parts = append(d.Parts, part)
	}
}
