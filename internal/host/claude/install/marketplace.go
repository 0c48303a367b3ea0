package install

import (
	"path/filepath"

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

// Marketplace is the folder of the local marketplace. Claude Code runs the plugin in place from
// it, and its path contains no version, so settings that point into it survive an update.
type Marketplace string

// Locate returns the marketplace of the user's Claude Code profile.
func Locate(getenv func(string) string) (Marketplace, error) {
	config, err := hostdir.Config(getenv)
	if err != nil {
		return "", err
	}
	return Marketplace(filepath.Join(config, plugin.Name)), nil
}

// Plugin returns the plugin's folder.
func (m Marketplace) Plugin() string { return filepath.Join(string(m), "plugin") }

// Binary returns the plugin's copy of this program.
func (m Marketplace) Binary() string { return filepath.Join(m.Plugin(), "bin", "dotclaude") }

// write writes the marketplace and the plugin in it.
func (m Marketplace) write(version string) error {
	if err := writeFiles(string(m), map[string]string{".claude-plugin/marketplace.json": catalog}); err != nil {
		return err
	}
	return writePlugin(m.Plugin(), version)
}

// remove deletes what write wrote.
func (m Marketplace) remove() error {
	if err := removeFiles(m.Plugin()); err != nil {
		return err
	}
	return removeFiles(string(m))
}
