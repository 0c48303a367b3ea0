package specfile

import (
	"strconv"
	"strings"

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

// Number returns the number in an id such as REQ-7 or REQ-007.
func Number(id string) (int64, bool) {
	digits, ok := strings.CutPrefix(id, "REQ-")
	number, err := strconv.ParseUint(digits, 10, 48)
	return int64(number), ok && err == nil
}

// Heading writes a requirement's heading line.
func Heading(number int64, name string) string {
	if strings.HasSuffix(name, "#") && strings.HasSuffix(" "+strings.TrimRight(name, "#"), " ") {
		// Markdown drops a heading's last run of #, so the name's own needs another after it.
		name += " #"
	}
	return "### " + store.Requirement{Number: number}.ID() + ": " + name + "\n"
}

// Render writes a stored requirement as Markdown, without a final line end.
func Render(r store.Requirement) string {
	return strings.TrimRight(Heading(r.Number, r.Name)+"\n"+r.Text, "\n")
}

func (f file) requirements(capability string) []Requirement {
	var found []Requirement
	headings := map[int]bool{}
	for i, heading := range f.outline.Headings {
		headings[heading.Line] = true
		// Chinese and Japanese keyboards type a full-width colon.
		id, name, _ := strings.Cut(strings.Replace(heading.Text, "：", ":", 1), ":")
		if strings.HasPrefix(heading.Text, id+":") {
			name = heading.Text[len(id)+1:]
		}
		number, ok := Number(strings.TrimSpace(id))
		name = strings.TrimSpace(name)
		if !ok || name == "" || heading.Level != 3 {
			if (ok && name != "") || (heading.Level == 3 && resemblesID(heading.Text)) {
				f.at(f.line(heading.Line), malformedHeading)
			}
			continue
		}
		end := f.below(i)
		text := trimBlankLines(f.Body[heading.End:end])
		found = append(found, Requirement{
			Source: strings.TrimRight(f.Body[heading.Start:end], " \t\n"), start: heading.Start,
			Requirement: store.Requirement{
				Number: number, Capability: capability, Name: name, Text: text, Digest: Digest(name + "\n" + text),
				File: f.name, Line: f.line(heading.Line),
			},
		})
	}
	number := 0
	for line := range strings.Lines(f.outline.Prose) {
		if number++; strings.HasPrefix(line, "#") && !headings[number] && resemblesID(strings.TrimLeft(line, "#")) {
			f.at(f.line(number), malformedHeading)
		} else if id, _, named := strings.Cut(strings.TrimLeft(line, "*_#> "), ":"); named && !headings[number] && strings.HasPrefix(id, "REQ-") {
			if _, ok := Number(strings.TrimRight(id, "*_")); ok {
				f.doubt(f.line(number), "this line is no heading, so it starts no requirement; one starts with `### %s: <name>`", strings.TrimRight(id, "*_"))
			}
		}
	}
	return found
}

const malformedHeading = "a requirement's heading must read `### REQ-<number>: <name>`, with plain spaces and a plain hyphen"

// resemblesID reports whether text starts with something that was meant as a requirement's id.
func resemblesID(text string) bool {
	rest, ok := strings.CutPrefix(strings.ToUpper(strings.TrimLeft(strings.TrimSpace(text), "*_`[")), "REQ")
	number := strings.TrimLeft(rest, " _-‐‑–—")
	return ok && (strings.HasPrefix(rest, "-") || (number != "" && '0' <= number[0] && number[0] <= '9'))
}

// trimBlankLines keeps the indent of the first line, which may make it code.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	blank := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	return text[strings.LastIndex(blank, "\n")+1:]
}
