package scratch

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// patternEscaper makes a path a pattern of .gitignore that matches only itself.
var patternEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)

// clean removes what is not tracked, ignored or not, but for the paths in keep.
func (c *Checkout) clean(ctx context.Context, keep []string) error {
	args := Undisturbed("clean", "--quiet", "--force", "--force", "-d", "-x")
	for _, kept := range keep {
		args = append(args, "--exclude=/"+patternEscaper.Replace(path.Clean(kept)))
	}
	if _, err := c.Git.Run(ctx, args...); err != nil {
		makeWritable(c.Dir)
		if _, err := c.Git.Run(ctx, args...); err != nil {
			return err
		}
	}
	return c.emptySubmodules(ctx, keep)
}

// emptySubmodules leaves submodules as a clone has them, since `git clean` does not look into them.
func (c *Checkout) emptySubmodules(ctx context.Context, keep []string) error {
	var entries []string
	if textfile.Exists(filepath.Join(c.Dir, ".gitmodules")) {
		var err error
		entries, err = c.Git.Paths(ctx, "ls-files", "--stage", "-z")
		if err != nil {
			return err
		}
	}
	anyKept := false
	for _, entry := range entries {
		if !strings.HasPrefix(entry, git.SubmoduleMode) {
			continue
		}
		_, submodule, _ := strings.Cut(entry, "\t")
		if slices.ContainsFunc(keep, func(kept string) bool { return overlap(path.Clean(kept), submodule) }) {
			anyKept = true
			continue
		}
		if err := removeAllBut(filepath.Join(c.Dir, submodule)); err != nil {
			return err
		}
	}
	if anyKept {
		return nil
	}
	return RemoveAll(c.inGitDir(submodulesDir))
}

// overlap reports whether two paths are the same, or one lies in the other.
func overlap(a, b string) bool { return textfile.IsWithin(a, b) || textfile.IsWithin(b, a) }

// removeAllBut removes the entries of a folder that are not named. It follows no link.
func removeAllBut(dir string, names ...string) error {
	if !isFolder(dir) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if slices.Contains(names, entry.Name()) {
			continue
		}
		if err := RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// RemoveAll is os.RemoveAll for what build tools leave, which may be read-only, as Go's module cache is.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	makeWritable(dir)
	return os.RemoveAll(dir)
}

// makeWritable lets the owner change each folder below dir. The removal that follows reports what matters.
func makeWritable(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o755)
		}
		return nil
	})
}
