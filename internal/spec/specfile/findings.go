package specfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/natural"
)

// Findings are what is wrong with some files, and what they leave open.
type Findings struct {
	Faults []textfile.Fault
	// Questions are the [NEEDS CLARIFICATION] marks.
	Questions []textfile.Fault
	// Conflicts are the faults that are git's conflict markers, and Opaque those that hide some of a file's text.
	Conflicts, Opaque []textfile.Fault
	// Warnings are what may pass a gate, but is seldom what its author meant.
	Warnings []textfile.Fault
	// NearHeadings are the warnings of lines that look like a requirement's heading, and start none.
	NearHeadings []textfile.Fault
}

// fault adds a fault, and returns it for a caller that lists it under Conflicts or Opaque too.
func (f *Findings) fault(file string, line int, format string, args ...any) textfile.Fault {
	fault := textfile.Fault{File: file, Line: max(line, 1), Cause: fmt.Sprintf(format, args...)}
	f.Faults = append(f.Faults, fault)
	return fault
}

// opaqueFault adds a fault that hides some of a file's text.
func (f *Findings) opaqueFault(file string, line int, cause string) {
	fault := f.fault(file, line, "%s", cause)
	f.Opaque = append(f.Opaque, fault)
}

// Add takes in other findings.
func (f *Findings) Add(other Findings) {
	f.Faults = append(f.Faults, other.Faults...)
	f.Questions = append(f.Questions, other.Questions...)
	f.Conflicts = append(f.Conflicts, other.Conflicts...)
	f.Opaque = append(f.Opaque, other.Opaque...)
	f.Warnings = append(f.Warnings, other.Warnings...)
	f.NearHeadings = append(f.NearHeadings, other.NearHeadings...)
}

// readText reads the file at name, which is relative to root. A missing file is no fault.
func (f *Findings) readText(root, name string) (text string, found bool) {
	text, err := textfile.Read(filepath.Join(root, name), MaxFileSize)
	if err == nil {
		return text, true
	}
	fault := textfile.AsFault(err)
	switch {
	case fault != nil:
		f.opaqueFault(name, fault.Line, fault.Cause)
	case !errors.Is(err, fs.ErrNotExist):
		f.fault(name, 1, "cannot be read: %v", err)
	}
	return "", false
}

// listIDs returns the names, without ".md", of the Markdown files in dir. Hidden files are editors' and are skipped.
func (f *Findings) listIDs(root, dir string) []string {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.fault(dir, 1, "cannot be read as a folder: %v", errors.Unwrap(err))
	}
	var ids []string
	byLowerCase := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		extension := path.Ext(name)
		id := strings.TrimSuffix(name, ".md")
		if strings.HasPrefix(id, ".") || !strings.EqualFold(extension, ".md") {
			continue
		}
		file := path.Join(dir, name)
		lower := strings.ToLower(id)
		switch {
		case extension != ".md":
			f.fault(file, 1, "the name must end in .md, in lower case")
		case !ident.Valid(id):
			f.fault(file, 1, "the file's name is no id: %s", ident.Rule)
		case byLowerCase[lower] != "":
			f.fault(file, 1, "the name differs from %s.md only in case", byLowerCase[lower])
		default:
			byLowerCase[lower] = id
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, natural.Compare)
	return ids
}
