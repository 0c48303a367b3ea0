// Package runtree keeps the worktrees that `dotclaude run` makes for its agents.
//
// A package has one for all its attempts, and another for the time of a review. Each step can be repeated after a kill.
package runtree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

const (
	// folder has a folder for each change, and in that the worktrees.
	folder = project.Dir + "/worktrees"
	// branchPrefix starts the name of each worktree's branch.
	branchPrefix = "dotclaude-run/"
	// reviewSuffix can be part of no package's id.
	reviewSuffix = "@review"
	// unfinished is the reason for which a worktree is locked until git has checked all its files out.
	unfinished = "dotclaude run is making this worktree"
)

// Tree is one such worktree. It need not exist.
type Tree struct {
	Dir string
	// Package is the id of the package that it is for.
	Package string
	// Branch is empty for a reviewer's.
	Branch string

	project *project.Project
}

// Folder returns the folder that has the worktrees of a change.
func Folder(p *project.Project, change string) string { return filepath.Join(p.Path(folder), change) }

// ForWork returns the worktree in which a package is built.
func ForWork(p *project.Project, change, pkg string) Tree {
	dir := filepath.Join(Folder(p, change), pkg)
	return Tree{Dir: dir, Package: pkg, Branch: BranchOf(dir), project: p}
}

// ForReview returns the worktree in which a package's work is read.
func ForReview(p *project.Project, change, pkg string) Tree {
	return Tree{Dir: filepath.Join(Folder(p, change), pkg+reviewSuffix), Package: pkg, project: p}
}

// BranchOf returns the branch that goes with a worktree for work, or "" if the folder is none.
// Each branch is alone in a folder of refs, so that a sandbox can let an agent move it and no other.
func BranchOf(dir string) string {
	change := filepath.Dir(dir)
	if !strings.HasSuffix(filepath.Dir(change), "/"+folder) || strings.HasSuffix(dir, reviewSuffix) {
		return ""
	}
	return branchPrefix + filepath.Base(change) + "/" + filepath.Base(dir) + "/work"
}

// Existing lists the worktrees of a change by name, also those that a kill has left in part.
func Existing(ctx context.Context, p *project.Project, change string) ([]Tree, error) {
	names := map[string]bool{}
	entries, err := os.ReadDir(Folder(p, change))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	branches, err := git.In(p.Main).Lines(ctx,
		"for-each-ref", "--format=%(refname:lstrip=4)", git.BranchPrefix+branchPrefix+change+"/")
	if err != nil {
		return nil, err
	}
	for _, branch := range branches {
		if name, ours := strings.CutSuffix(branch, "/work"); ours {
			names[name] = true
		}
	}
	var trees []Tree
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if pkg, isReview := strings.CutSuffix(name, reviewSuffix); isReview {
			trees = append(trees, ForReview(p, change, pkg))
		} else {
			trees = append(trees, ForWork(p, change, name))
		}
	}
	return trees, nil
}

// GitPaths returns the folders outside the worktree that git writes for a commit in it.
func (t Tree) GitPaths() []string {
	if t.Branch == "" {
		return nil
	}
	common := t.project.Here.CommonDir
	refs := filepath.Dir(git.BranchPrefix + t.Branch)
	return []string{
		filepath.Join(common, "objects"), t.gitDir(), filepath.Join(common, refs), filepath.Join(common, "logs", refs),
	}
}

// gitDir returns the worktree's own folder in the git folder. Before it is made, that is where git would put it.
func (t Tree) gitDir() string {
	if checkout, err := git.Locate(t.Dir); err == nil && t.project.IsCheckout(t.Dir) {
		return checkout.GitDir
	}
	return filepath.Join(t.project.Here.CommonDir, "worktrees", filepath.Base(t.Dir))
}

// Exists reports whether the worktree is there, and whole.
func (t Tree) Exists() bool { return t.project.IsCheckout(t.Dir) && !t.isUnfinished() }

func (t Tree) lockFile() string { return filepath.Join(t.gitDir(), "locked") }

func (t Tree) isUnfinished() bool {
	reason, _ := os.ReadFile(t.lockFile()) // most worktrees are not locked
	return t.project.IsCheckout(t.Dir) && strings.TrimSpace(string(reason)) == unfinished
}

// Open makes the worktree at a commit, unless it exists. A branch that is left from earlier keeps its commits.
// No process may be at work in it. movedTo is as for Mend.
func (t Tree) Open(ctx context.Context, commit string) (movedTo string, err error) {
	movedTo, err = t.Mend(ctx)
	if err != nil {
		return movedTo, err
	}
	if err := t.removeStaleLocks(); err != nil || t.Exists() {
		return movedTo, err
	}
	// The folder is no part of any commit, and needs no line in the user's ignore files.
	ignore := t.project.Path(folder + "/.gitignore")
	return movedTo, t.Locked(ctx, func(main git.Git) error {
		if !textfile.Exists(ignore) {
			if err := textfile.Replace(ignore, []byte("*\n")); err != nil {
				return err
			}
		}
		place, err := t.place(ctx, main, commit)
		if err != nil {
			return err
		}
		// --force takes over git's entry for a folder that is gone.
		// The user's post-checkout hook is meant for their own checkouts.
		add := []string{
			"-c", "core.hooksPath=/dev/null",
			"worktree", "add", "--quiet", "--force", "--force", "--lock", "--reason", unfinished,
		}
		if _, err := main.Run(ctx, append(add, place...)...); err != nil {
			return err
		}
		return os.Remove(t.lockFile())
	})
}

// Mend leaves either a whole worktree for work, or no folder. It removes a reviewer's, and one that was never finished.
// A folder that git no longer knows may have someone's files, so it is moved, and movedTo says where.
func (t Tree) Mend(ctx context.Context) (movedTo string, err error) {
	if !textfile.Exists(t.Dir) || (t.Branch != "" && t.Exists()) {
		return "", nil
	}
	err = t.Locked(ctx, func(main git.Git) error {
		if t.Branch == "" || t.isUnfinished() {
			return t.removeFolder(ctx, main)
		}
		// After the repository's folder was renamed, .git points nowhere. In a copy it points to the original, whose
		// entry a repair would take over. A folder without .git may be any folder, and a repair checks nothing out.
		found, _ := git.Locate(t.Dir) // that is the main checkout, if .git leads nowhere
		if textfile.Exists(filepath.Join(t.Dir, ".git")) && !textfile.SamePlace(found.Root, t.Dir) {
			_, _ = main.Run(ctx, "worktree", "repair", t.Dir) // the next line tells whether it worked
			if t.project.IsCheckout(t.Dir) {
				return nil
			}
		}
		movedTo, err = t.moveToShelf()
		if err != nil {
			return err
		}
		return t.removeFolder(ctx, main)
	})
	return movedTo, err
}

// place returns the arguments of `git worktree add` that say what to check out, and where.
func (t Tree) place(ctx context.Context, main git.Git, commit string) ([]string, error) {
	if t.Branch == "" {
		return []string{"--detach", t.Dir, commit}, nil
	}
	tip, err := main.Commit(ctx, git.BranchPrefix+t.Branch)
	if tip != "" {
		return []string{t.Dir, t.Branch}, err
	}
	return []string{"--no-track", "-b", t.Branch, t.Dir, commit}, err
}

// Locked runs git commands that add or remove worktrees. git fails if it meets one that another is halfway through.
// Each finishes even if this process is killed.
func (t Tree) Locked(ctx context.Context, do func(main git.Git) error) error {
	held, err := t.project.Lock(ctx, "worktrees", nil)
	if err != nil {
		return err
	}
	defer held.Release()
	if err := do(git.Git{Dir: t.project.Main, Lock: held.File}); err != nil {
		return fmt.Errorf("the worktree %s: %w", t.Dir, err)
	}
	return nil
}

// removeStaleLocks removes what the git of a killed agent leaves, and what would stop every later one.
func (t Tree) removeStaleLocks() error {
	var locks []string
	if t.Branch != "" {
		locks = append(locks, filepath.Join(t.project.Here.CommonDir, git.BranchPrefix+t.Branch+".lock"))
	}
	if t.project.IsCheckout(t.Dir) {
		entries, err := os.ReadDir(t.gitDir())
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".lock") {
				locks = append(locks, filepath.Join(t.gitDir(), entry.Name()))
			}
		}
	}
	for _, lock := range locks {
		if textfile.Exists(lock) {
			if err := os.Remove(lock); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeFolder removes the worktree with all that is not committed, and git's entry for it.
func (t Tree) removeFolder(ctx context.Context, main git.Git) error {
	if t.project.IsCheckout(t.Dir) {
		if _, err := main.Run(ctx, "worktree", "remove", "--force", "--force", t.Dir); err == nil {
			return nil
		}
	}
	// git gives up on a folder that is read-only or damaged. Once that is gone, it removes its own entry.
	if err := scratch.RemoveAll(t.Dir); err != nil {
		return err
	}
	_, _ = main.Run(ctx, "worktree", "remove", "--force", "--force", t.Dir) // it may have none
	return nil
}
