package rules

import (
	"path/filepath"
	"slices"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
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

const (
	userScope    = "user"
	projectScope = "project"
)

// Loading is the result of For.
type Loading struct {
	Rules    []Loaded
	Warnings []Finding
}

// source is a rules folder, with the folder at which its patterns start.
type source struct{ dir, base, scope string }

// For returns the rules that a session for work in workDir has loaded once it reads a file, which need not exist:
// the user's, then those of each folder from the top down to the file's own. A folder is an *input.Error.
func For(getenv func(string) string, workDir, file string) (Loading, error) {
	config, err := hostdir.Config(getenv)
	if err != nil {
		return Loading{}, err
	}
	file = filepath.Clean(file)
	if textfile.IsDir(file) {
		return Loading{}, input.Errorf("%s is a folder; rules load for files", file)
	}
	return load(config, hostdir.Project(getenv, workDir), file), nil
}

func load(config, project, file string) Loading {
	if _, ok := within(project, file); !ok {
		file = textfile.RealPath(file)
	}
	l := loader{Loading: Loading{Rules: []Loaded{}}, project: project, file: file, seen: map[string]bool{}}
	for _, from := range sources(config, project, file) {
		if !textfile.Exists(from.dir) {
			continue
		}
		found := list(from.dir)
		l.Warnings = append(l.Warnings, found.unreadable...)
		for _, path := range found.rules {
			l.loadRule(from, path)
		}
	}
	return l.Loading
}

// loader collects the rules that load for one file.
type loader struct {
	Loading
	project, file string
	// seen has the real path of each rule that was loaded.
	seen map[string]bool
}

func (l *loader) loadRule(from source, path string) {
	rule, err := Read(path)
	if err != nil {
		l.Warnings = append(l.Warnings, unreadable(path, err))
		return
	}
	target := textfile.RealPath(path)
	if l.seen[target] || rule.empty {
		return
	}
	loaded := Loaded{Rule: path, Scope: from.scope, Always: rule.Always()}
	if !loaded.Always {
		relative, inside := within(from.base, l.file)
		if !inside {
			return
		}
		glob, matches := rule.Match(relative)
		if !matches {
			return
		}
		loaded.Glob = glob
	}
	if from.scope == projectScope && linksOutside(l.project, path) {
		l.Warnings = append(l.Warnings, Finding{Rule: path, Message: linkedOutside})
		return
	}
	l.seen[target] = true
	l.Rules = append(l.Rules, loaded)
	for _, accident := range rule.Accidents {
		l.Warnings = append(l.Warnings, Finding{Rule: path, Message: accident})
	}
}

// sources returns the rules folders that apply to a file, in the order in which they load.
func sources(config, project, file string) []source {
	dir := project
	if _, ok := within(project, filepath.Dir(file)); ok {
		dir = filepath.Dir(file)
	}
	var found []source
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		found = append(found, source{dir: Dir(dir), base: dir, scope: projectScope})
	}
	found = append(found, source{dir: filepath.Join(config, "rules"), base: project, scope: userScope})
	slices.Reverse(found)
	return found
}
