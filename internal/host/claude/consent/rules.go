package consent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"dotclaude/internal/agent/permit"
	"dotclaude/internal/sys/textfile"
)

// Restricts reports whether a deny or ask rule may be meant for a file that a call in the worktree reads or writes.
//
// Claude Code puts such rules above a hook's "allow", with two gaps: it applies no ask rule to the files of a shell
// command, and a rule for a path of the main checkout misses that file in a worktree. A doubt counts as a match,
// which only leaves the decision to Claude Code.
func (s Settings) Restricts(effects permit.Effects, worktree, main string) bool {
	for _, rule := range s.rules {
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		matches := func(file string) bool {
			return s.matches(pattern, strings.TrimPrefix(file, worktree), worktree, main)
		}
		switch tool {
		case "Read":
			if slices.ContainsFunc(effects.Reads, matches) {
				return true
			}
		case "Edit", "Write":
			// A folder that is removed or moved may contain a file that matches.
			if slices.ContainsFunc(effects.Writes, matches) || slices.ContainsFunc(effects.Writes, textfile.IsDir) {
				return true
			}
		}
	}
	return false
}

// matches reports whether a rule's pattern covers a file in one of the checkouts. The file starts with a slash.
func (s Settings) matches(pattern, file string, checkouts ...string) bool {
	if inHome, ok := strings.CutPrefix(pattern, "~/"); ok {
		pattern = "/" + filepath.Join(textfile.RealPath(s.home), inHome)
	}
	if !strings.HasPrefix(pattern, "//") {
		// Where it starts depends on the settings file and on the shell's folder, so any depth counts.
		return covers(filepath.Join("/**", pattern), file)
	}
	return slices.ContainsFunc(checkouts, func(root string) bool { return covers(filepath.Clean(pattern), root+file) })
}

// covers reports whether the pattern matches the file or a folder above it, in any case.
func covers(pattern, file string) bool {
	pattern = strings.TrimSuffix(pattern, "/**") + "/**"
	matched, err := doublestar.Match(strings.ToLower(pattern), strings.ToLower(file))
	return matched || err != nil
}
