package drift

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Untouched reports whether the change surely has no drift and no open question. It compares digests and parses no
// Markdown, which lets `status` look at every file in a fraction of the time. False says only that All has to be asked.
func Untouched(w *workspace.Workspace, change store.Change, spec store.Spec, packages []store.Package) bool {
	if !change.Proven || !coversAreCurrent(spec, packages) {
		return false
	}
	dir := w.Folder(change)
	expected := maps.Clone(spec.Digests)
	if expected == nil {
		return false
	}
	for _, pkg := range packages {
		// A finished package's brief may say anything.
		expected["packages/"+pkg.ID+".md"] = ""
		if pkg.Open() {
			expected["packages/"+pkg.ID+".md"] = pkg.Digest
		}
	}
	if hasOtherFiles(dir, expected) {
		return false
	}
	for name, digest := range expected {
		if digest == "" {
			continue
		}
		text, err := textfile.Read(filepath.Join(dir, name), specfile.MaxFileSize)
		if err != nil || specfile.Digest(text) != digest {
			return false // the full comparison names the fault
		}
	}
	return true
}

func coversAreCurrent(spec store.Spec, packages []store.Package) bool {
	digests := make(map[string]string, len(spec.Requirements))
	planned := plannedRequirements(packages)
	for _, requirement := range spec.Requirements {
		if !planned[requirement.ID()] {
			return false
		}
		if requirement.Base != "" {
			return false // the files in bases/ have no digest
		}
		digests[requirement.ID()] = requirement.Digest
	}
	for _, pkg := range packages {
		for id, digest := range pkg.Covers {
			if digests[id] != digest {
				return false
			}
		}
	}
	return true
}

func hasOtherFiles(dir string, expected map[string]string) bool {
	for _, folder := range []string{"", "requirements/", "packages/", "bases/"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // most changes lack some of them
		for _, entry := range entries {
			_, known := expected[folder+entry.Name()]
			if !known && strings.HasSuffix(entry.Name(), ".md") {
				return true
			}
		}
	}
	return false
}
