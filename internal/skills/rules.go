package skills

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// The limits of the Agent Skills specification. Lengths are in characters.
const (
	nameLimit          = 64
	descriptionLimit   = 1024
	compatibilityLimit = 500
	advisedLines       = 500
	advisedTokens      = 5000
	bytesPerToken      = 4
)

// knownKeys are those of the specification, and then those that Claude Code adds.
const knownKeys = `name description license compatibility metadata allowed-tools
	when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools
	model effort context agent background hooks paths shell`

const unclosedCause = "the front matter has no closing `---` line"

// lint checks the text of the skill in dir. The findings name file.
func lint(file, dir, text string) []Finding {
	l := linter{file: file, dir: dir, doc: frontmatter.Parse(text)}
	switch {
	case l.doc.Unclosed:
		l.add(Error, "front-matter", 1, unclosedCause)
	case l.doc.Start == 0:
		l.add(Error, "front-matter", 1,
			"has no front matter; start with `---`, `name:`, `description:` and `---` lines")
	default:
		l.syntax()
		l.name()
		l.description()
		l.compatibility()
		l.license()
		l.allowedTools()
		l.metadata()
	}
	l.length()
	l.links()
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return l.findings
}

type linter struct {
	file, dir string
	doc       frontmatter.Document
	findings  []Finding
}

func (l *linter) add(severity Severity, rule string, line int, format string, args ...any) {
	fault := textfile.Fault{File: l.file, Line: max(line, 1), Cause: fmt.Sprintf(format, args...)}
	l.findings = append(l.findings, Finding{Fault: fault, Severity: severity, Rule: rule})
}

func (l *linter) syntax() {
	if l.doc.Start > 1 {
		l.add(Error, "yaml", 1, "the front matter must start on the first line")
	}
	before := len(l.findings)
	for _, line := range l.doc.Stray {
		l.add(Error, "stray-line", line, "this line belongs to no key")
	}
	for _, field := range l.doc.Fields {
		if !field.IsYAML() {
			l.add(Error, "yaml", field.Line, "the value of %s is not YAML; put it in quotes", field.Key)
		}
	}
	if l.doc.YAMLError != nil && len(l.findings) == before {
		l.add(Error, "yaml", l.doc.Start,
			"the front matter is not YAML; indent with spaces, and put one after each key's colon")
	}
	seen := map[string]bool{}
	for _, field := range l.doc.Fields {
		if seen[field.Key] {
			l.add(Error, "repeated-key", field.Line, "the key %s is repeated", field.Key)
		} else if !slices.Contains(strings.Fields(knownKeys), field.Key) {
			l.add(Warning, "unknown-key", field.Line,
				"neither the specification nor Claude Code has the key %s; your own keys go under metadata", field.Key)
		}
		seen[field.Key] = true
	}
}

func (l *linter) name() {
	field := l.doc.Field("name")
	name := field.Text()
	if name == "" {
		l.add(Error, "no-name", field.Line, "has no name")
		return
	}
	cause := nameFault(name)
	if cause != "" {
		l.add(Error, "name", field.Line, "the name %q %s", name, cause)
	} else if len(name) != utf8.RuneCountInString(name) {
		l.add(Warning, "name", field.Line, "the name %q has letters outside a-z, which some tools refuse", name)
	}
	folder := filepath.Base(l.dir)
	if name != folder {
		l.add(Error, "name-folder", field.Line, "the name %q must be the same as the folder's, %q", name, folder)
	}
}

// nameFault says what is wrong with a name, or returns "".
func nameFault(name string) string {
	forbidden := func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && (!unicode.IsLetter(r) || r != unicode.ToLower(r))
	}
	switch {
	case name == "":
		return "is empty"
	case strings.ContainsFunc(name, forbidden):
		return "may hold only lower-case letters, digits and hyphens"
	case utf8.RuneCountInString(name) > nameLimit:
		return fmt.Sprintf("is longer than %d characters", nameLimit)
	case slices.Contains(strings.Split(name, "-"), ""):
		return "may not start or end with a hyphen, or have two in a row"
	}
	return ""
}

func (l *linter) description() {
	field := l.doc.Field("description")
	length := utf8.RuneCountInString(field.Text())
	switch {
	case length == 0:
		l.add(Error, "description", field.Line, "has no description; say what the skill does and when to use it")
	case length > descriptionLimit:
		l.add(Error, "description", field.Line,
			"the description has %d characters, and the limit is %d", length, descriptionLimit)
	case !isScalar(field):
		l.add(Error, "yaml", field.Line, "YAML reads the description as a list or a map; put it in quotes")
	case cutByComment(field):
		l.add(Warning, "description-cut", field.Line,
			"YAML ends the description at ` #`; put it in quotes to keep the rest")
	}
}

func isScalar(field frontmatter.Field) bool { return !field.IsList() && field.Map() == nil }

func cutByComment(field frontmatter.Field) bool {
	return strings.HasPrefix(field.Raw(), field.Text()+" #")
}

func (l *linter) compatibility() {
	field := l.doc.Field("compatibility")
	if field.Line == 0 {
		return
	}
	length := utf8.RuneCountInString(field.Text())
	if length == 0 || length > compatibilityLimit || !isScalar(field) {
		l.add(Error, "compatibility", field.Line,
			"compatibility must be a text of 1 to %d characters", compatibilityLimit)
	}
}

func (l *linter) license() {
	field := l.doc.Field("license")
	if !isScalar(field) {
		l.add(Error, "license", field.Line, "license must be a text")
	}
}

func (l *linter) allowedTools() {
	field := l.doc.Field("allowed-tools")
	if field.IsList() {
		l.add(Warning, "allowed-tools", field.Line,
			"the specification wants allowed-tools as one text with spaces between; Claude Code also takes this list")
	}
}

func (l *linter) metadata() {
	field := l.doc.Field("metadata")
	if !field.IsYAML() || field.Raw() == "" {
		return
	}
	if field.Map() == nil {
		l.add(Error, "metadata", field.Line, "metadata must be a map of `key: text` lines")
		return
	}
	nested := field.NestedKeys()
	if len(nested) > 0 {
		l.add(Error, "metadata", field.Line,
			"metadata may hold only text, and has a list or a map under %s", strings.Join(nested, ", "))
	}
}

func (l *linter) length() {
	body := l.doc.Body
	if strings.TrimSpace(body) == "" {
		l.add(Warning, "empty", l.doc.BodyLine-1, "has no instructions")
	}
	lines := strings.Count(body, "\n")
	tokens := len(body) / bytesPerToken
	if lines > advisedLines || tokens > advisedTokens {
		l.add(Warning, "length", l.doc.BodyLine,
			"has %d lines and about %d tokens; keep it under %d and %d, and move detail to references/",
			lines, tokens, advisedLines, advisedTokens)
	}
}

func (l *linter) links() {
	number := l.doc.BodyLine
	for line := range strings.Lines(markdown.Scan(l.doc.Body).Prose) {
		for _, afterBracket := range strings.Split(line, "](")[1:] {
			target := bundledTarget(afterBracket)
			if target != "" && !textfile.Exists(filepath.Join(l.dir, target)) {
				l.add(Warning, "link", number, "links to %s, which is not in the skill's folder", target)
			}
		}
		number++
	}
}

// bundledTarget returns the file that a link names, if it is one that should come with the skill.
func bundledTarget(afterBracket string) string {
	target, _, closed := strings.Cut(afterBracket, ")")
	if !closed {
		return ""
	}
	target, _, _ = strings.Cut(target, ` "`)
	link, err := url.Parse(strings.Trim(target, "<>"))
	if err != nil || link.Scheme != "" {
		return ""
	}
	isPlaceholder := strings.ContainsAny(link.Path, "${")
	if isPlaceholder || !filepath.IsLocal(link.Path) || filepath.Ext(link.Path) == "" {
		return ""
	}
	return link.Path
}
