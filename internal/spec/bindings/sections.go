package bindings

import (
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
)

// Sections cuts the text of a file before each entry, and the comments right above that. The first section is what
// stands before them all.
func Sections(name, text string) ([]specfile.Section, []textfile.Fault) {
	f := newFile(name, text)
	sections := []specfile.Section{{}}
	start := 0
	cut := func(end int) {
		for _, line := range f.lines[start:end] {
			sections[len(sections)-1].Text += line + "\n"
		}
		start = end
	}
	for _, entry := range f.Entries {
		first := entry.Line - 1
		comment := indentOf(f.lines[first]) + "#"
		for first > start && strings.HasPrefix(f.lines[first-1], comment) {
			first--
		}
		cut(first)
		sections = append(sections, specfile.Section{ID: entry.ID()})
	}
	cut(len(f.lines))
	return sections, f.Faults
}
