package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

const maxFileSize = textfile.MiB

// part is a section that every handoff has.
type part struct {
	heading string
	// title matches the ways in which people head it, in lower case.
	title string
	holds string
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
		return "", store.Refuse(gap(path, 1, "does not exist", "write it, as /dotclaude:handoff does"))
	}
	if fault := textfile.AsFault(err); fault != nil {
		return "", store.Refuse(gap(path, fault.Line, fault.Cause, "write the file again, as short UTF-8 text"))
	}
	if err != nil {
		return "", err
	}
	return text, store.Refuse(gaps(path, text)...)
}

func complete(path string) bool {
	_, err := Read(path)
	return err == nil
}

func gap(path string, line int, cause, fix string) store.Refusal {
	return store.Refusal{Code: "incomplete-handoff", Message: fmt.Sprintf("%s:%d: %s", path, line, cause), Fix: fix}
}

func gaps(path, text string) []store.Refusal {
	if strings.TrimSpace(text) == "" {
		return []store.Refusal{gap(path, 1, "is empty", "write it, as /dotclaude:handoff does")}
	}
	var found []store.Refusal
	outline := markdown.Scan(text)
	if outline.Unclosed > 0 {
		found = append(found, gap(path, outline.Unclosed, "a code fence or a comment is never closed, so the file looks cut off", "close it"))
	}
	sections := sectionsOf(text, outline)
	for _, p := range parts() {
		switch s, ok := sections[p.heading]; {
		case !ok:
			found = append(found, gap(path, 1, "has no section "+p.heading, fmt.Sprintf("add `## %s` with %s", p.heading, p.holds)))
		case !s.filled:
			found = append(found, gap(path, s.line, "the section "+p.heading+" is empty, or only a placeholder", "write "+p.holds))
		}
	}
	return found
}

type section struct {
	line   int
	filled bool
}

// sectionsOf finds the parts. Each runs to the next part, or the next heading that is not below its own.
func sectionsOf(text string, outline markdown.Outline) map[string]section {
	found := map[string]section{}
	all, matchers := parts(), partMatchers()
	open, level := "", 0
	for i, heading := range outline.Headings {
		words := strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(heading.Text), "-", " ")), " ")
		if j := slices.IndexFunc(matchers, func(m *regexp.Regexp) bool { return m.MatchString(words) }); j >= 0 {
			open, level = all[j].heading, heading.Level
			found[open] = section{line: heading.Line, filled: found[open].filled}
		} else if heading.Level <= level {
			open = ""
		}
		end := len(text)
		if i+1 < len(outline.Headings) {
			end = outline.Headings[i+1].Start
		}
		if open != "" && says(text[heading.End:end]) {
			found[open] = section{line: found[open].line, filled: true}
		}
	}
	return found
}

// partMatchers has one pattern for each part. "2. The user's constraints (verbatim)" heads one; "State machine" does not.
var partMatchers = sync.OnceValue(func() []*regexp.Regexp {
	const (
		before = `^[^\pL]*((the|user|user['’]s|current|what|was|is|approaches) )*`
		after  = `( (and|of the (user|work)|verbatim|word for word|approaches)\b.*| ?[^\pL ].*)?$`
	)
	var matchers []*regexp.Regexp
	for _, p := range parts() {
		matchers = append(matchers, regexp.MustCompile(before+"("+p.title+")"+after))
	}
	return matchers
})

var filler = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?s:<!--.*?-->)|^[\s>*_\d.-]*(<[^>\n]*>|\[?(todo|tbd|tbc|fixme)\]?)[\s*_.:]*$|^\s*\d+[.)]\s*$`)
})

// says reports whether text holds a word beyond comments, bare list markers and placeholders such as TODO and <goal>.
func says(text string) bool {
	return strings.ContainsFunc(filler().ReplaceAllString(text, ""), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
