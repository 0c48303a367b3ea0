// Package setup merges what the workflow needs into Claude Code's settings, takes it out again,
// and checks the tools and settings around the workflow.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/jsonedit"
)

const maxFileSize = 16 * textfile.MiB

// Scope names one of Claude Code's settings files.
type Scope string

// The scopes. Each overrides those before it.
const (
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
)

// Scopes lists them from the weakest to the strongest.
func Scopes() []Scope { return []Scope{User, Project, Local} }

// check returns an *input.Error for a name that is no scope.
func (s Scope) check() error {
	if !slices.Contains(Scopes(), s) {
		return input.Errorf("unknown scope %q; use user, project or local", s)
	}
	return nil
}

// Places are the folders that setup works in.
type Places struct {
	// Config is the user's Claude Code folder.
	Config, Project string
	Marketplace     install.Marketplace
	getenv          func(string) string
}

// Locate finds the places for work in dir.
func Locate(getenv func(string) string, dir string) (Places, error) {
	config, err := hostdir.Config(getenv)
	if err != nil {
		return Places{}, err
	}
	marketplace, err := install.Locate(getenv)
	if err != nil {
		return Places{}, err
	}
	return Places{Config: config, Project: hostdir.Project(getenv, dir), Marketplace: marketplace, getenv: getenv}, nil
}

// File returns the settings file of a scope.
func (p Places) File(scope Scope) string {
	switch scope {
	case User:
		return filepath.Join(p.Config, "settings.json")
	case Project:
		return filepath.Join(p.Project, ".claude", "settings.json")
	}
	return filepath.Join(p.Project, ".claude", "settings.local.json")
}

// settings is a settings file. One that does not exist has no saved bytes and is an empty object.
type settings struct {
	*jsonedit.Document
	scope Scope
	path  string
	saved []byte
}

func (p Places) read(scope Scope) (settings, error) {
	path := p.File(scope)
	saved, err := readIfExists(path)
	if err != nil {
		return settings{}, err
	}
	document, err := jsonedit.Parse(path, saved)
	if err != nil {
		return settings{}, err
	}
	return settings{Document: document, scope: scope, path: path, saved: saved}, nil
}

// readIfExists returns nil for a file that is missing. A symlink whose target is missing is an error.
func readIfExists(path string) ([]byte, error) {
	data, err := textfile.ReadBytes(path, maxFileSize)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if target, err := os.Readlink(path); err == nil {
		const fix = "create that file or remove the link"
		return nil, fmt.Errorf("%s is a link to %s, which does not exist; %s", path, target, fix)
	}
	return nil, nil
}

// readAll returns the files that Claude Code loads, the strongest last, and the faults of those that it ignores.
func (p Places) readAll() (files []settings, faults []error) {
	for _, scope := range Scopes() {
		file, err := p.read(scope)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		files = append(files, file)
	}
	return files, faults
}

// strongest returns the last of the files that sets a path.
func strongest(files []settings, path jsonedit.Path) (settings, bool) {
	return lists.FindLast(files, func(file settings) bool { return file.Raw(path) != "" })
}
