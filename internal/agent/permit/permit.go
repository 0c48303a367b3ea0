// Package permit says which of an agent's calls need no person's approval: edits inside its own worktree, git there,
// and the project's tests. It permits only what it understands in full, and forbids nothing: that is the guard's job.
//
// It is no sandbox. A test is code that the agent wrote, and runs with the user's rights.
package permit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// Protected names the files and folders that no agent may write unasked, at any depth. git and the hosts take rights
// and programs to run from these, and the next agent may be another host's.
func Protected() []string {
	return []string{".claude", ".mcp.json", ".codex", ".gemini", ".opencode", "opencode.json", "opencode.jsonc", ".git"}
}

// Agent is an agent at work in a worktree of its own.
type Agent struct {
	// Worktree is the root of that worktree, without symlinks. Dir is the agent's working folder.
	Worktree, Dir string
	// ReadOnly is set for an agent that may only read, and run the commands.
	ReadOnly bool
	// Commands returns the shell commands that it may run as they are written; see [Checks].
	// It is called at most once for a script, and not for one that only uses git and files.
	Commands func() []string
}

// Effects is what a permitted call does, for a host that has rules of its own to apply.
type Effects struct {
	// Reads and Writes are the absolute paths that the call names, and those that symlinks lead to from there.
	Reads, Writes []string
	// UnnamedReads and UnnamedWrites list the files that it reaches through a folder, or through git.
	// What the project's tests read and write is not known.
	UnnamedReads, UnnamedWrites []Listing
	// Synonyms are the usual spellings of its commands that have another, such as `git diff` for `git --no-pager diff`.
	Synonyms []string
}

// Write reports whether the agent may write the file unasked, and which file that is if so.
func (a Agent) Write(file string) (Effects, bool) {
	// A host may expand "~", or drop "name/.." before the kernel follows a link of that name.
	if !filepath.IsAbs(file) || filepath.Clean(file) != file {
		return Effects{}, false
	}
	place, ok := a.writable(a.Dir, file)
	if !ok {
		return Effects{}, false
	}
	return Effects{Writes: spellings(a.Dir, file, place)}, true
}

// spellings returns the place that a path leads to from dir, and the path itself if it goes through a symlink.
// A user's rule may name either.
func spellings(dir, path, place string) []string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return slices.Compact([]string{place, filepath.Clean(path)})
}

// readable returns the place that a path leads to from dir, if that is in the worktree.
func (a Agent) readable(dir, path string) (string, bool) {
	place, ok := follow(dir, path)
	return place, ok && textfile.IsWithin(place, a.Worktree)
}

// writable is readable for a path that is to be changed. The root is not, since it contains .git.
func (a Agent) writable(dir, path string) (string, bool) {
	place, ok := a.readable(dir, path)
	if !ok || place == a.Worktree || a.ReadOnly {
		return "", false
	}
	// rm and mv change a symlink itself, so the folder that it is in counts too.
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	folder, ok := a.readable(dir, parent)
	if !ok {
		return "", false
	}
	return place, !a.isProtected(place) && !a.isProtected(filepath.Join(folder, name))
}

// isProtected ignores case, as the usual file system of macOS does.
func (a Agent) isProtected(place string) bool {
	for name := range strings.SplitSeq(strings.TrimPrefix(place, a.Worktree), "/") {
		sameName := func(other string) bool { return strings.EqualFold(name, other) }
		if slices.ContainsFunc(Protected(), sameName) {
			return true
		}
	}
	return false
}

// follow resolves a path name by name, as the kernel does: ".." after a symlink leaves the link's target.
// It fails on a link whose target is missing, through which a write would create that target.
func follow(dir, path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	place := "/"
	for name := range strings.SplitSeq(path, "/") {
		place = filepath.Join(place, name)
		info, err := os.Lstat(place)
		if err != nil || info.Mode()&os.ModeSymlink == 0 {
			continue
		}
		place, err = filepath.EvalSymlinks(place)
		if err != nil {
			return "", false
		}
	}
	return place, true
}
