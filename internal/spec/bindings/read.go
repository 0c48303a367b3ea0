// Package bindings reads and writes the files that say which tests show which requirement: a change's proofs.yaml,
// and the living proofs in .dotclaude/spec/proofs. Both have lines such as `REQ-7: [<test>, ...]`.
package bindings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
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

// Remove takes a test from a requirement, and the requirement with its last test.
func (s Set) Remove(requirement, test string) {
	s[requirement] = slices.DeleteFunc(s[requirement], func(other string) bool { return other == test })
	if len(s[requirement]) == 0 {
		delete(s, requirement)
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
	opened := Open(root, file)
	return opened.Set(), opened.Faults
}

// ReadLiving reads all the living proofs of a checkout.
func ReadLiving(root string) (Set, []textfile.Fault) {
	files, faults := OpenLiving(root)
	all := Set{}
	for _, file := range files {
		all.Merge(file.Set())
	}
	return all, faults
}

// Parse reads the text of one file. file is for its faults.
func Parse(file, text string) (Set, []textfile.Fault) {
	parsed := newFile(file, text)
	return parsed.Set(), parsed.Faults
}

// Open reads one file of a checkout, to look at its lines or to edit it. A missing one is empty.
func Open(root, file string) *File {
	edit, err := specfile.OpenEdit(root, file)
	if fault := textfile.AsFault(err); fault != nil {
		return unreadable(file, fault.Line, fault.Cause)
	}
	if err != nil {
		return unreadable(file, 1, "cannot be read: "+err.Error())
	}
	misnamed := strings.TrimSuffix(file, ".yaml") + ".yml"
	if edit.Text == "" && textfile.Exists(filepath.Join(root, misnamed)) {
		return unreadable(misnamed, 1, wrongEnding)
	}
	opened := newFile(file, edit.Text)
	opened.root = root
	opened.edit = edit
	return opened
}

const wrongEnding = "the name must end in .yaml, in lower case"

func unreadable(file string, line int, cause string) *File {
	return &File{Path: file, Faults: []textfile.Fault{{File: file, Line: line, Cause: cause}}}
}

// OpenLiving opens all the living proofs of a checkout, and returns the faults of all.
func OpenLiving(root string) ([]*File, []textfile.Fault) {
	entries, err := os.ReadDir(filepath.Join(root, project.ProofsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(project.ProofsDir, 1, "cannot be read as a folder: "+errors.Unwrap(err).Error()).Faults
	}
	var files []*File
	var faults []textfile.Fault
	for _, entry := range entries {
		name := project.ProofsDir + "/" + entry.Name()
		ending := filepath.Ext(name)
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case ending == ".yaml":
			file := Open(root, name)
			files = append(files, file)
			faults = append(faults, file.Faults...)
		case strings.EqualFold(ending, ".yaml"), strings.EqualFold(ending, ".yml"):
			faults = append(faults, textfile.Fault{File: name, Line: 1, Cause: wrongEnding})
		}
	}
	return files, faults
}
