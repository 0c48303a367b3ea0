package specfile

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// file is one parsed Markdown file. Its methods add what they find to the Findings.
type file struct {
	*Findings
	name string
	frontmatter.Document
	// outline is that of the body.
	outline markdown.Outline
}

func newFile(findings *Findings, name, text string) file {
	document := frontmatter.Parse(text)
	return file{Findings: findings, name: name, Document: document, outline: markdown.Scan(document.Body)}
}

// parse reads a file of one kind. Its identity key must have the value id, and keys lists its other keys.
func (f *Findings) parse(name, text, kind, identity, id string, keys ...string) file {
	doc := newFile(f, name, text)
	frontMatter := text[:len(text)-len(doc.Body)]
	conflicted := doc.scanMarkers(frontMatter + doc.outline.Prose)
	if conflicted {
		return doc
	}
	if doc.outline.Unclosed > 0 {
		f.opaqueFault(name, doc.fileLine(doc.outline.Unclosed),
			"this code fence or comment is never closed, so it hides the rest of the file")
	}
	switch {
	case doc.Unclosed:
		doc.faultAt(1, "the front matter has no closing `---` line")
	case doc.Start == 0:
		doc.faultAt(1,
			"no front matter: start with `---`, `schema: %s`, `kind: %s`, `%s: %s` and `---`, each on its own line",
			Schema, kind, identity, id)
	default:
		doc.checkKeys(append([]string{"schema", "kind", identity}, keys...))
		doc.expect("schema", Schema)
		doc.expect("kind", kind)
		doc.expect(identity, id)
	}
	return doc
}

func (f file) faultAt(line int, format string, args ...any) { f.fault(f.name, line, format, args...) }

func (f file) warnAt(line int, format string, args ...any) {
	f.Warnings = append(f.Warnings, textfile.Fault{File: f.name, Line: line, Cause: fmt.Sprintf(format, args...)})
}

// fileLine turns a line of the body into a line of the file.
func (f file) fileLine(inBody int) int { return f.BodyLine + inBody - 1 }

// sectionEnd returns the offset in the body at which the text under the heading with that index ends.
func (f file) sectionEnd(index int) int {
	for _, next := range f.outline.Headings[index+1:] {
		if next.Level <= f.outline.Headings[index].Level {
			return next.Start
		}
	}
	return len(f.Body)
}

func (f file) checkKeys(known []string) {
	for _, line := range f.Stray {
		f.faultAt(line, "not a `key: value` line")
	}
	seen := map[string]bool{}
	for _, field := range f.Fields {
		// dotclaude 1.0 kept a state in `status`. It is tolerated, and read only by a build of the store.
		if !slices.Contains(known, field.Key) && field.Key != "status" {
			f.faultAt(field.Line, "unknown key `%s`; the keys are %s", field.Key, strings.Join(known, ", "))
		} else if seen[field.Key] {
			f.faultAt(field.Line, "`%s` is set twice", field.Key)
		}
		seen[field.Key] = true
	}
}

// expect adds a fault unless the key has the value.
func (f file) expect(key, want string) {
	field := f.Field(key)
	switch {
	case field.Line == 0:
		f.faultAt(f.Start, "`%s: %s` is missing", key, want)
	case field.Text() != want:
		f.faultAt(field.Line, "`%s` is %q, and must be %s here", key, field.Text(), want)
	}
}

// scanMarkers notes the open questions and conflict markers in text whose code is blanked, and reports a conflict.
func (f file) scanMarkers(prose string) (conflicted bool) {
	number := 0
	offset := 0
	for line := range strings.Lines(prose) {
		number++
		if strings.HasPrefix(line, ConflictMarker) {
			fault := f.fault(f.name, number, textfile.ConflictCause+"; resolve the conflict")
			f.Conflicts = append(f.Conflicts, fault)
			conflicted = true
		}
		if number >= f.BodyLine && len(bracketsIn(prose[offset:], len(line), startsQuestion)) > 0 {
			words := strings.Fields(line[strings.Index(line, "["):])
			cause := fmt.Sprintf("an open question: %.160s", strings.Join(words, " "))
			f.Questions = append(f.Questions, textfile.Fault{File: f.name, Line: number, Cause: cause})
		}
		offset += len(line)
	}
	return conflicted
}
