// Package hostdir finds the folders in which Claude Code keeps its configuration.
package hostdir

import (
	"errors"
	"path/filepath"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Config returns the user's folder: CLAUDE_CONFIG_DIR, or ~/.claude.
func Config(getenv func(string) string) (string, error) {
	dir := getenv("CLAUDE_CONFIG_DIR")
	if dir != "" {
		return filepath.Abs(dir)
	}
	home := getenv("HOME")
	if home == "" {
		return "", errors.New("cannot find Claude Code's folder: set HOME or CLAUDE_CONFIG_DIR")
	}
	return filepath.Abs(filepath.Join(home, ".claude"))
}

// Project returns the folder that Claude Code would be started in for work in dir: CLAUDE_PROJECT_DIR,
// else the nearest folder of the repository that has a .claude, else the repository's root, else dir.
func Project(getenv func(string) string, dir string) string {
	project := getenv("CLAUDE_PROJECT_DIR")
	if project != "" {
		return textfile.RealPath(textfile.JoinRelative(dir, project))
	}
	dir = textfile.RealPath(dir)
	checkout, err := git.Locate(dir)
	if err != nil {
		return dir
	}
	for dir != checkout.Root && !textfile.Exists(filepath.Join(dir, ".claude")) {
		dir = filepath.Dir(dir)
	}
	return dir
}
