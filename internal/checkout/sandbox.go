package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file has what prepare, verify and merge do differently in Claude Code's sandbox.

// CodeSandbox refuses a merge that would have to write where the sandbox forbids it.
const CodeSandbox store.Code = "sandbox"

func (k Work) sandboxed() bool { return sandbox.Active(k.w.Project.Getenv) }

// checkSandbox refuses a merge that would change paths which the sandbox protects in the main checkout.
// git would write the other files and then stop.
func (k Work) checkSandbox(changed []string) error {
	if !k.sandboxed() {
		return nil
	}
	protected := sandbox.Protected(k.Home.Dir, changed)
	if len(protected) == 0 {
		return nil
	}
	message := "Claude Code's sandbox protects files that the merge would change: " + phrase.List(protected)
	return CodeSandbox.Refuse(message, sandbox.Outside(k.mergeAgain()))
}

// noteSandbox adds to the note of a failed command the limit that it seems to have met.
func (c *commands) noteSandbox(output string) {
	limit, met := sandbox.Met(c.w.Project.Getenv, output)
	if !met {
		return
	}
	if c.evidence.Note != "" {
		c.evidence.Note += "; "
	}
	c.evidence.Note += limit.Message
}

// skipProtected readies a worktree to move between two commits without writing the files that the sandbox protects,
// such as .claude/settings.json. The index gets their new content, and git is told to overlook the files.
func (k Work) skipProtected(ctx context.Context, worktree git.Git, from, to string) error {
	if !k.sandboxed() {
		return nil
	}
	changes, err := worktree.TreeChanges(ctx, from, to)
	if err != nil {
		return err
	}
	var entries, paths strings.Builder
	for _, change := range changes {
		// Of a file that it cannot remove, git only warns.
		if change.LeavesFile() && sandbox.Protects(filepath.Join(worktree.Dir, change.Path)) {
			fmt.Fprintf(&entries, "%s %s\t%s\x00", change.NewMode, change.NewID, change.Path)
			paths.WriteString(change.Path + "\x00")
		}
	}
	if paths.Len() == 0 {
		return nil
	}
	if _, err := worktree.Output(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	_, err = worktree.Output(ctx, paths.String(), "update-index", "--skip-worktree", "-z", "--stdin")
	return err
}

// isSkipped reports whether a file that differs from its worktree's commit is only what skipProtected left there:
// one of Claude Code's own, as some commit has it.
func isSkipped(ctx context.Context, worktree git.Git, path string) bool {
	if !strings.HasPrefix(path, ".claude/") && path != ".mcp.json" {
		return false
	}
	object, err := worktree.Run(ctx, "hash-object", "--", path)
	if err != nil {
		return false
	}
	commit, err := worktree.Run(ctx, "log", "-1", "--format=%H", "--find-object="+object, "HEAD", "--", path)
	return err == nil && commit != ""
}

// removeFolderOnly does the part of `git worktree remove` that the sandbox allows. The worktree's entry in the git
// folder is read-only there, and git would damage it and fail. ForgetTidied removes it later.
func removeFolderOnly(dir string) error {
	worktree, err := git.Locate(dir)
	if err != nil {
		return err
	}
	if isLocked(worktree.GitDir) {
		return errors.New("it is locked")
	}
	// Without a whole folder, git would take the rest for edits.
	if sandbox.Protects(filepath.Join(dir, ".git")) {
		return errors.New("the sandbox of Claude Code protects it while a session works there")
	}
	return scratch.RemoveAll(dir)
}

// deleteBranchOnly deletes the branch of a worktree that has lost only its folder. `git branch` would refuse, since
// the entry still has the branch checked out.
func (k Work) deleteBranchOnly(ctx context.Context, branch string) error {
	worktrees, err := k.Home.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, worktree := range worktrees {
		if worktree.Branch == branch && textfile.Exists(worktree.Dir) {
			return fmt.Errorf("it is checked out in %s", worktree.Dir)
		}
	}
	_, err = k.Home.Run(ctx, "update-ref", "-d", git.BranchPrefix+branch)
	return err
}

// ForgetTidied removes from the git folder the entries of agents' worktrees that have lost their folder and their
// branch. `git worktree prune` would also take the user's own, such as one on a disk that is not mounted.
func ForgetTidied(ctx context.Context, here git.Checkout) error {
	entries, _ := os.ReadDir(filepath.Join(here.CommonDir, "worktrees")) // most repositories have none
	var failures []error
	for _, entry := range entries {
		gitDir := filepath.Join(here.CommonDir, "worktrees", entry.Name())
		tidied, err := isTidied(ctx, here, gitDir)
		if tidied {
			err = os.RemoveAll(gitDir)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// isTidied reports whether a worktree's entry is all that a merge in the sandbox has left of it.
func isTidied(ctx context.Context, here git.Checkout, gitDir string) (bool, error) {
	link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir")) // without it, the entry names no folder of the host's
	dir := filepath.Dir(strings.TrimSpace(string(link)))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(gitDir, dir)
	}
	branch := hostBranch(dir)
	if branch == "" || textfile.Exists(dir) || isLocked(gitDir) {
		return false, nil
	}
	head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // without it, the entry is on no branch
	if strings.TrimSpace(string(head)) != "ref: "+git.BranchPrefix+branch {
		return false, nil
	}
	tip, err := git.In(here.Root).Commit(ctx, git.BranchPrefix+branch)
	return err == nil && tip == "", err
}

// isLocked reports whether `git worktree lock` keeps the worktree with this git folder.
func isLocked(gitDir string) bool { return textfile.Exists(filepath.Join(gitDir, "locked")) }
