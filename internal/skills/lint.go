package skills

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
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

// Severity is Error for a breach of the specification, and Warning for its advice and for likely mistakes.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing that lint objects to.
type Finding struct {
	textfile.Fault
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
}

// Report is the result of a lint run.
type Report struct {
	Skills   int       `json:"skills"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

// Lint checks skills against the Agent Skills specification. A target is a skill's name, or the path
// of a skill's file, of its folder or of a folder of skills. With none, it checks all that are discovered.
func Lint(places Places, targets ...string) (Report, error) {
	var catalog Catalog
	if len(targets) == 0 {
		catalog = Discover(places)
	}
	for _, target := range targets {
		if err := catalog.addTarget(places, target); err != nil {
			return Report{}, err
		}
	}
	report := Report{Skills: len(catalog.Skills) + len(catalog.Unreadable), Findings: []Finding{}}
	for _, fault := range catalog.Unreadable {
		report.Findings = append(report.Findings, Finding{Fault: *fault, Severity: Error, Rule: "unreadable"})
	}
	for _, skill := range catalog.Skills {
		report.Findings = append(report.Findings, lint(skill.File(), skill.Dir, skill.Text)...)
	}
	for _, finding := range report.Findings {
		if finding.Severity == Error {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report, nil
}

func (c *Catalog) addTarget(places Places, target string) error {
	dir := target
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(places.Dir, dir)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() && filepath.Base(dir) == FileName {
		dir = filepath.Dir(dir)
	}
	before := len(c.Skills) + len(c.Unreadable)
	if skill, err := read(dir); err == nil {
		c.Skills = append(c.Skills, skill)
	} else if problem := whyUnread(dir, err); problem != nil && textfile.Exists(dir) {
		c.Unreadable = append(c.Unreadable, problem)
	} else {
		c.Skills = append(c.Skills, c.scan(shelf{dir: dir})...)
	}
	if len(c.Skills)+len(c.Unreadable) > before {
		return nil
	}
	skill, err := Find(places, target)
	c.Skills = append(c.Skills, skill)
	return err
}

// lint checks the text of the skill in dir. The findings name file.
func lint(file, dir, text string) []Finding {
	l := linter{file: file, dir: dir, doc: frontmatter.Parse(text)}
	switch {
	case l.doc.Unclosed:
		l.add(Error, "front-matter", 1, unclosedCause)
	case l.doc.Start == 0:
		l.add(Error, "front-matter", 1, "has no front matter; start with `---`, `name:`, `description:` and `---` lines")
	default:
		l.syntax()
		l.name()
		l.description()
		l.optionalKeys()
	}
	l.body()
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
		l.add(Error, "yaml", l.doc.Start, "the front matter is not YAML; indent with spaces, and put one after each key's colon")
	}
	seen := map[string]bool{}
	for _, field := range l.doc.Fields {
		if seen[field.Key] {
			l.add(Error, "repeated-key", field.Line, "the key %s is repeated", field.Key)
		} else if !slices.Contains(strings.Fields(knownKeys), field.Key) {
			l.add(Warning, "unknown-key", field.Line, "neither the specification nor Claude Code has the key %s; your own keys go under metadata", field.Key)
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
	if cause := nameFault(name); cause != "" {
		l.add(Error, "name", field.Line, "the name %q %s", name, cause)
	} else if len(name) != utf8.RuneCountInString(name) {
		l.add(Warning, "name", field.Line, "the name %q has letters outside a-z, which some tools refuse", name)
	}
	if folder := filepath.Base(l.dir); name != folder {
		l.add(Error, "name-folder", field.Line, "the name %q must be the same as the folder's, %q", name, folder)
	}
}

// nameFault says what is wrong with a name, or returns "".
func nameFault(name string) string {
	foreign := func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && (!unicode.IsLetter(r) || r != unicode.ToLower(r))
	}
	switch {
	case name == "":
		return "is empty"
	case strings.ContainsFunc(name, foreign):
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
	text := field.Text()
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		l.add(Error, "description", field.Line, "has no description; say what the skill does and when to use it")
	case length > descriptionLimit:
		l.add(Error, "description", field.Line, "the description has %d characters, and the limit is %d", length, descriptionLimit)
	case !isScalar(field):
		l.add(Error, "yaml", field.Line, "YAML reads the description as a list or a map; put it in quotes")
	case cutByComment(field):
		l.add(Warning, "description-cut", field.Line, "YAML ends the description at ` #`; put it in quotes to keep the rest")
	}
}

func isScalar(field frontmatter.Field) bool { return !field.IsList() && field.Map() == nil }

func cutByComment(field frontmatter.Field) bool {
	return strings.HasPrefix(field.Raw(), field.Text()+" #")
}

func (l *linter) optionalKeys() {
	if field := l.doc.Field("compatibility"); field.Line > 0 {
		if length := utf8.RuneCountInString(field.Text()); length == 0 || length > compatibilityLimit || !isScalar(field) {
			l.add(Error, "compatibility", field.Line, "compatibility must be a text of 1 to %d characters", compatibilityLimit)
		}
	}
	if field := l.doc.Field("license"); !isScalar(field) {
		l.add(Error, "license", field.Line, "license must be a text")
	}
	if field := l.doc.Field("allowed-tools"); field.IsList() {
		l.add(Warning, "allowed-tools", field.Line, "the specification wants allowed-tools as one text with spaces between; Claude Code also takes this list")
	}
	field := l.doc.Field("metadata")
	if !field.IsYAML() || field.Raw() == "" {
		return
	}
	if field.Map() == nil {
		l.add(Error, "metadata", field.Line, "metadata must be a map of `key: text` lines")
		return
	}
	if nested := field.NestedKeys(); len(nested) > 0 {
		l.add(Error, "metadata", field.Line, "metadata may hold only text, and has a list or a map under %s", strings.Join(nested, ", "))
	}
}

func (l *linter) body() {
	body := l.doc.Body
	if strings.TrimSpace(body) == "" {
		l.add(Warning, "empty", l.doc.BodyLine-1, "has no instructions")
	}
	if lines, tokens := strings.Count(body, "\n"), len(body)/bytesPerToken; lines > advisedLines || tokens > advisedTokens {
		l.add(Warning, "length", l.doc.BodyLine, "has %d lines and about %d tokens; keep it under %d and %d, and move detail to references/",
			lines, tokens, advisedLines, advisedTokens)
	}
	number := l.doc.BodyLine
	for line := range strings.Lines(markdown.Scan(body).Prose) {
		for _, rest := range strings.Split(line, "](")[1:] {
			if target := bundledTarget(rest); target != "" && !textfile.Exists(filepath.Join(l.dir, target)) {
				l.add(Warning, "link", number, "links to %s, which is not in the skill's folder", target)
			}
		}
		number++
	}
}

// bundledTarget returns the file that a link names, if it is one that should come with the skill.
func bundledTarget(afterBracket string) string {
	target, _, closed := strings.Cut(afterBracket, ")")
	target, _, _ = strings.Cut(target, ` "`)
	link, err := url.Parse(strings.Trim(target, "<>"))
	if !closed || err != nil || link.Scheme != "" || !filepath.IsLocal(link.Path) || filepath.Ext(link.Path) == "" || strings.ContainsAny(link.Path, "${") {
		return ""
	}
	return link.Path
}
