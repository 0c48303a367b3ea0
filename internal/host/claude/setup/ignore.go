package setup

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

const (
	worktreesDir = ".claude/worktrees/"
	excludeFile  = ".git/info/exclude"
)

// ignore is a line in a repository's info/exclude.
type ignore struct {
	// Project is left out of a record that lives in the project, which may move.
	Project string `json:"project,omitempty"`
	// Path starts at the project.
	Path string `json:"path"`
}

func (i ignore) pattern() string { return "**/" + i.Path }

func (i ignore) change() Change {
	reason := "agents' worktrees would show as untracked files, and `git add -A` would commit them"
	if i.Path != worktreesDir {
		reason = "your local settings must not be committed"
	}
	return Change{Path: excludeFile, Added: []string{i.pattern()}, Reason: reason}
}

// inUse reports whether the line still hides anything.
func (i ignore) inUse(project string) bool {
	path := filepath.Join(project, i.Path)
	if strings.HasSuffix(i.Path, "/") {
		entries, _ := os.ReadDir(path) // no folder, no worktrees
		return len(entries) > 0
	}
	return textfile.Exists(path)
}

// missingIgnores returns what git should ignore in the project and does not. Outside a repository that is nothing.
func (p Places) missingIgnores(ctx context.Context, scope Scope) ([]ignore, error) {
	if !p.gitSeesClaudeFolder() {
		return nil, nil
	}
	var missing []ignore
	for _, line := range p.wantedIgnores(scope) {
		_, err := git.In(p.Project).Run(ctx,
			"--no-literal-pathspecs", "check-ignore", "--quiet", "--no-index", line.Path)
		switch {
		case git.ExitCode(err) == 1:
			missing = append(missing, line)
		case err != nil:
			return nil, err
		}
	}
	return missing, nil
}

// gitSeesClaudeFolder is false outside a repository, and if .claude is a symlink, beyond which git commits nothing.
func (p Places) gitSeesClaudeFolder() bool {
	if _, err := git.Locate(p.Project); err != nil {
		return false
	}
	target, _ := os.Readlink(filepath.Join(p.Project, ".claude")) // it is empty for anything but a link
	return target == ""
}

func (p Places) wantedIgnores(scope Scope) []ignore {
	switch scope {
	case User:
		return []ignore{{Project: p.Project, Path: worktreesDir}}
	case Local:
		return []ignore{{Path: worktreesDir}, {Path: ".claude/settings.local.json"}}
	}
	return []ignore{{Path: worktreesDir}}
}
