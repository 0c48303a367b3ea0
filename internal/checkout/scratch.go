package checkout

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"strings"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/sys/git"
)

// scratchPrefix names the worktrees in which earlier releases built a merge.
const scratchPrefix = "dotclaude-merge-"

// Scratches lists the scratch worktrees of earlier releases. Outside a merge, each was left by a killed one.
func Scratches(ctx context.Context, g git.Git) ([]string, error) {
	worktrees, err := g.Worktrees(ctx)
	var dirs []string
	for _, worktree := range worktrees {
		suffix, ok := strings.CutPrefix(filepath.Base(worktree.Dir), scratchPrefix)
		if ok && len(suffix) == len(rand.Text()) && worktree.Branch == "" {
			dirs = append(dirs, worktree.Dir)
		}
	}
	return dirs, err
}

// RemoveScratches needs the merge lock.
func RemoveScratches(ctx context.Context, home git.Git) error {
	dirs, err := Scratches(ctx, home)
	if err != nil {
		return err
	}
	var failures []error
	for _, dir := range dirs {
		failures = append(failures, scratch.RemoveAll(dir))
		_, err := home.Run(ctx, "worktree", "remove", "--force", "--force", dir)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// openScratch puts the scratch checkout on the main checkout's commit.
func (m *Merge) openScratch(ctx context.Context) (err error) {
	m.scratch, err = scratch.Open(m.w.Project, m.Home)
	if err != nil {
		return err
	}
	m.dir = m.scratch.Dir
	return m.scratch.Reset(ctx, m.Head.Commit, m.config.Cache.Paths)
}

// git runs git in the scratch checkout. It signs no commit: sign does that once, for the last.
func (m *Merge) git(ctx context.Context, input string, args ...string) (string, error) {
	unsigned := append([]string{"-c", "commit.gpgSign=false"}, args...)
	out, err := m.scratch.Git.Output(ctx, input, scratch.Undisturbed(unsigned...)...)
	return strings.TrimSuffix(out, "\n"), err
}
