package specfile

import (
	"strings"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// Prose returns what one of the change's files, such as change.md, says to a reader: see ProseOf.
func (c *Change) Prose(name string) string { return ProseOf(c.Texts[c.Spec.Digests[name]]) }

// ProseOf returns a file's text without its front matter, its title and its requirements, and without
// the sections that are then empty or hold only a template's comments.
func ProseOf(text string) string {
	body := frontmatter.Body(text)
	outline := markdown.Scan(body)
	// Code is blank in the outline's prose, as comments are.
	says := func(start, end int) bool {
		for _, code := range outline.Code {
			if start <= code.Start && code.Start < end {
				return true
			}
		}
		return strings.TrimSpace(outline.Prose[start:end]) != ""
	}
	var parts []string
	end, below, requirement := len(body), 0, make([]bool, len(outline.Headings))
	for i, heading := range outline.Headings {
		requirement[i] = heading.Level == 3 && resemblesID(heading.Text) || heading.Level > 3 && i > 0 && requirement[i-1]
	}
	// Going backward, a heading stays if it has text, or if the last one that stayed lies below it.
	for i := len(outline.Headings) - 1; i >= 0; i-- {
		heading := outline.Headings[i]
		switch {
		case i == 0 && heading.Level == 1:
			parts = append(parts, body[heading.End:end])
		case !requirement[i] && (says(heading.End, end) || below > heading.Level):
			parts, below = append(parts, body[heading.Start:end]), heading.Level
		}
		end = heading.Start
	}
	prose := body[:end]
	for i := len(parts) - 1; i >= 0; i-- {
		prose += parts[i]
	}
	if kept := markdown.Scan(prose); strings.TrimSpace(kept.Prose) == "" && len(kept.Code) == 0 {
		return ""
	}
	return prose
}
