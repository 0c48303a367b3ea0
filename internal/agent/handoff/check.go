package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

const maxFileSize = textfile.MiB

// CodeIncomplete refuses a handoff that is missing, empty or lacks a part.
const CodeIncomplete store.Code = "incomplete-handoff"

const fixWriteIt = "write it, as /dotclaude:handoff does"

// part is a section that every handoff has.
type part struct {
	heading string
	// title matches the ways in which people head it, in lower case.
	title string
	// content says what belongs in it.
	content string
}

func parts() []part {
	return []part{
		{"Goal", `goals?|objective`, "what the user wants, and how to tell that it is done"},
		{"Constraints", `constraints?`, "each of the user's constraints word for word, or None"},
		{"State", `state|status`, "what is done and what is open"},
		{"Next step", `next (step|action)s?`, "the first thing to do"},
		{"Ruled out", `ruled out`, "each approach that was dropped and why, or None"},
	}
}

// Read returns the text of a handoff. One that is missing, empty or partial is a *store.Refused that lists each gap.
func Read(path string) (string, error) {
	text, err := textfile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", store.Refuse(gap(path, 1, "does not exist", fixWriteIt))
	}
	fault := textfile.AsFault(err)
	if fault != nil {
		return "", store.Refuse(gap(path, fault.Line, fault.Cause, "write the file again, as short UTF-8 text"))
	}
	if err != nil {
		return "", err
	}
	return text, store.Refuse(gaps(path, text)...)
}

func isComplete(path string) bool {
	_, err := Read(path)
	return err == nil
}

func gap(path string, line int, cause, fix string) store.Refusal {
	return CodeIncomplete.Refusal(fmt.Sprintf("%s:%d: %s", path, line, cause), fix)
}

// gaps returns one reason for each thing that the text of a handoff lacks.
func gaps(path, text string) []store.Refusal {
	if strings.TrimSpace(text) == "" {
		return []store.Refusal{gap(path, 1, "is empty", fixWriteIt)}
	}
	var found []store.Refusal
	outline := markdown.Scan(text)
	if outline.Unclosed > 0 {
		const cause = "a code fence or a comment is never closed, so the file looks cut off"
		found = append(found, gap(path, outline.Unclosed, cause, "close it"))
	}
	sections := sectionsOf(text, outline)
	for _, p := range parts() {
		s, ok := sections[p.heading]
		switch {
		case !ok:
			fix := fmt.Sprintf("add `## %s` with %s", p.heading, p.content)
			found = append(found, gap(path, 1, "has no section "+p.heading, fix))
		case !s.filled:
			cause := "the section " + p.heading + " is empty, or only a placeholder"
			found = append(found, gap(path, s.line, cause, "write "+p.content))
		}
	}
	return found
}

// section is where a file has a part, and whether anything is written there.
type section struct {
	line   int
	filled bool
}

// sectionsOf finds the parts. Each runs to the next part, or the next heading that is not below its own.
func sectionsOf(text string, outline markdown.Outline) map[string]*section {
	found := map[string]*section{}
	var current *section
	currentLevel := 0
	for i, heading := range outline.Headings {
		if p, ok := partFor(heading.Text); ok {
			if found[p.heading] == nil {
				found[p.heading] = &section{}
			}
			current = found[p.heading]
			current.line = heading.Line
			currentLevel = heading.Level
		} else if heading.Level <= currentLevel {
			current = nil
		}
		end := len(text)
		if i+1 < len(outline.Headings) {
			end = outline.Headings[i+1].Start
		}
		if current != nil && hasContent(text[heading.End:end]) {
			current.filled = true
		}
	}
	return found
}

// partFor returns the part that a heading starts, if any.
func partFor(heading string) (part, bool) {
	heading = strings.ReplaceAll(strings.ToLower(heading), "-", " ")
	heading = strings.Join(strings.Fields(heading), " ")
	patterns := partPatterns()
	for i, p := range parts() {
		if patterns[i].MatchString(heading) {
			return p, true
		}
	}
	return part{}, false
}

// partPatterns has one pattern for the heading of each part, in the order of parts.
// "2. The user's constraints (verbatim)" matches one; "State machine" does not.
var partPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const (
		before = `^[^\pL]*((the|user|user['’]s|current|what|was|is|approaches) )*`
		after  = `( (and|of the (user|work)|verbatim|word for word|approaches)\b.*| ?[^\pL ].*)?$`
	)
	var patterns []*regexp.Regexp
	for _, p := range parts() {
		patterns = append(patterns, regexp.MustCompile(before+"("+p.title+")"+after))
	}
	return patterns
})

// filler matches the text that does not count as content.
var filler = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment     = `(?s:<!--.*?-->)`
		placeholder = `^[\s>*_\d.-]*(<[^>\n]*>|\[?(todo|tbd|tbc|fixme)\]?)[\s*_.:]*$`
		bareNumber  = `^\s*\d+[.)]\s*$`
	)
	return regexp.MustCompile(`(?im)` + comment + "|" + placeholder + "|" + bareNumber)
})

// hasContent reports whether text has a word beyond comments, bare list markers and placeholders such as TODO.
func hasContent(text string) bool {
	rest := filler().ReplaceAllString(text, "")
	return strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
