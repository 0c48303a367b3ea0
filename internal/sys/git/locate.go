// Package git finds repositories and runs git in them.
package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// ErrNoRepository is returned for a folder that is in no git working tree.
var ErrNoRepository = errors.New("not in a git working tree")

// Checkout is one working tree of a repository. Its paths are absolute and free of symlinks.
type Checkout struct {
	Root      string // the top of the working tree
	GitDir    string // its own git folder
	CommonDir string // the git folder that all working trees of the repository share
}

// Locate finds the working tree that contains dir. It starts no process, because hooks call it.
func Locate(dir string) (Checkout, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return Checkout{}, err
	}
	start, err = filepath.EvalSymlinks(start)
	if err != nil {
		return Checkout{}, err
	}
	for root := start; ; root = filepath.Dir(root) {
		if gitDir := gitDirOf(root); gitDir != "" {
			return Checkout{Root: root, GitDir: gitDir, CommonDir: commonDirOf(gitDir)}, nil
		}
		if root == filepath.Dir(root) {
			const fix = "go to your project, or run `git init` here"
			return Checkout{}, fmt.Errorf("%s is %w; %s", start, ErrNoRepository, fix)
		}
	}
}

// Linked reports whether the checkout was made by `git worktree add`.
func (c Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// SameRepository reports whether both checkouts are of one repository, however their paths are spelled.
func (c Checkout) SameRepository(other Checkout) bool {
	return textfile.SamePlace(c.CommonDir, other.CommonDir)
}

// RegisteredRoot returns Root as `git worktree list` spells it for a linked worktree.
func (c Checkout) RegisteredRoot() string {
	entry := readPath(c.GitDir, filepath.Join(c.GitDir, "gitdir"), "")
	if entry == "" || !textfile.SamePlace(filepath.Dir(entry), c.Root) {
		return c.Root
	}
	return filepath.Dir(entry)
}

// Primary returns the root of the repository's own working tree. It is empty when seen from a
// linked worktree of a repository that has none (a bare one) or that keeps its git folder elsewhere.
func (c Checkout) Primary() string {
	switch {
	case c.bare():
		return ""
	case !c.Linked():
		return c.Root
	case filepath.Base(c.CommonDir) == ".git":
		return filepath.Dir(c.CommonDir)
	}
	return ""
}

func (c Checkout) bare() bool {
	config, _ := textfile.ReadFile(filepath.Join(c.CommonDir, "config")) // no config, not bare
	for line := range strings.Lines(string(config)) {
		if strings.EqualFold(strings.Join(strings.Fields(line), ""), "bare=true") {
			return true
		}
	}
	return false
}

// gitDirOf returns the git folder of the working tree at root, or "" if none starts there.
func gitDirOf(root string) string {
	entry := filepath.Join(root, ".git")
	info, err := os.Lstat(entry)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		entry, _ = filepath.EvalSymlinks(entry) // one that leads nowhere fails next
		info, err = os.Stat(entry)
	}
	switch {
	case err != nil:
		return ""
	case !info.IsDir():
		return readPath(root, entry, "gitdir:")
	}
	if _, err := os.Stat(filepath.Join(entry, "HEAD")); err != nil {
		return ""
	}
	return entry
}

func commonDirOf(gitDir string) string {
	switch common := readTrimmed(filepath.Join(gitDir, "commondir")); common {
	case "", "../..":
		// These are the usual two, and above gitDir there is no symlink to resolve.
		return filepath.Join(gitDir, common)
	default:
		resolved, _ := filepath.EvalSymlinks(textfile.JoinRelative(gitDir, common))
		return cmp.Or(resolved, gitDir)
	}
}

// readPath reads a file that names a folder, relative to base. It returns "" if either is missing.
func readPath(base, file, prefix string) string {
	data, err := textfile.ReadFile(file)
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	resolved, _ := filepath.EvalSymlinks(textfile.JoinRelative(base, path))
	return resolved
}
