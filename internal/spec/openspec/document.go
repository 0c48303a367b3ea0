package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// The kinds of section: the four of a delta, and `## Requirements` of a whole spec.
const (
	added    = "ADDED"
	modified = "MODIFIED"
	removed  = "REMOVED"
	renamed  = "RENAMED"
	whole    = "REQUIREMENTS"
)

// role is what a spec.md is, by its place in the source.
type role int

const (
	asSpec role = iota
	asDelta
)

// reads reports whether OpenSpec reads sections of the kind in a file with the role.
func (r role) reads(kind string) bool { return kind != "" && (kind == whole) == (r == asSpec) }

// document is a spec.md, be it a whole spec or a delta.
type document struct {
	// file is relative to the source folder, and capability is our name for the folder that contains it.
	file, capability, text string
	role                   role
	outline                markdown.Outline
	lines                  []sourceLine
	// sections are all of the text, in order.
	sections []section
	// blocks are the requirements.
	blocks []block
}

// span is a heading and the text under it. The heading runs from the offset start to body, and the text on to end.
type span struct {
	line             int
	start, body, end int
}

// block is one requirement.
type block struct {
	span
	name string
	// section is the kind of the section that it is in.
	section string
	// cutBy is the heading that ends it for us, where OpenSpec reads on. Its Line is 0 if none does.
	cutBy markdown.Heading
}

// section is a part of a file, such as "## ADDED Requirements". The first has what stands above any such heading.
type section struct {
	title, kind string
	// line is that of its heading, and lastLine its last.
	line, lastLine int
	// counts says that the requirements in it are carried over.
	counts bool
}

func (s section) contains(line int) bool { return s.line < line && line <= s.lastLine }

// sectionKind returns the kind of section that a heading's text such as "ADDED Requirements" starts, or "".
func sectionKind(heading string) string {
	title := strings.Join(strings.Fields(strings.ToUpper(heading)), " ")
	if title == whole {
		return whole
	}
	for _, kind := range []string{added, modified, removed, renamed} {
		if title == kind+" "+whole {
			return kind
		}
	}
	return ""
}

// parse fails for a text whose requirements cannot be told apart.
func parse(file, capability, text string, role role) (*document, error) {
	d := &document{file: file, capability: capability, role: role, lines: readLines(text)}
	d.text = spaceHeadings(text, d.lines)
	d.outline = markdown.Scan(d.text)
	if d.outline.Unclosed > 0 {
		const cause = "this code fence or comment is never closed, so it hides the rest of the file"
		return nil, d.fault(d.outline.Unclosed, cause)
	}
	conflict := conflictOffset(d.outline)
	if conflict >= 0 {
		return nil, d.fault(d.lineAt(conflict), textfile.ConflictCause+"; resolve the conflict")
	}
	if line := specfile.FirstRequirementLine(d.outline); line > 0 {
		return nil, d.fault(line, "this heading would read as a number of dotclaude's; "+
			"write it as `### Requirement: <name>`, or start it with another word")
	}
	d.readSections()
	d.chooseSections()
	d.readBlocks()
	return d, nil
}

// spaceHeadings puts a plain space into each line such as "###Requirement: Lockout", which is a heading for OpenSpec
// and text for Markdown.
func spaceHeadings(text string, lines []sourceLine) string {
	prose := strings.Split(markdown.Scan(text).Prose, "\n")
	spaced := make([]string, len(lines))
	for i, line := range lines {
		spaced[i] = line.text
		if !strings.HasPrefix(prose[i], "##") {
			continue
		}
		if title, ok := sectionTitle(line.text); ok && !line.fenced {
			spaced[i] = "## " + title
		} else if line.requirement != "" {
			spaced[i] = "### " + strings.TrimSpace(strings.TrimPrefix(line.text, "###"))
		}
	}
	return strings.Join(spaced, "\n")
}

func (d *document) fault(line int, cause string) error {
	return &textfile.Fault{File: d.file, Line: line, Cause: cause}
}

func (d *document) lineAt(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }

// conflictOffset returns where the first of git's conflict markers starts, or -1.
func conflictOffset(outline markdown.Outline) int {
	return strings.Index("\n"+outline.Prose, "\n"+specfile.ConflictMarker)
}

// startsSection reports whether a heading starts a section. For OpenSpec a title or an underlined heading starts none.
func (d *document) startsSection(heading markdown.Heading) bool {
	if heading.Level <= 2 && sectionKind(heading.Text) != "" {
		return true
	}
	_, meantAsRequirement := requirementName(heading.Text)
	hasHashes := strings.HasPrefix(strings.TrimLeft(d.text[heading.Start:], " "), "##")
	return heading.Level == 2 && hasHashes && !meantAsRequirement
}

func (d *document) readSections() {
	d.sections = []section{{lastLine: len(d.lines)}}
	for _, heading := range d.outline.Headings {
		if d.startsSection(heading) {
			d.sections[len(d.sections)-1].lastLine = heading.Line - 1
			d.sections = append(d.sections, section{
				title: heading.Text, kind: sectionKind(heading.Text), line: heading.Line, lastLine: len(d.lines),
			})
		}
	}
}

// hasReadSection reports whether the file has a section that OpenSpec reads.
func (d *document) hasReadSection() bool {
	return slices.ContainsFunc(d.sections, func(s section) bool { return d.role.reads(s.kind) })
}

// chooseSections marks those that count. In a file without the sections that OpenSpec reads, it would find nothing.
// Such a file is a delta that was saved as a spec, or the reverse, and is read as it was meant.
func (d *document) chooseSections() {
	isUsual := d.hasReadSection()
	for i, s := range d.sections {
		isPlain := s.line == 0 || s.kind == whole || s.kind == added
		d.sections[i].counts = d.role.reads(s.kind) || (!isUsual && isPlain)
	}
}

// sectionAt returns the section that a line is in, or starts.
func (d *document) sectionAt(line int) section {
	return d.sections[slices.IndexFunc(d.sections, func(s section) bool { return line <= s.lastLine })]
}

// linesOf returns the lines below a section's heading.
func (d *document) linesOf(s section) []sourceLine { return d.lines[s.line:s.lastLine] }

func (d *document) readBlocks() {
	for i, heading := range d.outline.Headings {
		if heading.Level != 3 {
			continue
		}
		name, isRequirement := requirementName(heading.Text)
		s := d.sectionAt(heading.Line)
		if isRequirement && s.counts {
			d.blocks = append(d.blocks, block{span: d.spanOf(i), name: name, section: s.kind, cutBy: d.cutOf(i)})
		}
	}
}

// spanOf returns the span of the heading with that index. It ends at the next heading that is not below it.
func (d *document) spanOf(index int) span {
	heading := d.outline.Headings[index]
	s := span{line: heading.Line, start: heading.Start, body: heading.End, end: len(d.text)}
	for _, next := range d.outline.Headings[index+1:] {
		if next.Level <= heading.Level {
			s.end = next.Start
			break
		}
	}
	return s
}

// cutOf returns block.cutBy for the requirement's heading with that index.
// A heading without text, which only groups the requirements below it, cuts nothing off.
func (d *document) cutOf(index int) markdown.Heading {
	for i := index + 1; i < len(d.outline.Headings); i++ {
		next := d.outline.Headings[i]
		if next.Level > 3 {
			continue
		}
		_, isRequirement := requirementName(next.Text)
		if isRequirement || d.startsSection(next) {
			break
		}
		// A line of dashes or equals signs makes the text above it a heading, which is seldom meant.
		underlined := !strings.HasPrefix(strings.TrimLeft(d.text[next.Start:], " "), "#")
		if underlined || d.hasOwnText(i) {
			return next
		}
	}
	return markdown.Heading{}
}

// hasOwnText reports whether anything stands between a heading and the next that could be a requirement's.
func (d *document) hasOwnText(index int) bool {
	end := len(d.text)
	for _, next := range d.outline.Headings[index+1:] {
		if next.Level <= 3 {
			end = next.Start
			break
		}
	}
	return strings.TrimSpace(d.text[d.outline.Headings[index].End:end]) != ""
}

// bodyOf returns the text under a heading, in a form that neither removes a requirement nor exempts it from proof.
func (d *document) bodyOf(s span) string {
	text := d.text[s.body:s.end]
	return escapeMarks(text, marksIn(text))
}

// verbatim returns a block as it was typed.
func (d *document) verbatim(b block) string { return d.text[b.start:b.end] }

// numbered returns a block under a heading of ours, with the number.
func (d *document) numbered(b block, number int64) string {
	return specfile.Heading(number, b.name) + d.bodyOf(b.span)
}

// mentions returns those in a REMOVED or RENAMED section.
func (d *document) mentions(s section) []mention {
	var found []mention
	for _, line := range d.linesOf(s) {
		m, ok := line.mention()
		if ok && (m.label == "") == (s.kind == removed) {
			found = append(found, m)
		}
	}
	return found
}

// rewrite returns the text with each block replaced, in order.
// Its front matter becomes a code block, since the file that it goes into has front matter of ours.
func (d *document) rewrite(replace func(block) string) string {
	var out strings.Builder
	copied := 0
	front := frontmatter.Parse(d.text)
	bodyStart := len(d.text) - len(front.Body)
	blockInFrontMatter := len(d.blocks) > 0 && d.blocks[0].start < bodyStart
	if front.Start > 0 && !blockInFrontMatter {
		out.WriteString("```yaml\n" + strings.TrimRight(d.text[:bodyStart], "\n") + "\n```\n")
		copied = bodyStart
	}
	for _, b := range d.blocks {
		out.WriteString(d.text[copied:b.start])
		out.WriteString(replace(b))
		copied = b.end
	}
	out.WriteString(d.text[copied:])
	return strings.TrimRight(out.String(), "\n") + "\n"
}
