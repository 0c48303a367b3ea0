package openspec

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/markdown"
)

// OpenSpec reads a file line by line, where we read Markdown. It knows code fences, but no comments, lists or
// underlined headings. This file has its reading, so that each difference from ours can be reported.

// sourceLine is a line as OpenSpec reads it.
type sourceLine struct {
	number int
	text   string
	// fenced says that it is part of a code fence.
	fenced bool
	// section is the kind of the section that it is in, or "" for one that OpenSpec passes over.
	section string
	// requirement is the name, if the line has the form of a requirement's heading.
	requirement string
}

// readLines returns every line of a text.
func readLines(text string) []sourceLine {
	var lines []sourceLine
	var fence, section string
	hasRequirements := false
	for i, text := range strings.Split(text, "\n") {
		line := sourceLine{number: i + 1, text: text}
		run, rest := cutFence(text)
		switch {
		case fence != "":
			line.fenced = true
			if strings.HasPrefix(run, fence) && rest == "" {
				fence = ""
			}
		case run != "":
			line.fenced = true
			fence = run
		default:
			line.requirement = exactRequirementName(text)
			if title, ok := sectionTitle(text); ok {
				section = sectionKind(title)
				// Only the first `## Requirements` counts, and no title with a second space in it.
				isSecond := section == whole && hasRequirements
				hasRequirements = hasRequirements || section == whole
				if isSecond || title != strings.Join(strings.Fields(title), " ") {
					section = ""
				}
			}
		}
		line.section = section
		lines = append(lines, line)
	}
	return lines
}

// cutFence splits a line into the run of backticks or tildes that makes it a fence, if it is one, and the rest.
func cutFence(line string) (run, rest string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", line
	}
	rest = strings.TrimLeft(line, line[:1])
	return strings.TrimSuffix(line, rest), rest
}

// sectionTitle returns the title in a line such as "## Purpose".
func sectionTitle(line string) (string, bool) {
	rest, ok := strings.CutPrefix(line, "##")
	return strings.TrimSpace(rest), ok && strings.IndexFunc(rest, unicode.IsSpace) == 0
}

// exactRequirementName returns the name in a line that OpenSpec takes for a requirement's heading, or "".
func exactRequirementName(line string) string {
	rest, isHeading := strings.CutPrefix(line, "###")
	label, name, _ := strings.Cut(strings.TrimSpace(rest), ":")
	if !isHeading || !strings.EqualFold(label, "Requirement") {
		return ""
	}
	return strings.TrimSpace(name)
}

// requirementName returns the name in a heading's text such as "Requirement: Lockout".
func requirementName(heading string) (string, bool) {
	label, name := specfile.CutHeading(heading)
	return name, name != "" && strings.EqualFold(label, "Requirement")
}

// foldName makes names equal that differ only in case, spacing or the encoding of accents.
func foldName(name string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(name), " ")))
}

// bareName also makes names equal that differ in markup, punctuation or invisible characters. Such names may still
// mean two requirements, so this is a reason to ask, and none to amend.
func bareName(name string) string {
	shown := markdown.Plain(strings.TrimSpace(markdown.WithoutComments(name)))
	bare := strings.Map(func(r rune) rune {
		isMark := unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
		// C, C++ and C# are three names.
		if unicode.IsLetter(r) || unicode.IsNumber(r) || isMark || r == '+' || r == '#' {
			return r
		}
		return -1
	}, foldName(norm.NFKC.String(shown)))
	return cmp.Or(bare, foldName(name))
}

// mention is a requirement that a line names, after the label FROM or TO, or after a bare bullet.
type mention struct {
	label, name string
	line        int
	// exact says that OpenSpec reads the line so too.
	exact bool
}

// exactMention matches the forms of a mention that OpenSpec reads.
var exactMention = sync.OnceValue(func() *regexp.Regexp {
	const heading = `###\s*Requirement:.*`
	return regexp.MustCompile(`^\s*([-*+]|[-*+]?\s*(FROM|TO):)\s*` + "(`" + heading + "`|" + heading + `)\s*$`)
})

// mention reads a line such as "- FROM: `### Requirement: Lockout`". A sentence that cites a heading is none.
func (l sourceLine) mention() (mention, bool) {
	before, heading, ok := strings.Cut(l.text, "###")
	if l.fenced || !ok || strings.Trim(before, " \t#`") == "" {
		return mention{}, false
	}
	if closing := strings.LastIndex(heading, "`"); closing >= 0 && strings.Contains(before, "`") {
		heading = heading[:closing]
	}
	name, isRequirement := requirementName(heading)
	label := strings.ToUpper(strings.Trim(before, " \t-*+:`.)0123456789"))
	if !isRequirement || (label != "" && label != "FROM" && label != "TO") {
		return mention{}, false
	}
	return mention{label: label, name: name, line: l.number, exact: exactMention().MatchString(l.text)}, true
}

// isListItem reports whether a line starts with a bullet or a number.
func isListItem(line string) bool {
	marker, _, ok := strings.Cut(strings.TrimSpace(line), " ")
	afterDigits := strings.TrimLeft(marker, "0123456789")
	if afterDigits != marker {
		return ok && (afterDigits == "." || afterDigits == ")")
	}
	return ok && (marker == "-" || marker == "*" || marker == "+")
}
