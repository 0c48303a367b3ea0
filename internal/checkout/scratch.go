package checkout

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
)

const scratchPrefix = "dotclaude-merge-"

// Scratches lists the repository's scratch worktrees. Outside a merge, each was left by a killed one.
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
		// Build tools leave read-only folders, such as Go's module cache.
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // RemoveAll reports what matters
			}
			return nil
		})
		failures = append(failures, os.RemoveAll(dir))
		_, err := home.Run(ctx, "worktree", "remove", "--force", "--force", dir)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// addScratch makes a worktree at the main checkout's commit. It lies outside the checkouts: inside one, build tools
// would find that one's files and pass falsely.
func (m *Merge) addScratch(ctx context.Context) error {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	inside := func(root string) bool { return strings.HasPrefix(temp+"/", root+"/") }
	if err != nil || inside(m.Home.Dir) || inside(m.w.Project.Main) {
		temp = "/tmp"
	}
	m.dir = filepath.Join(temp, scratchPrefix+rand.Text())
	_, err = m.Home.Run(ctx, undisturbed("worktree", "add", "--quiet", "--detach", m.dir, m.Head.Commit)...)
	return err
}

// git runs git in the scratch worktree.
func (m *Merge) git(ctx context.Context, input string, args ...string) (string, error) {
	out, err := git.Git{Dir: m.dir, Lock: m.Home.Lock}.Output(ctx, input, undisturbed(args...)...)
	return strings.TrimSuffix(out, "\n"), err
}

// undisturbed turns off the user's hooks and background work: those expect their own checkout.
func undisturbed(args ...string) []string {
	settings := strings.Fields(`-c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.sparseCheckout=false
		-c rerere.enabled=false -c gc.auto=0 -c maintenance.auto=false`)
	return slices.Concat(settings, args)
}
