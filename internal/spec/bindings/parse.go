package bindings

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// File is one file of bindings. It is read line by line and not as YAML, which would take a test's name apart at a
// colon, a bracket or a `#`, and would lose the layout when the file is written again.
type File struct {
	// Path is relative to the checkout.
	Path    string
	Entries []Entry
	// Faults are what is wrong with it. A file that has any must not be edited.
	Faults []textfile.Fault

	lines []string
	root  string
	edit  *specfile.Edit
}

// Entry is a requirement's id with its tests. A file may have several for one requirement.
type Entry struct {
	Number int64
	// Line counts from 1.
	Line int

	// end is the index of the line after its last one that is neither blank nor a comment.
	end   int
	items []item
	// inline says that its tests are not on lines of their own that start with a dash. comments are those among them.
	inline   bool
	comments []string
}

// item is one test. In an entry that is not inline, it stands on lines[first:end].
type item struct {
	name, comment string
	first, end    int
}

// ID returns the requirement's id, such as REQ-7.
func (e Entry) ID() string { return store.Requirement{Number: e.Number}.ID() }

// Tests returns the names as they were typed.
func (e Entry) Tests() []string {
	var names []string
	for _, item := range e.items {
		names = append(names, item.name)
	}
	return names
}

// Set returns the file's bindings.
func (f *File) Set() Set {
	set := Set{}
	for _, entry := range f.Entries {
		set.Add(entry.ID(), entry.Tests()...)
	}
	return set
}

func newFile(path, text string) *File {
	f := &File{Path: path}
	if text != "" {
		f.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	f.parse()
	return f
}

func (f *File) fault(index int, format string, args ...any) {
	f.Faults = append(f.Faults, textfile.Fault{File: f.Path, Line: index + 1, Cause: fmt.Sprintf(format, args...)})
}

func (f *File) parse() {
	f.Entries = nil
	f.Faults = nil
	if i := slices.IndexFunc(f.lines, textfile.IsConflictMarker); i >= 0 {
		f.fault(i, "%s; resolve the conflict", textfile.ConflictCause)
		return
	}
	for i := 0; i < len(f.lines); {
		if isBlank(f.lines[i]) {
			i++
			continue
		}
		end := f.endOfEntry(i)
		f.parseEntry(i, end)
		i = end
	}
}

// isBlank reports whether a line has nothing but space, a comment or the mark of a YAML document.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || line == "---" || line == "..."
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))] }

// cutKey splits a line at its first colon. ok says that a requirement's id stands before it.
func cutKey(line string) (number int64, key, value string, ok bool) {
	at := strings.IndexAny(line, ":：")
	if at < 0 {
		return 0, "", "", false
	}
	key = strings.TrimSpace(line[:at])
	value = line[at+1:]
	if line[at] != ':' {
		value = line[at+len("："):]
	}
	number, ok = specfile.Number(strings.ToUpper(strings.Trim(key, `"'`)))
	return number, key, value, ok
}

// cutDash returns what follows the dash of a list's item.
func cutDash(line string) (text string, ok bool) {
	return strings.CutPrefix(strings.TrimSpace(line), "-")
}

// endOfEntry returns the index after the last line that belongs to the one at first.
func (f *File) endOfEntry(first int) int {
	end := first + 1
	for i := end; i < len(f.lines); i++ {
		line := f.lines[i]
		if isBlank(line) {
			continue
		}
		_, _, _, isKey := cutKey(line)
		isIndented := len(indentOf(line)) > len(indentOf(f.lines[first]))
		if isKey || (!isIndented && strings.IndexAny(strings.TrimSpace(line), "-[]") != 0) {
			break
		}
		end = i + 1
	}
	return end
}

func (f *File) parseEntry(first, end int) {
	number, key, value, isID := cutKey(f.lines[first])
	if !isID {
		if key == "" {
			f.fault(first, "not a `REQ-<number>: [<test>, ...]` line")
		} else {
			f.fault(first, "`%s` is no requirement's id, such as REQ-7", key)
		}
		return
	}
	entry := Entry{Number: number, Line: first + 1, end: end}
	below := f.lines[first+1 : end]
	startsList := func(line string) bool {
		_, ok := cutDash(line)
		return ok
	}
	next := slices.IndexFunc(below, func(line string) bool { return !isBlank(line) })
	if isBlank(value) && (next < 0 || startsList(below[next])) {
		entry.items = f.parseItems(first+1, end)
	} else if dash := slices.IndexFunc(below, startsList); dash >= 0 {
		f.fault(first+1+dash, "%s has tests after its colon, and this one below; put each on a line with a dash", key)
	} else {
		f.parseInline(&entry, append([]string{value}, below...))
	}
	f.Entries = append(f.Entries, entry)
}

// parseItems reads a list with a dash before each test. A name goes on in the lines that are indented further.
func (f *File) parseItems(first, end int) []item {
	var items []item
	for i := first; i < end; i++ {
		if isBlank(f.lines[i]) {
			continue
		}
		text, ok := cutDash(f.lines[i])
		if !ok {
			f.fault(i, "this line of the list has no dash; write `- <test>`")
			continue
		}
		found := item{first: i}
		for i+1 < end && continues(f.lines[found.first], f.lines[i+1]) {
			i++
			text += " " + strings.TrimSpace(f.lines[i])
		}
		found.end = i + 1
		var err error
		found.name, found.comment, err = readName(text)
		if err != nil {
			f.fault(found.first, "%v", err)
		} else if found.name != "" {
			items = append(items, found)
		}
	}
	return items
}

func continues(first, line string) bool {
	_, hasDash := cutDash(line)
	return !hasDash && !isBlank(line) && len(indentOf(line)) > len(indentOf(first))
}

// parseInline reads a list in brackets, or else one name.
func (f *File) parseInline(entry *Entry, lines []string) {
	entry.inline = true
	names, comments, err := readInline(lines)
	if err != nil {
		f.fault(entry.Line-1, "%v", err)
	}
	entry.comments = comments
	for _, name := range names {
		if name != "" {
			entry.items = append(entry.items, item{name: name})
		}
	}
}
