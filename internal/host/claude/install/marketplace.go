package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/plugin"
)

// ID is how Claude Code names the installed plugin.
const ID = plugin.Name + "@" + plugin.Name

const catalog = `{
  "name": "dotclaude",
  "description": "The local copy of the dotclaude plugin, written by dotclaude install.",
  "owner": {"name": "dotclaude"},
  "plugins": [{"name": "dotclaude", "source": "./plugin", "description": "Spec-driven work with coding agents."}]
}
`

// ErrNoClaude says that the claude command is not on the PATH.
var ErrNoClaude = errors.New("the claude command is not on the PATH")

// Marketplace is the folder of the local marketplace. Claude Code runs the plugin in place from
// it, and its path holds no version, so settings that point into it survive an update.
type Marketplace string

// Locate returns the marketplace of the user's Claude Code profile.
func Locate(getenv func(string) string) (Marketplace, error) {
	config, err := hostdir.Config(getenv)
	return Marketplace(filepath.Join(config, plugin.Name)), err
}

// Plugin returns the plugin's folder.
func (m Marketplace) Plugin() string { return filepath.Join(string(m), "plugin") }

// Binary returns the plugin's copy of this program.
func (m Marketplace) Binary() string { return filepath.Join(m.Plugin(), "bin", "dotclaude") }

// Write writes the marketplace and the plugin in it.
func (m Marketplace) Write(build Build) error {
	if err := mirror(string(m), map[string]string{".claude-plugin/marketplace.json": catalog}); err != nil {
		return err
	}
	return WritePlugin(m.Plugin(), build)
}

// Remove deletes what Write wrote.
func (m Marketplace) Remove() error {
	if err := RemovePlugin(m.Plugin()); err != nil {
		return err
	}
	return RemovePlugin(string(m))
}

// Registration returns the arguments of the claude commands that turn the plugin on.
func (m Marketplace) Registration() [][]string {
	return [][]string{{"plugin", "marketplace", "add", string(m)}, {"plugin", "install", ID}}
}

// Deregistration returns the arguments of the claude commands that undo Registration.
func (m Marketplace) Deregistration() [][]string {
	return [][]string{{"plugin", "uninstall", ID}, {"plugin", "marketplace", "remove", plugin.Name}}
}

// Register turns the plugin on. Claude Code accepts both steps again.
func (m Marketplace) Register(ctx context.Context) error {
	for _, args := range m.Registration() {
		if _, err := claude(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Deregister turns the plugin off. Claude Code fails a step that has nothing to undo, so each is looked up first.
func (m Marketplace) Deregister(ctx context.Context) error {
	for _, args := range m.Deregistration() {
		subject, name := args[:len(args)-2], args[len(args)-1]
		out, err := claude(ctx, slices.Concat(subject, []string{"list", "--json"})...)
		if err != nil {
			return err
		}
		type entry struct{ ID, Name string }
		var known []entry
		if err := json.Unmarshal(out, &known); err != nil {
			return fmt.Errorf("read the output of claude %s list: %w", strings.Join(subject, " "), err)
		}
		if slices.ContainsFunc(known, func(e entry) bool { return e.ID == name || e.Name == name }) {
			if _, err := claude(ctx, args...); err != nil {
				return err
			}
		}
	}
	return nil
}

func claude(ctx context.Context, args ...string) ([]byte, error) {
	out, err := exec.CommandContext(ctx, "claude", args...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrNoClaude
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("claude %s: %w\n%s", strings.Join(args, " "), err, strings.TrimSpace(string(out)+string(exit.Stderr)))
	}
	return out, err
}
