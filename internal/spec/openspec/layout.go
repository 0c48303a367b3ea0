package openspec

import (
	"cmp"
	"slices"
	"strings"

	"dotclaude/internal/text/markdown"
)

// askIfRequirement is the question about a text that may have been meant as a requirement.
const askIfRequirement = "should %q be a requirement? If so, give it a heading with a free number in requirements/."

// layoutFindings returns where a file is not carried over as OpenSpec reads it, or has text where OpenSpec would
// not look. The questions are for a delta, whose other text never reaches a living spec.
func (d *document) layoutFindings() []finding {
	findings := slices.Concat(
		d.unusualBlocks(), d.requirementsOutside(), d.strayHeadings(), d.strayLines(), d.emptySections())
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}

// unusualBlocks finds the requirements that OpenSpec does not read, or reads further than we do.
func (d *document) unusualBlocks() []finding {
	var findings []finding
	for _, b := range d.blocks {
		line := d.lines[b.line-1]
		if line.requirement == "" || line.section != b.section || !d.role.reads(b.section) {
			findings = append(findings, noted(d.file, b.line,
				"%q is imported, though OpenSpec reads only a plain `### Requirement: <name>` under %s",
				b.name, d.role.sectionNames()))
		}
		if b.cutBy.Line == 0 {
			continue
		}
		f := noted(d.file, b.cutBy.Line,
			"the heading %q ends the requirement above it; what follows is kept as text", b.cutBy.Text)
		if b.section != removed {
			f = f.asking("does the text from %q on belong to %q? If so, make that a level-4 heading or plain text.",
				b.cutBy.Text, b.name)
		}
		findings = append(findings, f)
	}
	return findings
}

func (r role) sectionNames() string {
	if r == asSpec {
		return "the first `## Requirements`"
	}
	return "`## ADDED`, `MODIFIED`, `REMOVED` or `RENAMED Requirements`"
}

// strayHeadings finds the headings that look like a requirement's, or stand in the place of one, and start none.
func (d *document) strayHeadings() []finding {
	var findings []finding
	// covered says that a heading of level 4 or below belongs to something that is carried over or reported.
	covered := false
	for i, heading := range d.outline.Headings {
		_, isRequirement := requirementName(heading.Text)
		s := d.sectionAt(heading.Line)
		isPlace := d.role.reads(s.kind) && !d.startsSection(heading) && (heading.Level <= 3 || !covered)
		isStray := isPlace && d.hasOwnText(i)
		if isRequirement {
			isStray = heading.Level != 3
		}
		if isStray && !d.cutsBlock(heading) {
			findings = append(findings, d.malformed(heading.Text, heading.Line))
		}
		covered = !d.startsSection(heading)
	}
	return findings
}

func (d *document) cutsBlock(heading markdown.Heading) bool {
	return slices.ContainsFunc(d.blocks, func(b block) bool { return b.cutBy.Line == heading.Line })
}

func (d *document) malformed(text string, line int) finding {
	f := skipped(d.file, line, "%q is kept as text only, since its heading is not `### Requirement: <name>`", text)
	if !d.isMeantAsDelta(line) {
		return f
	}
	return f.asking(askIfRequirement, text)
}

// requirementsOutside finds the well-formed headings in a section that does not count, such as "## Notes".
func (d *document) requirementsOutside() []finding {
	var findings []finding
	for _, heading := range d.outline.Headings {
		name, isRequirement := requirementName(heading.Text)
		if isRequirement && heading.Level == 3 && !d.sectionAt(heading.Line).counts {
			findings = append(findings, d.outsideSections(name, heading.Line))
		}
	}
	return findings
}

func (d *document) outsideSections(name string, line int) finding {
	place := "above the first section"
	if s := d.sectionAt(line); s.line > 0 {
		place = "under `## " + s.title + "`"
	}
	f := skipped(d.file, line,
		"%q stands %s, where OpenSpec reads no requirement, and is kept as text only", name, place)
	if !d.isMeantAsDelta(line) {
		return f
	}
	return f.asking(askIfRequirement, name)
}

// isMeantAsDelta tells a line under a heading such as "## Added" or "## New Requirements" from one under "## Notes".
// In a file that would otherwise do nothing, every line is.
func (d *document) isMeantAsDelta(line int) bool {
	s := d.sectionAt(line)
	if s.line == 0 || !d.hasReadSection() {
		return true
	}
	title := strings.ToUpper(s.title)
	words := []string{"REQUIREMENT", added, modified, removed, renamed, "CHANGED", "UPDATED", "DELETED"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(title, word) })
}

// strayLines finds the lines that look like a requirement's heading, and that Markdown takes for none.
func (d *document) strayLines() []finding {
	isHeading := map[int]bool{}
	for _, heading := range d.outline.Headings {
		isHeading[heading.Line] = true
	}
	var findings []finding
	for i, prose := range strings.Split(d.outline.Prose, "\n") {
		line := d.lines[i]
		if isHeading[line.number] {
			continue
		}
		if line.requirement != "" && d.role.reads(line.section) {
			f := skipped(d.file, line.number,
				"%q is a requirement for OpenSpec, but stands in a comment or in code, and is kept so",
				line.requirement)
			findings = append(findings, f.asking(askIfRequirement, line.requirement))
			continue
		}
		if _, isMention := line.mention(); isMention && d.isAboutNames(line.number) {
			continue
		}
		if text, ok := nearHeading(prose, line); ok {
			findings = append(findings, d.malformed(text, line.number))
		}
	}
	return findings
}

// isAboutNames reports whether a line is in a section that may name requirements in bullets.
func (d *document) isAboutNames(line int) bool {
	kind := d.sectionAt(line).kind
	return kind == removed || kind == renamed
}

// nearHeading returns the text of a line such as "**Requirement: Lockout**", or of a heading in a list, in a quote or
// too far indented. prose is the line without its code and comments.
func nearHeading(prose string, line sourceLine) (string, bool) {
	isIndented := !line.fenced && line.requirement == "" && exactRequirementName(strings.TrimSpace(line.text)) != ""
	if isIndented {
		prose = line.text
	}
	text := strings.TrimLeft(prose, "#*_>-+ \t\u00a0")
	markup := strings.TrimSuffix(prose, text)
	text = strings.TrimSpace(strings.ReplaceAll(text, "**", ""))
	_, isRequirement := requirementName(text)
	return text, isRequirement && (strings.Contains(markup, "#") || strings.HasPrefix(markup, "**"))
}

// emptySections finds the sections that have text, but neither a requirement nor a heading that is reported instead.
func (d *document) emptySections() []finding {
	var findings []finding
	for _, s := range d.sections {
		if !d.role.reads(s.kind) || s.kind == removed || s.kind == renamed {
			continue
		}
		isInside := func(h markdown.Heading) bool { return s.contains(h.Line) }
		text := d.textOf(s)
		if slices.ContainsFunc(d.outline.Headings, isInside) || text == "" {
			continue
		}
		f := skipped(d.file, s.line, "this section has no `### Requirement: <name>`, so it is kept as text only")
		// Unlike "None.", a list or a rule says something.
		if countRules(text) > 0 || isListItem(text) && !strings.Contains(strings.ToLower(text), "none") {
			f = f.asking(askIfRequirement, "the text under "+s.title)
		}
		findings = append(findings, f)
	}
	return findings
}

// textOf returns the text below a section's heading, without the space around it.
func (d *document) textOf(s section) string {
	var text strings.Builder
	for _, line := range d.linesOf(s) {
		text.WriteString(line.text + "\n")
	}
	return strings.TrimSpace(text.String())
}
