package rules

import (
	"path/filepath"
	"slices"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
)

// Loaded is a rule that is in Claude's context once it has read a file.
type Loaded struct {
	Rule string `json:"rule"`
	// Scope is "user" or "project".
	Scope string `json:"scope"`
	// Always is set for a rule without patterns. Otherwise Glob is the one that matched.
	Always bool   `json:"always"`
	Glob   string `json:"glob,omitempty"`
}

// source is a rules folder, with the folder at which its patterns start.
type source struct{ dir, base, scope string }

// For returns the rules that a session started in project holds after reading a file, which need
// not exist: the user's, then those of each folder from the top down to the file's own.
func For(config, project, file string) (loaded []Loaded, warnings []Finding) {
	loaded = []Loaded{}
	if _, ok := within(project, file); !ok {
		file = hostdir.Resolve(file)
	}
	seen := map[string]bool{}
	for _, from := range sources(config, project, file) {
		if !textfile.Exists(from.dir) {
			continue
		}
		found := list(from.dir)
		warnings = append(warnings, found.unreadable...)
		for _, path := range found.rules {
			rule, err := Read(path)
			if err != nil {
				warnings = append(warnings, unreadable(path, err))
				continue
			}
			entry, target := Loaded{Rule: path, Scope: from.scope, Always: rule.Always()}, hostdir.Resolve(path)
			if relative, ok := within(from.base, file); ok && !entry.Always {
				entry.Glob, _ = rule.Match(relative)
			}
			if seen[target] || rule.empty || !entry.Always && entry.Glob == "" {
				continue
			}
			if from.scope == "project" && leaves(project, path) {
				warnings = append(warnings, Finding{Rule: path, Message: linkedOutside})
				continue
			}
			seen[target] = true
			loaded = append(loaded, entry)
			for _, accident := range rule.Accidents {
				warnings = append(warnings, Finding{Rule: path, Message: accident})
			}
		}
	}
	return loaded, warnings
}

func sources(config, project, file string) []source {
	dir := project
	if _, ok := within(project, filepath.Dir(file)); ok {
		dir = filepath.Dir(file)
	}
	var found []source
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		found = append(found, source{Dir(dir), dir, "project"})
	}
	found = append(found, source{filepath.Join(config, "rules"), project, "user"})
	slices.Reverse(found)
	return found
}
