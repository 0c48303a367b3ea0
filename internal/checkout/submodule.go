package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// keptCommits is where a submodule has a ref for each commit that a merge brought into it.
const keptCommits = "refs/dotclaude/merged/"

// bump is a change that points a submodule at a commit.
type bump struct {
	git.TreeChange
	// source is a checkout of the submodule that has the commit. It is empty if none has.
	source string
	// pushed says that a remote's branch has the commit, as far as source knows.
	pushed bool
}

// hasSubmodule reports whether a path of a checkout is a submodule that is checked out.
func hasSubmodule(checkout, path string) bool {
	return textfile.Exists(filepath.Join(checkout, path, ".git"))
}

// checkSubmodulesInTheWay refuses if the result has a file or a link in place of a submodule, or of a folder above one.
// git would delete the submodule's folder unasked, with its edits and any git folder in it.
func (m *Merge) checkSubmodulesInTheWay() error {
	for _, old := range m.changes {
		if old.OldMode != git.SubmoduleMode {
			continue
		}
		replaced := slices.ContainsFunc(m.changes, func(change git.TreeChange) bool {
			return change.LeavesFile() && textfile.IsWithin(old.Path, change.Path)
		})
		if !replaced {
			continue
		}
		if entries, _ := os.ReadDir(filepath.Join(m.Home.Dir, old.Path)); len(entries) == 0 {
			continue // it is not checked out
		}
		return store.CodeDirtyWorktree.Refuse(
			"the merge would put a file or a link in place of the submodule "+old.Path+", and delete all in its folder",
			fmt.Sprintf("save what you need from it, empty it with `git -C %s submodule deinit --force -- %s`, "+
				"then run: %s", shell.Quote(m.Home.Dir), shell.Quote(old.Path), m.mergeAgain()))
	}
	return nil
}

// findSubmoduleCommits looks for the commits that the result points submodules at. Each worktree has its own clone of
// a submodule, so a commit that an agent made is nowhere else. It refuses one that would have no other place.
func (m *Merge) findSubmoduleCommits(ctx context.Context) error {
	if m.failed() || !textfile.Exists(filepath.Join(m.dir, ".gitmodules")) {
		return nil
	}
	changes, err := m.mergedChanges(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if change.NewMode != git.SubmoduleMode {
			continue
		}
		found, err := m.findBump(ctx, change)
		if err != nil {
			return err
		}
		if found.source != "" && !found.pushed && !hasSubmodule(m.Home.Dir, found.Path) {
			return store.CodeDirtyWorktree.Refuse(
				fmt.Sprintf("the work points the submodule %s at %s, which only %s has, "+
					"and the main checkout has no clone of the submodule to take it",
					found.Path, git.Short(found.NewID), found.source),
				"push that commit to a branch of the submodule's remote, then run: "+m.mergeAgain())
		}
		if err := m.supplyUnpushed(ctx, found); err != nil {
			return err
		}
		m.bumps = append(m.bumps, found)
	}
	return nil
}

// mergedChanges returns what the merge of the work changes. That is the main checkout's own HEAD if a merge was killed
// after it landed, perhaps before the submodules followed.
func (m *Merge) mergedChanges(ctx context.Context) ([]git.TreeChange, error) {
	g := git.In(m.dir)
	merged, err := g.Commit(ctx, "HEAD^2")
	if err != nil || merged != m.candidate.tip {
		return nil, err
	}
	return g.TreeChanges(ctx, "HEAD^", "HEAD")
}

// supplyUnpushed checks out in the scratch checkout a commit that `git submodule update` could not fetch there.
func (m *Merge) supplyUnpushed(ctx context.Context, b bump) error {
	if b.source == "" || b.pushed {
		return nil
	}
	clone := git.Git{Dir: filepath.Join(m.dir, b.Path), Lock: m.Home.Lock}
	if !hasSubmodule(m.dir, b.Path) {
		// The remote's name is left free for the submodule's real one.
		args := []string{"clone", "--quiet", "--no-checkout", "--origin=work", "--", b.source, clone.Dir}
		if _, err := m.git(ctx, "", append([]string{"-c", "protocol.file.allow=always"}, args...)...); err != nil {
			return err
		}
		if url, err := git.In(b.source).Run(ctx, "config", "remote.origin.url"); err == nil {
			if _, err := clone.Run(ctx, "remote", "add", "--", "origin", url); err != nil {
				return err
			}
		}
	}
	if err := b.fetchInto(ctx, clone); err != nil {
		return err
	}
	_, err := clone.Run(ctx, scratch.Undisturbed("checkout", "--quiet", "--force", "--detach", b.NewID)...)
	return err
}

// fetchInto brings the commit into a clone of the submodule, with a ref that keeps it.
func (b bump) fetchInto(ctx context.Context, clone git.Git) error {
	// Only version 2 of the protocol hands out a commit that no branch names.
	_, err := clone.Run(ctx, scratch.Undisturbed("-c", "protocol.version=2", "-c", "protocol.file.allow=always",
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
		b.source, b.NewID+":"+keptCommits+b.NewID)...)
	return err
}

func (m *Merge) findBump(ctx context.Context, change git.TreeChange) (bump, error) {
	found := bump{TreeChange: change}
	worktrees, err := m.Home.Worktrees(ctx)
	if err != nil {
		return found, err
	}
	for _, worktree := range worktrees {
		if !hasSubmodule(worktree.Dir, change.Path) {
			continue
		}
		clone := git.In(filepath.Join(worktree.Dir, change.Path))
		// It fails in a clone that lacks the commit, or is broken.
		branches, err := clone.Lines(ctx, "for-each-ref", "--count=1", "--contains", change.NewID, "refs/remotes")
		if err != nil {
			continue
		}
		found.source = clone.Dir
		found.pushed = len(branches) > 0
		if found.pushed {
			break
		}
	}
	return found, nil
}

// submodule returns git in the main checkout's clone of a submodule.
func (m *Merge) submodule(path string) git.Git {
	return git.Git{Dir: filepath.Join(m.Home.Dir, path), Lock: m.Home.Lock}
}

// fetchSubmoduleCommits brings those commits into the main checkout's submodules.
func (m *Merge) fetchSubmoduleCommits(ctx context.Context) error {
	for _, b := range m.bumps {
		if b.source == "" || !hasSubmodule(m.Home.Dir, b.Path) {
			continue
		}
		if err := b.fetchInto(ctx, m.submodule(b.Path)); err != nil {
			return err
		}
	}
	return nil
}

// moveSubmodules has the main checkout's submodules follow the merge, and says what is left for the user to do.
func (m *Merge) moveSubmodules(ctx context.Context) {
	for _, b := range m.bumps {
		commit := git.Short(b.NewID)
		switch {
		case b.source == "":
			m.warn("no checkout here has the commit %s of the submodule %s; make sure that its remote has",
				commit, b.Path)
		case !b.pushed:
			m.warn("the commit %s of the submodule %s is on no branch of its remote; push it before you push the merge",
				commit, b.Path)
		}
		if !m.moveSubmodule(ctx, b) {
			m.warn("the submodule %s is not yet at the merged commit %s; "+
				"put any work of yours in it aside, and run: git -C %s submodule update --init -- %s",
				b.Path, commit, shell.Quote(m.Home.Dir), shell.Quote(b.Path))
		}
	}
}

// moveSubmodule reports whether the submodule is now at its commit. One that the user has edited or moved stays.
func (m *Merge) moveSubmodule(ctx context.Context, b bump) bool {
	if !hasSubmodule(m.Home.Dir, b.Path) {
		return false
	}
	clone := m.submodule(b.Path)
	head, err := clone.Head(ctx)
	if err != nil || head.Commit != b.OldID {
		return head.Commit == b.NewID
	}
	status, err := clone.Status(ctx)
	if err != nil || len(status.Edited) > 0 {
		return false
	}
	_, err = clone.Run(ctx, "checkout", "--quiet", "--no-overwrite-ignore", "--detach", b.NewID)
	return err == nil
}
