package specfile

import (
	"slices"
	"strings"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// Prose returns what one of the change's files, such as change.md, says to a reader: see ProseOf.
func (c *Change) Prose(name string) string { return ProseOf(c.Texts[c.Spec.Digests[name]]) }

// ProseOf returns a file's text without its front matter, its title and its requirements, and without
// the sections that are then empty or have only a template's comments.
func ProseOf(text string) string {
	body := frontmatter.Body(text)
	outline := markdown.Scan(body)
	inRequirement := requirementHeadings(outline.Headings)

	// Going backward, a heading stays if it has text, or if the last one that stayed lies below it.
	var parts []string
	end := len(body)
	keptLevel := 0
	for i, heading := range slices.Backward(outline.Headings) {
		isTitle := i == 0 && heading.Level == 1
		switch {
		case isTitle:
			parts = append(parts, body[heading.End:end])
		case !inRequirement[i] && (hasContent(outline, heading.End, end) || keptLevel > heading.Level):
			parts = append(parts, body[heading.Start:end])
			keptLevel = heading.Level
		}
		end = heading.Start
	}
	parts = append(parts, body[:end])
	slices.Reverse(parts)

	prose := strings.Join(parts, "")
	kept := markdown.Scan(prose)
	if strings.TrimSpace(kept.Prose) == "" && len(kept.Code) == 0 {
		return ""
	}
	return prose
}

// requirementHeadings reports for each heading whether it starts a requirement or lies inside one.
func requirementHeadings(headings []markdown.Heading) []bool {
	marks := make([]bool, len(headings))
	inside := false
	for i, heading := range headings {
		if heading.Level <= 3 {
			inside = heading.Level == 3 && resemblesID(heading.Text)
		}
		marks[i] = inside
	}
	return marks
}

// hasContent reports whether there is code, or text other than comments, between two offsets.
func hasContent(outline markdown.Outline, start, end int) bool {
	// Code is blank in the outline's prose, as comments are.
	for _, code := range outline.Code {
		if start <= code.Start && code.Start < end {
			return true
		}
	}
	return strings.TrimSpace(outline.Prose[start:end]) != ""
}
