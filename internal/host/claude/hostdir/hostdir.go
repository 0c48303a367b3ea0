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
	if dir := getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	if home := getenv("HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, ".claude"))
	}
	return "", errors.New("cannot find Claude Code's folder: set HOME or CLAUDE_CONFIG_DIR")
}

// Project returns the folder that Claude Code would be started in for work in dir: CLAUDE_PROJECT_DIR,
// else the nearest folder of the repository that has a .claude, else the repository's root, else dir.
func Project(getenv func(string) string, dir string) string {
	if project := getenv("CLAUDE_PROJECT_DIR"); project != "" {
		if !filepath.IsAbs(project) {
			project = filepath.Join(dir, project)
		}
		return Resolve(project)
	}
	dir = Resolve(dir)
	checkout, err := git.Locate(dir)
	if err != nil {
		return dir
	}
	for dir != checkout.Root && !textfile.Exists(filepath.Join(dir, ".claude")) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// Resolve follows the symlinks in the part of an absolute path that exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}
