// Package install writes the embedded plugin to disk and registers it with Claude Code.
package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/host/claude/hostversion"
)

// Result is what an install or a removal did.
type Result struct {
	// Plugin is the plugin's folder.
	Plugin     string `json:"plugin"`
	Version    string `json:"version"`
	Removed    bool   `json:"removed"`
	Registered bool   `json:"registered"`
	// Run lists the commands that are left to the user.
	Run []string `json:"run"`
	// Warnings name a Claude Code that is too old, or the settings that a removal has left broken.
	Warnings []string `json:"-"`
}

// ToFolder writes the plugin to a folder for `claude --plugin-dir`, and registers nothing.
func ToFolder(dir, version string) (Result, error) {
	if err := writePlugin(dir, version); err != nil {
		return Result{}, err
	}
	return Result{Plugin: dir, Version: version, Run: []string{claudeCommand("--plugin-dir", dir)}}, nil
}

// RemoveFolder undoes ToFolder.
func RemoveFolder(dir, version string) (Result, error) {
	if err := removeFiles(dir); err != nil {
		return Result{}, err
	}
	return Result{Plugin: dir, Version: version, Removed: true, Run: []string{}}, nil
}

// Install writes the marketplace and registers its plugin. If the claude command is not on the PATH,
// the result lists the commands that register it.
func (m Marketplace) Install(ctx context.Context, version string) (Result, error) {
	if err := m.write(version); err != nil {
		return Result{}, err
	}
	result := Result{Plugin: m.Plugin(), Version: version, Run: []string{}}
	tooOld := hostversion.Problem(hostversion.Installed(ctx))
	if tooOld != "" {
		tooOld += "; run: " + hostversion.Fix
		result.Warnings = append(result.Warnings, tooOld)
	}
	err := m.register(ctx)
	switch {
	case errors.Is(err, errNoClaude):
		for _, r := range m.registrations() {
			result.Run = append(result.Run, claudeCommand(r.add...))
		}
	case err != nil && tooOld != "":
		return Result{}, fmt.Errorf("%w\n%s", err, tooOld)
	case err != nil:
		return Result{}, err
	default:
		result.Registered = true
	}
	return result, nil
}

// Uninstall undoes Install. If the claude command is not on the PATH, it still deletes the files,
// and the result lists the commands that deregister the plugin.
func (m Marketplace) Uninstall(ctx context.Context, version string) (Result, error) {
	result := Result{Plugin: m.Plugin(), Version: version, Removed: true, Run: []string{}}
	err := m.deregister(ctx)
	switch {
	case errors.Is(err, errNoClaude):
		for _, r := range slices.Backward(m.registrations()) {
			result.Run = append(result.Run, claudeCommand(r.remove...))
		}
	case err != nil:
		return Result{}, err
	}
	if err := m.remove(); err != nil {
		return Result{}, err
	}
	return result, nil
}
