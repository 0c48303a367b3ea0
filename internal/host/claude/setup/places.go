// Package setup merges what the workflow needs into Claude Code's settings, takes it out again,
// and checks the tools and settings around the workflow.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/sys/textfile"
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
	return Places{Config: config, Project: hostdir.Project(getenv, dir), Marketplace: marketplace, getenv: getenv}, err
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
	file := settings{scope: scope, path: p.File(scope)}
	var err error
	file.saved, err = textfile.ReadBytes(file.path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(file.path); err == nil {
			return file, fmt.Errorf("%s is a link to %s, which does not exist; create that file or remove the link", file.path, target)
		}
	} else if err != nil {
		return file, err
	}
	file.Document, err = jsonedit.Parse(file.path, file.saved)
	return file, err
}

// readAll returns the files that Claude Code loads, the strongest last, and the faults of those that it ignores.
func (p Places) readAll() (files []settings, faults []error) {
	for _, scope := range Scopes() {
		if file, err := p.read(scope); err != nil {
			faults = append(faults, err)
		} else {
			files = append(files, file)
		}
	}
	return files, faults
}

// deciding returns the strongest file that sets a path.
func deciding(files []settings, path jsonedit.Path) (found settings, ok bool) {
	for _, file := range files {
		if file.Raw(path) != "" {
			found, ok = file, true
		}
	}
	return found, ok
}
