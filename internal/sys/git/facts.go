package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Head is what a checkout stands on. Branch is empty if it is detached, and Commit if there is none yet.
type Head struct{ Commit, Branch string }

// Head reads the checkout's HEAD.
func (g Git) Head(ctx context.Context) (Head, error) {
	if head, ok := looseHead(g.Dir); ok {
		return head, nil
	}
	lines, err := g.Lines(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if err != nil {
		// Without a commit, HEAD is no revision. Any other fault shows again here.
		_, err := g.Commit(ctx, "HEAD")
		return Head{}, err
	}
	branch, attached := strings.CutPrefix(lines[1], "refs/heads/")
	if !attached {
		branch = ""
	}
	return Head{Commit: lines[0], Branch: branch}, nil
}

// looseHead reads a branch that git keeps in a file of its own, as it does after every commit.
// That saves a claim its only subprocess.
func looseHead(dir string) (Head, bool) {
	checkout, err := Locate(dir)
	if err != nil {
		return Head{}, false
	}
	read := func(path ...string) string {
		data, _ := os.ReadFile(filepath.Join(path...)) // git is then asked
		return strings.TrimSpace(string(data))
	}
	branch, attached := strings.CutPrefix(read(checkout.GitDir, "HEAD"), "ref: refs/heads/")
	commit := read(checkout.CommonDir, "refs", "heads", branch)
	return Head{Commit: commit, Branch: branch}, attached && len(commit) >= 40 && strings.Trim(commit, "0123456789abcdef") == ""
}

// Commit returns the commit that a revision names, or "" if it names none.
func (g Git) Commit(ctx context.Context, revision string) (string, error) {
	commit, err := g.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return commit, err
}

// IsAncestor reports whether the history of the second commit holds the first.
func (g Git) IsAncestor(ctx context.Context, earlier, later string) (bool, error) {
	_, err := g.Run(ctx, "merge-base", "--is-ancestor", earlier, later)
	if ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Changed returns the paths that `git diff` shows for the arguments. A rename is two paths.
func (g Git) Changed(ctx context.Context, args ...string) ([]string, error) {
	return g.Paths(ctx, append(append([]string{"diff", "--no-renames", "--ignore-submodules=none", "--name-only", "-z"}, args...), "--")...)
}

// Commit is one commit and the paths that it changed.
type Commit struct {
	ID    string
	Paths []string
}

// Log returns the commits that the arguments select, newest first. Unless they say otherwise, a
// merge has only the paths that differ from all of its parents.
func (g Git) Log(ctx context.Context, args ...string) ([]Commit, error) {
	base := []string{"log", "--format=/%H", "--no-show-signature", "--no-renames", "--root", "--diff-merges=combined", "--name-only", "-z"}
	entries, err := g.Paths(ctx, append(append(base, args...), "--")...)
	var commits []Commit
	for _, entry := range entries {
		// No path starts with a slash.
		if id, ok := strings.CutPrefix(entry, "/"); ok {
			commits = append(commits, Commit{ID: id})
		} else if last := &commits[len(commits)-1]; len(last.Paths) == 0 {
			last.Paths = append(last.Paths, strings.TrimPrefix(entry, "\n"))
		} else {
			last.Paths = append(last.Paths, entry)
		}
	}
	return commits, err
}

// Status is what a checkout has that its HEAD has not.
type Status struct{ Edited, Untracked []string }

// Status lists the tracked files that are edited or staged, and the untracked ones that are not ignored.
func (g Git) Status(ctx context.Context) (Status, error) {
	entries, err := g.Paths(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	var status Status
	for _, entry := range entries {
		if path := strings.TrimSuffix(entry[3:], "/"); strings.HasPrefix(entry, "??") {
			status.Untracked = append(status.Untracked, path)
		} else {
			status.Edited = append(status.Edited, path)
		}
	}
	return status, err
}

// Worktree is one checkout of the repository.
type Worktree struct{ Dir, Branch string }

// Worktrees lists the repository's checkouts, also those whose folder is gone.
func (g Git) Worktrees(ctx context.Context) ([]Worktree, error) {
	entries, err := g.Paths(ctx, "worktree", "list", "--porcelain", "-z")
	var worktrees []Worktree
	for _, entry := range entries {
		if dir, ok := strings.CutPrefix(entry, "worktree "); ok {
			worktrees = append(worktrees, Worktree{Dir: dir})
		} else if branch, ok := strings.CutPrefix(entry, "branch refs/heads/"); ok {
			worktrees[len(worktrees)-1].Branch = branch
		}
	}
	return worktrees, err
}
