package openspec

import (
	"strings"

	"dotclaude/internal/spec/specfile"
)

// This file deals with text that is prose for OpenSpec, and would be a mark in a file of ours.

// escapedBracket shows as "[", and starts no mark. After a backslash, a bracket still starts some.
const escapedBracket = "&#91;"

// marksIn returns the offset of each mark that would remove a requirement with this text, or exempt it from proof.
func marksIn(text string) []int {
	offsets := specfile.UntestedMarks(text)
	if offset, removes := specfile.RemovalMark(text); removes {
		return append([]int{offset}, offsets...)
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
		if b.section == modified && strings.Contains(text, specfile.ConflictMarker+specfile.OursLabel) {
			f := noted(d.file, b.line, "the text of %q has what the gate takes for the conflict of a rebase", b.name)
			findings = append(findings, f.asking("can the marker in %q be reworded?", b.name))
		}
	}
	return findings
}

// enterOwnQuestions reports the open questions that a text of the source has itself. They mean what ours do, and stay.
func (p *plan) enterOwnQuestions(file, text string) {
	for _, offset := range specfile.QuestionMarks(text) {
		line := 1 + strings.Count(text[:offset], "\n")
		p.enterAsked(noted(file, line, "its own `[NEEDS CLARIFICATION` counts as a mark of dotclaude's"))
	}
}
