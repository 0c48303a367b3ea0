package scratch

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
)

// What lasts in the git folder from one use to the next.
const (
	// PreparedStamp says what prepare last ran on.
	PreparedStamp = "dotclaude-prepared"
	submodulesDir = "modules"
)

// fence lies above the checkout as `.git`. Should a command destroy the checkout's own git folder, git stops at this
// file, and does not go on to a repository further up.
const fence = "The scratch checkout has lost its git folder.\n"

// file is a small file of the user's git folder.
type file struct {
	Text string
	Mode fs.FileMode
}

// source is what the scratch checkout takes from the user's repository, besides objects.
type source struct {
	settings []setting
	// refs is in the format of packed-refs.
	refs string
	// files are known by their paths in the git folder.
	files map[string]file
}

func (c *Checkout) readSource(ctx context.Context) (source, error) {
	settings, err := c.readSettings(ctx)
	if err != nil {
		return source{}, err
	}
	// Builds ask for `git describe`, and linters for what changed since origin/main.
	refs, err := c.home.Output(ctx, "", "for-each-ref", "--format=%(objectname) %(refname)",
		"refs/heads", "refs/tags", "refs/remotes", "refs/replace")
	if err != nil {
		return source{}, err
	}
	files := map[string]file{}
	for _, gitDir := range slices.Compact([]string{c.source.CommonDir, c.source.GitDir}) {
		maps.Copy(files, filterFiles(gitDir))
	}
	for _, name := range []string{"info/attributes", "info/exclude", "info/grafts", "shallow"} {
		text, err := os.ReadFile(filepath.Join(c.source.CommonDir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return source{}, err
		}
		files[name] = file{Text: string(text), Mode: 0o600}
	}
	return source{settings: settings, refs: refs, files: files}, nil
}

// conversions returns what decides the bytes of a checked-out file. git does not write a file again when that changes,
// as it does when git-crypt is locked or unlocked.
func (s source) conversions() []string {
	found := []string{s.files["info/attributes"].Text}
	for _, entry := range s.settings {
		if entry.converts() {
			found = append(found, entry.key, entry.value)
		}
	}
	return found
}

// writeGitDir makes the git folder that of a new clone, whose HEAD is the commit and which has no index.
func (c *Checkout) writeGitDir(from source, commit string) error {
	if err := removeAllBut(c.inGitDir(""), PreparedStamp, submodulesDir); err != nil {
		return err
	}
	if err := os.WriteFile(c.beside(".git"), []byte(fence), 0o600); err != nil {
		return err
	}
	for _, dir := range []string{"refs/heads", "refs/tags", "objects/pack", "hooks"} {
		if err := os.MkdirAll(c.inGitDir(dir), 0o777); err != nil {
			return err
		}
	}
	files := maps.Clone(from.files)
	for name, text := range map[string]string{
		"HEAD":                    commit + "\n",
		"config":                  c.config(from.settings),
		"packed-refs":             from.refs,
		"objects/info/alternates": quote(filepath.Join(c.source.CommonDir, "objects")) + "\n",
	} {
		files[name] = file{Text: text, Mode: 0o600}
	}
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(c.inGitDir(name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(c.inGitDir(name), []byte(content.Text), content.Mode); err != nil {
			return err
		}
	}
	return nil
}

// notForFilters are the names in a git folder that belong to git, to LFS, whose objects are shared, or to dotclaude.
const notForFilters = `branches commondir config config.worktree description gitdir hooks index info locked logs modules
	objects packed-refs rebase-apply rebase-merge refs reftable remotes rr-cache sequencer shallow worktrees lfs`

// filterFiles reads what other programs keep in a git folder, such as the keys of git-crypt and the scripts of
// transcrypt. They are copied, since through a link a command could delete the only key.
func filterFiles(gitDir string) map[string]file {
	entries, _ := os.ReadDir(gitDir) // git has just read it
	files := map[string]file{}
	for _, entry := range entries {
		name := entry.Name()
		// Names in capitals are git's notes of an operation, such as MERGE_HEAD.
		isState := name == strings.ToUpper(name) || strings.HasSuffix(name, ".lock")
		if isState || strings.HasPrefix(name, "dotclaude") || slices.Contains(strings.Fields(notForFilters), name) {
			continue
		}
		// A filter that misses what could not be copied says so itself.
		if found, err := readSmall(gitDir, name); err == nil {
			maps.Copy(files, found)
		}
	}
	return files
}

// readSmall reads a file or a folder of the git folder. It fails for one that is too large for keys: that is a cache.
func readSmall(gitDir, name string) (map[string]file, error) {
	const maxBytes, maxFiles = 1 << 20, 200
	tree := os.DirFS(gitDir)
	files := map[string]file{}
	var size int64
	err := fs.WalkDir(tree, name, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := fs.Stat(tree, path)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		size += info.Size()
		if size > maxBytes || len(files) == maxFiles {
			return fmt.Errorf("%s is too large to copy", name)
		}
		text, err := fs.ReadFile(tree, path)
		files[path] = file{Text: string(text), Mode: info.Mode().Perm()}
		return err
	})
	return files, err
}
