package bindings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// The edits change the file in memory until Save writes it. Each leaves alone the lines that it is not about,
// and changes nothing when it is made again.

// Tests returns a requirement's tests as they were typed.
func (f *File) Tests(number int64) []string {
	var names []string
	for _, entry := range f.EntriesOf(number) {
		names = append(names, entry.Tests()...)
	}
	return names
}

// EntriesOf returns the entries of one requirement.
func (f *File) EntriesOf(number int64) []Entry {
	return lists.Filter(f.Entries, func(entry Entry) bool { return entry.Number == number })
}

// Add gives a requirement a test. Requirements and tests go in order, so that two branches seldom add at one line.
func (f *File) Add(number int64, test string) {
	if test == "" || slices.Contains(f.Tests(number), test) {
		return
	}
	if len(f.EntriesOf(number)) == 0 {
		f.addEntry(number)
	}
	entry := f.spread(f.EntriesOf(number)[0])
	at := entry.Line
	indent := indentOf(f.lines[entry.Line-1]) + "  "
	for _, other := range entry.items {
		indent = indentOf(f.lines[other.first])
		if other.name < test {
			at = other.end
		}
	}
	f.splice(at, at, indent+"- "+Quote(test))
}

func (f *File) addEntry(number int64) {
	key := store.Requirement{Number: number}.ID() + ":"
	previous, found := lists.FindLast(f.Entries, func(entry Entry) bool { return entry.Number < number })
	switch {
	case found:
		// An indented comment below the last test belongs to that entry.
		at := previous.end
		for at < len(f.lines) && indentOf(f.lines[at]) != "" && strings.HasPrefix(strings.TrimSpace(f.lines[at]), "#") {
			at++
		}
		f.splice(at, at, "", indentOf(f.lines[previous.Line-1])+key)
	case len(f.Entries) > 0:
		// A comment right above the first entry belongs to it.
		at := f.Entries[0].Line - 1
		indent := indentOf(f.lines[at])
		for at > 0 && strings.HasPrefix(strings.TrimSpace(f.lines[at-1]), "#") {
			at--
		}
		f.splice(at, at, indent+key, "")
	default:
		f.splice(len(f.lines), len(f.lines), key)
	}
}

// Remove takes a test from a requirement. An entry goes with its last test.
func (f *File) Remove(number int64, test string) {
	for {
		entry, found := f.entryWith(number, test)
		if !found {
			return
		}
		if len(entry.items) == 1 {
			f.removeEntry(entry)
			continue
		}
		old := f.itemOf(entry, test)
		f.splice(old.first, old.end)
	}
}

// Replace puts a test in the place of another, whose comment it keeps.
func (f *File) Replace(number int64, old, test string) {
	entry, found := f.entryWith(number, old)
	if old == test || !found {
		return
	}
	if !slices.Contains(f.Tests(number), test) {
		replaced := f.itemOf(entry, old)
		line := indentOf(f.lines[replaced.first]) + "- " + Quote(test)
		if replaced.comment != "" {
			line += " # " + strings.TrimLeft(replaced.comment, "# ")
		}
		f.splice(replaced.first, replaced.end, line)
	}
	f.Remove(number, old)
}

// Drop takes out all of a requirement's entries.
func (f *File) Drop(number int64) {
	for _, entry := range slices.Backward(f.EntriesOf(number)) {
		f.removeEntry(entry)
	}
}

// Renumber gives an entry to another requirement. No line moves.
func (f *File) Renumber(entry Entry, number int64) {
	line := f.lines[entry.Line-1]
	_, key, _, _ := cutKey(line)
	f.splice(entry.Line-1, entry.Line, strings.Replace(line, key, store.Requirement{Number: number}.ID(), 1))
}

// Text returns the file's text as it is now.
func (f *File) Text() string {
	if len(f.lines) == 0 {
		return ""
	}
	return strings.Join(f.lines, "\n") + "\n"
}

// Edited reports whether Save has anything to do.
func (f *File) Edited() bool {
	return f.edit != nil && strings.TrimSuffix(f.Text(), "\n") != strings.TrimSuffix(f.edit.Before, "\n")
}

// IsEmpty reports whether the file has neither an entry nor a comment.
func (f *File) IsEmpty() bool { return len(f.Entries) == 0 && !strings.Contains(f.Text(), "#") }

// Save writes an edited file in the encoding that it had, or removes it if it is empty now.
func (f *File) Save() error {
	if !f.Edited() {
		return nil
	}
	if f.IsEmpty() {
		return os.Remove(filepath.Join(f.root, f.Path))
	}
	f.edit.Set(f.Text())
	return f.edit.Save()
}

func (f *File) splice(first, end int, lines ...string) {
	f.lines = slices.Replace(f.lines, first, end, lines...)
	f.parse()
}

func (f *File) entryWith(number int64, test string) (Entry, bool) {
	return lists.Find(f.EntriesOf(number), func(entry Entry) bool { return slices.Contains(entry.Tests(), test) })
}

// itemOf returns one of an entry's tests, once that has lines of its own.
func (f *File) itemOf(entry Entry, test string) item {
	found, _ := lists.Find(f.spread(entry).items, func(i item) bool { return i.name == test })
	return found
}

// spread writes an inline entry with one test to a line, and returns it as it is then.
func (f *File) spread(entry Entry) Entry {
	if !entry.inline {
		return entry
	}
	indent := indentOf(f.lines[entry.Line-1])
	lines := []string{indent + entry.ID() + ":"}
	for i, comment := range entry.comments {
		if i == 0 {
			lines[0] += " " + comment
		} else {
			lines = append(lines, indent+"  "+comment)
		}
	}
	for _, item := range entry.items {
		lines = append(lines, indent+"  - "+Quote(item.name))
	}
	f.splice(entry.Line-1, entry.end, lines...)
	spread, _ := lists.Find(f.Entries, func(e Entry) bool { return e.Line == entry.Line })
	return spread
}

// removeEntry also takes out the blank line that set the entry apart.
func (f *File) removeEntry(entry Entry) {
	isEmpty := func(i int) bool { return i >= 0 && i < len(f.lines) && strings.TrimSpace(f.lines[i]) == "" }
	first, end := entry.Line-1, entry.end
	switch {
	case isEmpty(end) && (first == 0 || isEmpty(first-1)):
		end++
	case end == len(f.lines) && isEmpty(first-1):
		first--
	}
	f.splice(first, end)
}
