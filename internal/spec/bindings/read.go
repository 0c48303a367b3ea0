// Package bindings reads and writes the files that say which tests show which requirement: a change's proofs.yaml,
// and the living proofs in .dotclaude/spec/proofs. Both have lines such as `REQ-7: [<test>, ...]`.
package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// Set has the tests of each requirement, by its id, as they were typed: each is a test's id or its short name.
type Set map[string][]string

// Add adds tests to a requirement, each once.
func (s Set) Add(requirement string, tests ...string) {
	for _, test := range tests {
		if !slices.Contains(s[requirement], test) {
			s[requirement] = append(s[requirement], test)
		}
	}
}

// Merge adds all of another set.
func (s Set) Merge(other Set) {
	for requirement, tests := range other {
		s.Add(requirement, tests...)
	}
}

// ChangeFile returns the path of a change's proofs.yaml, relative to the checkout.
func ChangeFile(change store.Change) string {
	return project.ChangesDir + "/" + change.Folder + "/proofs.yaml"
}

// LivingFile returns the path of a capability's living proofs, relative to the checkout.
func LivingFile(capability string) string { return project.ProofsDir + "/" + capability + ".yaml" }

// Read reads one file of a checkout. A missing one is empty.
func Read(root, file string) (Set, []textfile.Fault) {
	text, err := textfile.Read(filepath.Join(root, file), specfile.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Set{}, nil
	}
	if fault := textfile.AsFault(err); fault != nil {
		return Set{}, []textfile.Fault{{File: file, Line: fault.Line, Cause: fault.Cause}}
	}
	if err != nil {
		return Set{}, []textfile.Fault{{File: file, Line: 1, Cause: "cannot be read: " + err.Error()}}
	}
	return Parse(file, text)
}

// ReadLiving reads all the living proofs of a checkout.
func ReadLiving(root string) (Set, []textfile.Fault) {
	all := Set{}
	var faults []textfile.Fault
	entries, _ := os.ReadDir(filepath.Join(root, project.ProofsDir)) // most projects start without the folder
	for _, entry := range entries {
		if capability, ok := strings.CutSuffix(entry.Name(), ".yaml"); ok {
			set, found := Read(root, LivingFile(capability))
			all.Merge(set)
			faults = append(faults, found...)
		}
	}
	return all, faults
}

// Parse reads the text of one file. file is for its faults.
func Parse(file, text string) (Set, []textfile.Fault) {
	set := Set{}
	var faults []textfile.Fault
	fault := func(line int, format string, args ...any) {
		faults = append(faults, textfile.Fault{File: file, Line: line, Cause: fmt.Sprintf(format, args...)})
	}
	document := frontmatter.ParseBare(text)
	for _, line := range document.Stray {
		fault(line, "not a `REQ-<number>: [<test>, ...]` line")
	}
	for _, field := range document.Fields {
		number, isID := specfile.Number(strings.ToUpper(field.Key))
		if !isID {
			fault(field.Line, "`%s` is no requirement's id, such as REQ-7", field.Key)
			continue
		}
		if field.IsNull() {
			continue
		}
		tests := []string{field.Text()}
		if field.IsList() {
			tests = field.List()
		}
		set.Add(store.Requirement{Number: number}.ID(), tests...)
	}
	return set, faults
}
