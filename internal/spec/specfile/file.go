// Package specfile reads and writes the Markdown under .dotclaude/spec.
//
// Reading never fails. It returns what is there together with each fault, so that a gate can be
// strict and a build lenient.
package specfile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/text/natural"
)

// Schema is the value of each file's `schema` key.
const Schema = "dotclaude-spec/2"

// The limits on what is read.
const (
	MaxFileSize = 4 * textfile.MiB
	MaxPackages = 5000
)

// IDRule says in words what ValidID checks.
const IDRule = "it must start with a letter or digit, go on with those or . _ -, be ASCII and at most 100 long, and not be `archive`"

// ValidID reports whether a name can be a change's, a package's or a capability's.
func ValidID(id string) bool {
	for i, r := range id {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._-", r)) {
			return false
		}
	}
	return id != "" && len(id) <= 100 && !strings.EqualFold(id, "archive")
}

// Digest identifies a text. What editors change unasked, space at the end of a line or of the text, does not count.
func Digest(text string) string {
	trimmed := make([]byte, 0, len(text)+1)
	for line := range strings.Lines(strings.TrimRight(text, " \t\n")) {
		trimmed = append(append(trimmed, strings.TrimRight(line, " \t\n")...), '\n')
	}
	sum := sha256.Sum256(trimmed)
	return hex.EncodeToString(sum[:10])
}

// Findings are what is wrong with some files, and what they leave open.
type Findings struct {
	Faults    []textfile.Fault
	Questions []textfile.Fault
	// Conflicts are the faults that are git's conflict markers, and Opaque those that hide some of a file's text.
	Conflicts, Opaque []textfile.Fault
	// Doubts are what may pass a gate, but is seldom what its author meant.
	Doubts []textfile.Fault
}

func (f *Findings) fault(file string, line int, format string, args ...any) textfile.Fault {
	f.Faults = append(f.Faults, textfile.Fault{File: file, Line: max(line, 1), Cause: fmt.Sprintf(format, args...)})
	return f.Faults[len(f.Faults)-1]
}

// Add takes in other findings.
func (f *Findings) Add(other Findings) {
	f.Faults, f.Questions = append(f.Faults, other.Faults...), append(f.Questions, other.Questions...)
	f.Conflicts, f.Opaque = append(f.Conflicts, other.Conflicts...), append(f.Opaque, other.Opaque...)
	f.Doubts = append(f.Doubts, other.Doubts...)
}

// readText reads the file at name, which is relative to root. A missing file is no fault.
func (f *Findings) readText(root, name string) (text string, found bool) {
	text, err := textfile.Read(filepath.Join(root, name), MaxFileSize)
	if fault := textfile.AsFault(err); fault != nil {
		f.Opaque = append(f.Opaque, f.fault(name, fault.Line, "%s", fault.Cause))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.fault(name, 1, "cannot be read: %v", err)
	}
	return text, err == nil
}

// list returns the names, less ".md", of the Markdown files in dir. Hidden files are editors' and are skipped.
func (f *Findings) list(root, dir string) []string {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.fault(dir, 1, "cannot be read as a folder: %v", errors.Unwrap(err))
	}
	var names []string
	seen := map[string]string{}
	for _, entry := range entries {
		file, name := path.Join(dir, entry.Name()), strings.TrimSuffix(entry.Name(), ".md")
		switch key := strings.ToLower(name); {
		case strings.HasPrefix(name, ".") || !strings.EqualFold(path.Ext(file), ".md"):
		case !strings.HasSuffix(file, ".md"):
			f.fault(file, 1, "the name must end in .md, in lower case")
		case !ValidID(name):
			f.fault(file, 1, "the file's name is no id: %s", IDRule)
		case seen[key] != "":
			f.fault(file, 1, "the name differs from %s.md only in case", seen[key])
		default:
			names, seen[key] = append(names, name), name
		}
	}
	slices.SortFunc(names, natural.Compare)
	return names
}

// file is one parsed Markdown file.
type file struct {
	*Findings
	name string
	frontmatter.Document
	outline markdown.Outline
}

// parse reads a file of one kind. Its identity key must have the value id, and keys lists its other keys.
func (f *Findings) parse(name, text, kind, identity, id string, keys ...string) file {
	doc := file{Findings: f, name: name, Document: frontmatter.Parse(text)}
	doc.outline = markdown.Scan(doc.Body)
	if doc.scanMarkers(text[:len(text)-len(doc.Body)] + doc.outline.Prose) {
		return doc
	}
	if doc.outline.Unclosed > 0 {
		f.Opaque = append(f.Opaque, f.fault(name, doc.line(doc.outline.Unclosed), "this code fence or comment is never closed, so it hides the rest of the file"))
	}
	switch {
	case doc.Unclosed:
		doc.at(1, "the front matter has no closing `---` line")
	case doc.Start == 0:
		doc.at(1, "no front matter: start with `---`, `schema: %s`, `kind: %s`, `%s: %s` and `---`, each on its own line", Schema, kind, identity, id)
	default:
		doc.checkKeys(append([]string{"schema", "kind", identity}, keys...))
		doc.expect("schema", Schema)
		doc.expect("kind", kind)
		doc.expect(identity, id)
	}
	return doc
}

func (f file) at(line int, format string, args ...any) { f.fault(f.name, line, format, args...) }

func (f file) doubt(line int, format string, args ...any) {
	f.Doubts = append(f.Doubts, textfile.Fault{File: f.name, Line: line, Cause: fmt.Sprintf(format, args...)})
}

// line turns a line of the body into a line of the file.
func (f file) line(inBody int) int { return f.BodyLine + inBody - 1 }

func (f file) checkKeys(known []string) {
	for _, line := range f.Stray {
		f.at(line, "not a `key: value` line")
	}
	seen := map[string]bool{}
	for _, field := range f.Fields {
		// The original keeps a state in `status`. It is tolerated, and read only by a build.
		if !slices.Contains(known, field.Key) && field.Key != "status" {
			f.at(field.Line, "unknown key `%s`; the keys are %s", field.Key, strings.Join(known, ", "))
		} else if seen[field.Key] {
			f.at(field.Line, "`%s` is set twice", field.Key)
		}
		seen[field.Key] = true
	}
}

func (f file) expect(key, want string) {
	if field := f.Field(key); field.Line == 0 {
		f.at(f.Start, "`%s: %s` is missing", key, want)
	} else if field.Text() != want {
		f.at(field.Line, "`%s` is %q, and must be %s here", key, field.Text(), want)
	}
}

const conflictMarker = "<<<<<<< "

// scanMarkers notes the open questions and conflict markers in text whose code is blanked, and reports a conflict.
func (f file) scanMarkers(prose string) (conflicted bool) {
	number, end := 0, 0
	for line := range strings.Lines(prose) {
		number, end = number+1, end+len(line)
		if strings.HasPrefix(line, conflictMarker) {
			f.Conflicts, conflicted = append(f.Conflicts, f.fault(f.name, number, "a git conflict marker; resolve the conflict")), true
		}
		if number >= f.BodyLine && asks(prose[end-len(line):], len(line)) {
			question := strings.Join(strings.Fields(line[strings.Index(line, "["):]), " ")
			f.Questions = append(f.Questions, textfile.Fault{File: f.name, Line: number, Cause: fmt.Sprintf("an open question: %.160s", question)})
		}
	}
	return conflicted
}

// asks reports whether an open question starts within the first length bytes. An editor may have wrapped
// the line inside its mark, or put a no-break space there.
func asks(text string, length int) bool {
	for i := range length {
		if text[i] != '[' || !strings.EqualFold(text[i:min(i+len("[NEEDS"), len(text))], "[NEEDS") {
			continue
		}
		rest := strings.TrimLeft(text[i+len("[NEEDS"):], " \t\n\u00a0_->")
		if strings.EqualFold(rest[:min(len("CLARIFICATION"), len(rest))], "CLARIFICATION") {
			return true
		}
	}
	return false
}

// below returns the offset at which the text under the heading with that index ends.
func (f file) below(index int) int {
	for _, next := range f.outline.Headings[index+1:] {
		if next.Level <= f.outline.Headings[index].Level {
			return next.Start
		}
	}
	return len(f.Body)
}
