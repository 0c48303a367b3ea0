package bindings

import (
	"slices"
	"strings"
)

// Source returns the lines of a requirement's entries, as they were typed.
func (f *File) Source(number int64) string {
	var text strings.Builder
	for _, entry := range f.EntriesOf(number) {
		for _, line := range f.lines[entry.Line-1 : entry.end] {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// TestsIn returns the tests in what Source returned.
func TestsIn(source string) []string {
	var names []string
	for _, entry := range newFile("", source).Entries {
		names = append(names, entry.Tests()...)
	}
	return names
}

// Restore gives an entry the layout and the comments that it had in source, which may be from before a renumber.
// It leaves alone an entry that has other tests by now, or a comment that would be lost.
func (f *File) Restore(number int64, source string) {
	old := newFile(f.Path, source)
	entries := f.EntriesOf(number)
	if len(old.Faults) > 0 || len(old.Entries) != 1 || len(entries) != 1 {
		return
	}
	entry := entries[0]
	sorted := func(e Entry) []string { return slices.Sorted(slices.Values(e.Tests())) }
	if !slices.Equal(sorted(entry), sorted(old.Entries[0])) {
		return
	}
	for _, line := range f.lines[entry.Line-1 : entry.end] {
		if _, comment, _ := strings.Cut(line, " #"); !strings.Contains(source, strings.TrimSpace(comment)) {
			return
		}
	}
	old.Renumber(old.Entries[0], number)
	f.splice(entry.Line-1, entry.end, old.lines...)
}
