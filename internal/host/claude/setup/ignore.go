package setup

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

const worktreesDir = ".claude/worktrees/"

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
	return Change{Path: ".git/info/exclude", Added: []string{i.pattern()}, Reason: reason}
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
	_, noRepository := git.Locate(p.Project)
	// Git does not look beyond a link, and commits nothing there.
	link, _ := os.Readlink(filepath.Join(p.Project, ".claude"))
	if noRepository != nil || link != "" {
		return nil, nil //nolint:nilerr // settings need no repository
	}
	wanted := []ignore{{Path: worktreesDir}}
	switch scope {
	case User:
		wanted[0].Project = p.Project
	case Local:
		wanted = append(wanted, ignore{Path: ".claude/settings.local.json"})
	}
	var missing []ignore
	for _, line := range wanted {
		_, err := git.In(p.Project).Run(ctx, "--no-literal-pathspecs", "check-ignore", "--quiet", "--no-index", line.Path)
		if git.ExitCode(err) == 1 {
			missing = append(missing, line)
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}
