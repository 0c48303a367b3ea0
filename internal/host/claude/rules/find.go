package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// Finding is something to mend in one rule file.
type Finding struct {
	Rule    string `json:"rule"`
	Glob    string `json:"glob,omitempty"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	if f.Glob == "" {
		return f.Rule + ": " + f.Message
	}
	return f.Rule + ": " + f.Glob + ": " + f.Message
}

// unreadable turns the error of a file into a finding that does not repeat its path.
func unreadable(path string, err error) Finding {
	fault := textfile.AsFault(err)
	if fault != nil {
		return Finding{Rule: path, Message: fault.Cause}
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return Finding{Rule: path, Message: "cannot be read: " + err.Error()}
}

// listing is the content of a rules folder, at any depth.
type listing struct {
	rules []string
	// unreadable are the entries that could not be looked at, and misnamed those that are Markdown but not *.md.
	unreadable, misnamed []Finding
	seen                 map[string]bool
}

// list walks a folder, following symlinks. It meets each file once, so a cycle does no harm.
func list(dir string) listing {
	l := listing{seen: map[string]bool{}}
	l.visit(dir)
	slices.Sort(l.rules)
	return l
}

func (l *listing) visit(path string) {
	target := textfile.RealPath(path)
	if l.seen[target] {
		return
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		l.unreadable = append(l.unreadable, unreadable(path, err))
	case info.IsDir():
		l.seen[target] = true
		entries, err := os.ReadDir(path)
		if err != nil {
			l.unreadable = append(l.unreadable, unreadable(path, err))
		}
		for _, entry := range entries {
			l.visit(filepath.Join(path, entry.Name()))
		}
	case filepath.Ext(path) == ".md" && info.Mode().IsRegular():
		l.seen[target] = true
		l.rules = append(l.rules, path)
	case looksLikeMarkdown(path):
		const message = "never loads: a rule is a file whose name ends in .md"
		l.misnamed = append(l.misnamed, Finding{Rule: path, Message: message})
	}
}

func looksLikeMarkdown(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".md", ".mdc", ".markdown":
		return true
	}
	return strings.HasSuffix(path, ".md.txt")
}

// within returns a path as seen from a folder. ok is false if the path lies outside it.
func within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Dir returns the rules folder of a project.
func Dir(project string) string { return filepath.Join(project, ".claude", "rules") }

const linkedOutside = "links to a file outside the project, " +
	"which Claude Code loads only once you approve external includes"

// linksOutside reports whether a rule in the project is a link to a file outside it.
func linksOutside(project, rule string) bool {
	_, linkInside := within(project, rule)
	_, targetInside := within(project, textfile.RealPath(rule))
	return linkInside && !targetInside
}
