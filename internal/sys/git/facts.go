package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"dotclaude/internal/sys/sandbox"
)

// Head is what a checkout stands on. Branch is empty if it is detached, and Commit if there is none yet.
type Head struct{ Commit, Branch string }

// Head reads the checkout's HEAD.
func (g Git) Head(ctx context.Context) (Head, error) {
	if checkout, err := g.Checkout(); err == nil {
		if head, known := checkout.readHead(); known {
			return head, nil
		}
	}
	lines, err := g.Lines(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if err != nil {
		// Without a commit, HEAD is no revision. Any other fault shows again here.
		_, err := g.Commit(ctx, "HEAD")
		return Head{}, err
	}
	branch, attached := strings.CutPrefix(lines[1], BranchPrefix)
	if !attached {
		branch = ""
	}
	return Head{Commit: lines[0], Branch: branch}, nil
}

// IsShallow reports whether the clone lacks its oldest history.
func (g Git) IsShallow(ctx context.Context) bool {
	answer, _ := g.Run(ctx, "rev-parse", "--is-shallow-repository") // only a hint depends on it
	return answer == "true"
}

// IsAncestor reports whether the history of the second commit contains the first.
func (g Git) IsAncestor(ctx context.Context, earlier, later string) (bool, error) {
	_, err := g.Run(ctx, "merge-base", "--is-ancestor", earlier, later)
	if ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Each of these options overrides a setting that would hide a path, or change what git prints.
var (
	diffOptions = strings.Fields("--no-renames --ignore-submodules=none --no-relative --no-color -O/dev/null")
	logOptions  = strings.Fields("--root --no-follow --no-show-signature --mailmap --encoding=UTF-8")
)

// Changed returns the paths that `git diff` shows for the arguments. A rename is two paths.
func (g Git) Changed(ctx context.Context, args ...string) ([]string, error) {
	return g.diff(ctx, "--name-only -z", args)
}

// Commit is one commit and the paths that it changed.
type Commit struct {
	ID    string
	Paths []string
}

// Log returns the commits that the arguments select, newest first. Unless they say otherwise, a
// merge has only the paths that differ from all of its parents.
func (g Git) Log(ctx context.Context, args ...string) ([]Commit, error) {
	log := strings.Fields("log --format=/%H --diff-merges=combined --name-only -z")
	entries, err := g.Paths(ctx, slices.Concat(log, logOptions, diffOptions, args, []string{"--"})...)
	var commits []Commit
	for _, entry := range entries {
		// No path starts with a slash.
		if id, ok := strings.CutPrefix(entry, "/"); ok {
			commits = append(commits, Commit{ID: id})
			continue
		}
		last := &commits[len(commits)-1]
		if len(last.Paths) == 0 {
			entry = strings.TrimPrefix(entry, "\n")
		}
		last.Paths = append(last.Paths, entry)
	}
	return commits, err
}

// Status is what a checkout has that its HEAD has not.
type Status struct{ Edited, Untracked []string }

// Status lists the tracked files that are edited or staged, and the untracked ones that are neither ignored nor
// placeholders of a sandbox.
// With paths, it looks only at those, in either form of their accents.
func (g Git) Status(ctx context.Context, paths ...string) (Status, error) {
	if g.SurelyClean(ctx, paths, paths) {
		return Status{}, nil
	}
	args := strings.Fields("status --porcelain -z --no-renames --untracked-files=all --ignore-submodules=none --")
	for _, path := range paths {
		args = append(args, slices.Compact([]string{path, norm.NFC.String(path), norm.NFD.String(path)})...)
	}
	entries, err := g.Paths(ctx, args...)
	var status Status
	for _, entry := range entries {
		path := strings.TrimSuffix(entry[3:], "/")
		switch {
		case !strings.HasPrefix(entry, "??"):
			status.Edited = append(status.Edited, path)
		case !sandbox.IsPlaceholder(filepath.Join(g.Dir, path)):
			status.Untracked = append(status.Untracked, path)
		}
	}
	return status, err
}

// Worktree is one checkout of the repository.
type Worktree struct {
	Dir, Branch, Commit string
	// Locked says that git keeps its entry even while the folder is gone.
	Locked bool
}

// Worktrees lists the repository's checkouts, also those whose folder is gone.
func (g Git) Worktrees(ctx context.Context) ([]Worktree, error) {
	entries, err := g.Paths(ctx, "worktree", "list", "--porcelain", "-z")
	var worktrees []Worktree
	for _, entry := range entries {
		if dir, ok := strings.CutPrefix(entry, "worktree "); ok {
			worktrees = append(worktrees, Worktree{Dir: dir})
		} else if branch, ok := strings.CutPrefix(entry, "branch "+BranchPrefix); ok {
			worktrees[len(worktrees)-1].Branch = branch
		} else if commit, ok := strings.CutPrefix(entry, "HEAD "); ok {
			worktrees[len(worktrees)-1].Commit = commit
		} else if entry == "locked" || strings.HasPrefix(entry, "locked ") {
			worktrees[len(worktrees)-1].Locked = true
		}
	}
	return worktrees, err
}
