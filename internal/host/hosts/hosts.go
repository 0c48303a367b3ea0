// Package hosts lists the hosts whose agents `dotclaude run` can start. No other code outside a host's own folder
// knows its name.
package hosts

import (
	"maps"
	"slices"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/host/claude/drive"
	"dotclaude/internal/host/codex"
	"dotclaude/internal/host/copilot"
	"dotclaude/internal/host/gemini"
	"dotclaude/internal/host/opencode"
	"dotclaude/internal/host/script"
	"dotclaude/internal/text/input"
)

// Default is the host where none is named.
const Default = drive.Name

func all() map[string]func(headless.Setting) headless.Host {
	return map[string]func(headless.Setting) headless.Host{
		drive.Name:    drive.New,
		codex.Name:    codex.New,
		copilot.Name:  copilot.New,
		gemini.Name:   gemini.New,
		opencode.Name: opencode.New,
		script.Name:   script.New,
	}
}

// Names lists the hosts.
func Names() []string { return slices.Sorted(maps.Keys(all())) }

// New returns the host of that name. where says where the name was given, for the error.
func New(where, name string, setting headless.Setting) (headless.Host, error) {
	if err := input.OneOf(where, name, Names()...); err != nil {
		return nil, err
	}
	return all()[name](setting), nil
}
