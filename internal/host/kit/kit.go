// Package kit brings the workflow to a host other than Claude Code. A host describes itself in a Host: which files
// and settings it wants, and how its hooks speak. This package installs, removes and checks those, and answers the
// hooks. It knows no host by name.
package kit

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"dotclaude/plugin"
)

// Host describes one host. Each call of its hook builds one, so that must cost nothing.
type Host struct {
	// Name is as --host takes it, and Title as its makers write it.
	Name, Title string
	// Variable is one that it sets in the shell of its agents, whether or not dotclaude is installed there.
	Variable string
	// Dialect is that of its skills and agents.
	Dialect plugin.Dialect
	// Folder returns its folder in the user's home, which need not exist. See HomeFolder.
	Folder func(getenv func(string) string) string
	// Contents returns what it is to have there.
	Contents func(Source) Contents
	// Pending returns what is left for the user to do, such as trusting the hooks. It may be nil.
	Pending func(Source) []Finding

	// ReadEvent translates the payload of a hook, which is a JSON object.
	ReadEvent func(payload gjson.Result) Event
	// WriteAnswer returns the JSON value for an answer, or nil to print nothing.
	WriteAnswer func(Answer) any
}

// Contents is what a host is to have. Each path is relative to its folder.
type Contents struct {
	// Files are whole files of our own, by path.
	Files map[string]string
	// Entries go into settings files, which are the user's.
	Entries []Entry
}

// Format is the syntax of a settings file.
type Format string

// The formats.
const (
	JSON Format = "json"
	// JSONC is JSON that may have comments and trailing commas.
	JSONC Format = "jsonc"
	// TOML takes only entries that are tables.
	TOML Format = "toml"
)

// Entry is one value in a settings file. It is written, updated and removed as a whole.
type Entry struct {
	File   string `json:"file"`
	Format Format `json:"format"`
	// Path is the keys that lead to it. Those that are missing are made.
	Path []string `json:"path"`
	// Mark makes it an item of the list at Path. It is a text that this item contains and no other, by which the
	// item is known also after the user has edited it. Source.HookMark is that of a hook.
	Mark  string `json:"mark,omitempty"`
	Value any    `json:"value"`
}

// Object is a JSON object or a TOML table.
type Object = map[string]any

// Finding is the result of one check. One that is OK and has a fix is advice.
type Finding struct {
	OK           bool
	Message, Fix string
}

// HomeFolder returns the value of a variable, or without one a path below the user's home. It returns "" if neither
// is known.
func HomeFolder(getenv func(string) string, variable, belowHome string) string {
	if folder := getenv(variable); folder != "" {
		return folder
	}
	if getenv("HOME") == "" {
		return ""
	}
	return filepath.Join(getenv("HOME"), belowHome)
}

func (h Host) locate(getenv func(string) string) (string, error) {
	folder := h.Folder(getenv)
	if folder == "" {
		return "", errors.New("HOME is not set")
	}
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("the folder of %s is %q, and must be an absolute path", h.Title, folder)
	}
	return filepath.Clean(folder), nil
}

func (h Host) installCommand() string { return "dotclaude install --host " + h.Name }
