package specfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// checkNearHeadings notes the lines that were meant to start a requirement, and do not. found has those that do.
func (f file) checkNearHeadings(found []Requirement) {
	isHeading := map[int]bool{}
	for _, heading := range f.outline.Headings {
		isHeading[heading.Line] = true
		if startsRequirement(heading.Text, heading.Level) {
			continue // it is one, or a fault
		}
		if m, ok := findMention(heading.Text); ok && m.namesHeading(heading.Level) {
			f.nearHeading(heading.Line, "this heading", m.number)
		}
	}
	number := 0
	for line := range strings.Lines(f.outline.Prose) {
		number++
		if isHeading[number] {
			continue
		}
		if isUnspacedHeading(line) {
			f.faultAt(f.fileLine(number), malformedHeading)
			continue
		}
		m, ok := findMention(line)
		if !ok || !m.namesLine() {
			continue
		}
		// A list of the file's own requirements, or a remark on one, loses nothing.
		_, defined := Find(found, m.number)
		if !defined || strings.Trim(m.before, "*_#> ") == "" || strings.Contains(m.before, "#") {
			f.nearHeading(number, "this line is no heading, so it", m.number)
		}
	}
}

func (f file) nearHeading(bodyLine int, subject string, number int64) {
	id := store.Requirement{Number: number}.ID()
	cause := fmt.Sprintf("%s starts no requirement; one starts with `### %s: <name>`", subject, id)
	warning := textfile.Fault{File: f.name, Line: f.fileLine(bodyLine), Cause: cause}
	f.Warnings = append(f.Warnings, warning)
	f.NearHeadings = append(f.NearHeadings, warning)
}

// mention is a line, split at the first requirement's id in it.
type mention struct {
	number int64
	// before and after lack the markup that closes around the id, such as `**` or a link's address.
	before, after string
}

// findMention finds an id in any spelling, such as REQ-7, req_7 or Req 7.
func findMention(line string) (mention, bool) {
	for i := range len(line) {
		if (line[i] != 'R' && line[i] != 'r') || !hasPrefixFold(line[i:], "REQ") {
			continue
		}
		previous, _ := utf8.DecodeLastRuneInString(line[:i])
		rest := strings.TrimLeft(line[i+len("REQ"):], idSeparators+"\u00a0\u2212\\#")
		digits := leadingDigits(rest)
		number, ok := Number(idPrefix + digits)
		if ok && !unicode.Is(unicode.Latin, previous) {
			return mention{number: number, before: line[:i], after: withoutClosers(rest[len(digits):])}, true
		}
	}
	return mention{}, false
}

func withoutClosers(text string) string {
	const closers = "*_`~])】\"'”» \u00a0\t\n"
	rest := strings.TrimLeft(text, "*_`")
	if strings.HasPrefix(rest, "](") {
		_, rest, _ = strings.Cut(rest, ")")
	} else if strings.HasPrefix(rest, "</") {
		_, rest, _ = strings.Cut(rest, ">")
	}
	return strings.TrimLeft(rest, closers)
}

// wordsBefore counts the words before the id. Numbers, emoji and markup are none.
func (m mention) wordsBefore() int {
	count := 0
	for field := range strings.FieldsSeq(m.before) {
		if field != "[x]" && strings.ContainsFunc(field, unicode.IsLetter) {
			count++
		}
	}
	return count
}

func (m mention) isFollowedBy(marks string) bool {
	next, _ := utf8.DecodeRuneInString(m.after)
	return strings.ContainsRune(marks, next)
}

// namesHeading reports whether a heading is named by the id, unlike "Notes on REQ-7" at another level than a
// requirement's.
func (m mention) namesHeading(level int) bool {
	words := m.wordsBefore()
	return level == 3 || words == 0 || m.isFollowedBy(":：") || (words == 1 && m.isFollowedBy("-–—."))
}

// namesLine reports whether a line that is no heading has the look of one, unlike a sentence that cites the id.
func (m mention) namesLine() bool {
	words := m.wordsBefore()
	// A heading inside a quote or a list is not in the outline.
	hasHashes := strings.Contains(m.before, "##") || strings.Contains(m.before, "<h")
	isBold := strings.Contains(m.before, "**") && strings.HasSuffix(strings.TrimSpace(m.after), "**")
	switch {
	case hasHashes:
		return true
	case m.isFollowedBy(":："):
		return words <= 1 || isBold
	}
	return words == 0 && (isBold || m.isFollowedBy("-–—"))
}
