package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// The sections of a delta. A requirement in none of them is in a whole spec.
const (
	added    = "ADDED"
	modified = "MODIFIED"
	removed  = "REMOVED"
	renamed  = "RENAMED"
)

// document is a spec.md, be it a whole spec or a delta.
type document struct {
	// file is relative to the source folder, and capability is our name for the folder that contains it.
	file, capability, text string
	outline                markdown.Outline
	blocks                 []block
	// sections are the delta sections.
	sections []section
	// strays are headings that OpenSpec would not take for a requirement's, or that end one of ours early.
	strays []markdown.Heading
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
	// section is the kind of the delta section that it is in, or "".
	section   string
	scenarios []string
}

// section is a part of a delta, such as "## ADDED Requirements".
type section struct {
	span
	kind string
}

// requirementName returns the name in a heading's text such as "Requirement: Lockout".
func requirementName(heading string) (string, bool) {
	label, name := specfile.CutHeading(heading)
	return name, name != "" && strings.EqualFold(label, "Requirement")
}

// sectionKind returns the kind of delta section that a heading's text such as "ADDED Requirements" starts, or "".
func sectionKind(heading string) string {
	words := strings.Fields(strings.ToUpper(heading))
	if len(words) != 2 || words[1] != "REQUIREMENTS" {
		return ""
	}
	switch words[0] {
	case added, modified, removed, renamed:
		return words[0]
	}
	return ""
}

// parse fails for a text whose requirements cannot be told apart.
func parse(file, capability, text string) (*document, error) {
	d := &document{file: file, capability: capability, text: text, outline: markdown.Scan(text)}
	if d.outline.Unclosed > 0 {
		const cause = "this code fence or comment is never closed, so it hides the rest of the file"
		return nil, d.fault(d.outline.Unclosed, cause)
	}
	conflict := conflictOffset(d.outline)
	if conflict >= 0 {
		line := 1 + strings.Count(text[:conflict], "\n")
		return nil, d.fault(line, "a git conflict marker; resolve the conflict")
	}
	if err := d.readHeadings(); err != nil {
		return nil, err
	}
	d.findNearHeadings()
	return d, nil
}

func (d *document) fault(line int, cause string) error {
	return &textfile.Fault{File: d.file, Line: line, Cause: cause}
}

// conflictOffset returns where the first of git's conflict markers starts, or -1.
func conflictOffset(outline markdown.Outline) int {
	return strings.Index("\n"+outline.Prose, "\n<<<<<<< ")
}

// readHeadings finds the blocks, the sections and the strays among the headings.
func (d *document) readHeadings() error {
	kind := ""
	inBlock := false
	for i, heading := range d.outline.Headings {
		name, isRequirement := requirementName(heading.Text)
		// A line of dashes or equals signs makes the text above it a heading, which is seldom meant.
		underlined := heading.Level < 3 && d.text[heading.Start] != '#'
		endsBlockEarly := inBlock && (heading.Level == 3 || underlined)
		switch {
		case heading.Level == 3 && strings.HasPrefix(heading.Text, "REQ-"):
			return d.fault(heading.Line,
				"this heading would read as a number of dotclaude's; write it as `### Requirement: <name>`")
		case heading.Level == 3 && isRequirement:
			d.blocks = append(d.blocks, block{span: d.spanOf(i), name: name, section: kind})
			inBlock = true
		case isRequirement || endsBlockEarly:
			d.strays = append(d.strays, heading)
			if heading.Level <= 3 {
				inBlock = false
			}
		case heading.Level <= 2:
			inBlock = false
			kind = sectionKind(heading.Text)
			if kind != "" {
				d.sections = append(d.sections, section{span: d.spanOf(i), kind: kind})
			}
		case heading.Level == 4 && inBlock:
			last := &d.blocks[len(d.blocks)-1]
			last.scenarios = append(last.scenarios, heading.Text)
		}
	}
	return nil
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

// findNearHeadings adds to the strays each line such as "###Requirement: Lockout", which Markdown takes for text.
func (d *document) findNearHeadings() {
	number := 0
	for line := range strings.Lines(d.outline.Prose) {
		number++
		if !strings.HasPrefix(line, "#") {
			continue
		}
		text := strings.TrimSpace(strings.TrimLeft(line, "#"))
		_, meant := requirementName(text)
		if meant && !d.hasHeadingAt(number) {
			d.strays = append(d.strays, markdown.Heading{Line: number, Text: text})
		}
	}
}

func (d *document) hasHeadingAt(line int) bool {
	return slices.ContainsFunc(d.outline.Headings, func(h markdown.Heading) bool { return h.Line == line })
}

// bodyOf returns the text under a heading.
func (d *document) bodyOf(s span) string { return d.text[s.body:s.end] }

// verbatim returns a block as it was typed.
func (d *document) verbatim(b block) string { return d.text[b.start:b.end] }

// numbered returns a block under a heading of ours, with the number.
func (d *document) numbered(b block, number int64) string {
	return specfile.Heading(number, b.name) + d.bodyOf(b.span)
}

// mention is a requirement that a bullet names, after a label such as FROM, or none.
type mention struct {
	label, name string
	line        int
}

// mentions reads the bullets of a REMOVED or RENAMED section, such as "- FROM: `### Requirement: Lockout`".
func (d *document) mentions(s section) []mention {
	var found []mention
	for i, line := range strings.Split(d.bodyOf(s.span), "\n") {
		bullet, heading, ok := strings.Cut(line, "###")
		if !ok || strings.TrimSpace(bullet) == "" {
			continue
		}
		if strings.Contains(bullet, "`") {
			closing := strings.LastIndex(heading, "`")
			if closing < 0 {
				continue
			}
			heading = heading[:closing]
		}
		if name, isRequirement := requirementName(heading); isRequirement {
			label := strings.ToUpper(strings.Trim(bullet, " \t-*+:`"))
			found = append(found, mention{label: label, name: name, line: s.line + 1 + i})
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
