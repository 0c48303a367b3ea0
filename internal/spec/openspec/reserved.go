package openspec

import (
	"regexp"
	"strings"
	"sync"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/text/markdown"
)

// This file deals with text that is prose for OpenSpec, and would be a mark in a file of ours.

// escapedBracket shows as "[", and starts no mark. After a backslash, a bracket still starts some.
const escapedBracket = "&#91;"

// The marks, each from its bracket on. A removal is one only at the start of a requirement's text.
var (
	removalMark  = lazyPattern(`(?i)\A(?:[ \t]*\n)*(\[REMOVED:)`)
	untestedMark = lazyPattern(`(?i)(\[UNTESTED)[\s\x{a0}]*[:：]`)
	questionMark = lazyPattern(`(?i)(\[NEEDS[\s\x{a0}_>-]*CLARIFICATION)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// findMarks returns the offset of each mark in a text.
func findMarks(mark *regexp.Regexp, text string) []int {
	var offsets []int
	for _, match := range mark.FindAllStringSubmatchIndex(text, -1) {
		offsets = append(offsets, match[2])
	}
	return offsets
}

// marksIn returns the offset of each mark that would remove a requirement with this text, or exempt it from proof.
func marksIn(text string) []int {
	offsets := findMarks(removalMark(), text)
	if untestedMark().MatchString(text) {
		offsets = append(offsets, findMarks(untestedMark(), markdown.Scan(text).Prose)...)
	}
	return offsets
}

// escapeMarks returns a text that reads the same, without the marks at the offsets, which are in order.
func escapeMarks(text string, offsets []int) string {
	var out strings.Builder
	copied := 0
	for _, offset := range offsets {
		out.WriteString(text[copied:offset] + escapedBracket)
		copied = offset + len("[")
	}
	return out.String() + text[copied:]
}

// markFindings reports the marks that bodyOf escapes, and the text at which the gate stops.
func (d *document) markFindings() []finding {
	var findings []finding
	for _, b := range d.blocks {
		// What stands below a removal is only its reason.
		if b.section == removed {
			continue
		}
		text := d.text[b.body:b.end]
		for _, offset := range marksIn(text) {
			label := strings.ToUpper(wordsOf(text[offset:])[0])
			f := noted(d.file, d.lineAt(b.body+offset),
				"`[%s:` is a mark of dotclaude's, so its bracket is written as `%s`, and it stays text",
				label, escapedBracket)
			findings = append(findings, f.asking("is %q meant to be %s? If so, put the bracket back.",
				b.name, strings.ToLower(label)))
		}
		if b.section == modified && strings.Contains(text, "<<<<<<< "+specfile.OursLabel) {
			f := noted(d.file, b.line, "the text of %q has what the gate takes for the conflict of a rebase", b.name)
			findings = append(findings, f.asking("can the marker in %q be reworded?", b.name))
		}
	}
	return findings
}

// enterOwnQuestions reports the open questions that a text of the source has itself. They mean what ours do, and stay.
func (p *plan) enterOwnQuestions(file, text string) {
	if !questionMark().MatchString(text) {
		return
	}
	for _, offset := range findMarks(questionMark(), markdown.Scan(text).Prose) {
		line := 1 + strings.Count(text[:offset], "\n")
		p.enterAsked(noted(file, line, "its own `[NEEDS CLARIFICATION` counts as a mark of dotclaude's"))
	}
}
