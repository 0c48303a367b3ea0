package specfile

import "dotclaude/internal/sys/textfile"

// Section is one part of a file's text. The sections of a file, in order, are all of it.
type Section struct {
	// ID is that of the requirement which the section is about. It is empty for other text.
	ID   string
	Text string
	// Digest is that of the requirement, in a living spec.
	Digest string
}

// Sections cuts Markdown before each heading at which a requirement would end. The first section is what stands
// before those, with the front matter. The faults are what hides some of the text.
func Sections(name, text string) ([]Section, []textfile.Fault) {
	var findings Findings
	doc := findings.parse(name, text, "spec", "capability", "")
	requirements := map[int]Section{}
	for _, r := range doc.requirements("") {
		requirements[r.start] = Section{ID: r.ID(), Digest: r.Digest}
	}
	bodyStart := len(text) - len(doc.Body)
	sections := []Section{{}}
	start := 0
	for _, heading := range doc.outline.Headings {
		if heading.Level > 3 {
			continue
		}
		end := bodyStart + heading.Start
		sections[len(sections)-1].Text = text[start:end]
		sections = append(sections, requirements[heading.Start])
		start = end
	}
	sections[len(sections)-1].Text = text[start:]
	return sections, append(findings.Conflicts, findings.Opaque...)
}
