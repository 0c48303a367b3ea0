package specfile

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// Requirement is a requirement as a file has it.
type Requirement struct {
	store.Requirement
	// Source is its heading and text as typed, without a final line end.
	Source string
	// start is the offset of Source in the body of its file.
	start int
}

const idPrefix = "REQ-"

// Number returns the number in an id such as REQ-7 or REQ-007.
func Number(id string) (int64, bool) {
	digits, ok := strings.CutPrefix(id, idPrefix)
	number, err := strconv.ParseUint(digits, 10, 48)
	return int64(number), ok && err == nil
}

func leadingDigits(text string) string {
	rest := strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)]
}

// Heading writes a requirement's heading line.
func Heading(number int64, name string) string {
	// Markdown drops a heading's last word if that is a run of #, so such a word of the name needs another after it.
	lastWord := name[strings.LastIndex(name, " ")+1:]
	if lastWord != "" && strings.Trim(lastWord, "#") == "" {
		name += " #"
	}
	return "### " + store.Requirement{Number: number}.ID() + ": " + name + "\n"
}

// Render writes a stored requirement as Markdown, without a final line end.
func Render(r store.Requirement) string {
	return strings.TrimRight(Heading(r.Number, r.Name)+"\n"+r.Text, "\n")
}

// requirements returns those in the file, and notes each line that looks like the heading of one but is none.
func (f file) requirements(capability string) []Requirement {
	var found []Requirement
	for i, heading := range f.outline.Headings {
		id, name := CutHeading(heading.Text)
		number, isID := Number(id)
		switch {
		case isID && name != "" && heading.Level == 3:
			found = append(found, f.requirementAt(i, number, capability, name))
		case startsRequirement(heading.Text, heading.Level):
			f.faultAt(f.fileLine(heading.Line), malformedHeading)
		}
	}
	f.checkNearHeadings(found)
	return found
}

// CutHeading splits the text of a heading such as "REQ-1: Lockout" at its first colon, and trims both parts.
// A full-width colon counts too, since Chinese and Japanese keyboards type that.
func CutHeading(text string) (label, name string) {
	at := strings.IndexAny(text, ":：")
	if at < 0 {
		return strings.TrimSpace(text), ""
	}
	_, colonLength := utf8.DecodeRuneInString(text[at:])
	return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+colonLength:])
}

// requirementAt returns the requirement under the heading with that index.
func (f file) requirementAt(index int, number int64, capability, name string) Requirement {
	heading := f.outline.Headings[index]
	end := f.sectionEnd(index)
	text := trimBlankLines(f.Body[heading.End:end])
	return Requirement{
		Requirement: store.Requirement{
			Number:     number,
			Capability: capability,
			Name:       name,
			Text:       text,
			Digest:     Digest(name + "\n" + text),
			File:       f.name,
			Line:       f.fileLine(heading.Line),
		},
		Source: strings.TrimRight(f.Body[heading.Start:end], " \t\n"),
		start:  heading.Start,
	}
}

// startsRequirement reports whether a heading is a requirement's, be it well formed or not.
func startsRequirement(text string, level int) bool {
	id, name := CutHeading(text)
	_, isID := Number(id)
	return (isID && name != "") || (level == 3 && resemblesID(text))
}

// isUnspacedHeading reports whether a line that is no heading is one such as "###REQ-1: Lockout".
func isUnspacedHeading(line string) bool {
	return strings.HasPrefix(line, "#") && resemblesID(strings.TrimLeft(line, "#"))
}

// FirstRequirementLine returns the first line that a spec file would take for a requirement's heading, be it well
// formed or not. It is 0 if there is none.
func FirstRequirementLine(outline markdown.Outline) int {
	headings := map[int]markdown.Heading{}
	for _, heading := range outline.Headings {
		headings[heading.Line] = heading
	}
	for i, line := range strings.Split(outline.Prose, "\n") {
		heading, isHeading := headings[i+1]
		if startsRequirement(heading.Text, heading.Level) || (!isHeading && isUnspacedHeading(line)) {
			return i + 1
		}
	}
	return 0
}

// idSeparators are what people type between REQ and the number.
const idSeparators = " _-‐‑–—"

const malformedHeading = "a requirement's heading must read `### REQ-<number>: <name>`, " +
	"with plain spaces and a plain hyphen"

// resemblesID reports whether text starts with something that was meant as a requirement's id.
func resemblesID(text string) bool {
	text = strings.TrimLeft(strings.TrimSpace(text), "*_`[")
	rest, ok := strings.CutPrefix(strings.ToUpper(text), "REQ")
	if !ok {
		return false
	}
	afterSeparator := strings.TrimLeft(rest, idSeparators)
	return strings.HasPrefix(rest, "-") || leadingDigits(afterSeparator) != ""
}

// trimBlankLines drops the blank lines around a text. It keeps the indent of the first line, which may make it code.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	blank := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	return text[strings.LastIndex(blank, "\n")+1:]
}
