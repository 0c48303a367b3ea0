package consent

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"dotclaude/internal/agent/permit"
	"dotclaude/internal/sys/textfile"
)

// patience bounds the search for the files that a call does not name.
const patience = 2 * time.Second

// Restricts reports whether a deny or ask rule may be meant for a call in the worktree.
//
// Claude Code puts such rules above a hook's "allow", with gaps: it applies no ask rule to the files of a shell
// command, it does not know which files git or a search reaches, a rule for a path of the main checkout misses that
// file in a worktree, and one for a command misses another spelling. A doubt counts as a match, which only leaves the
// decision to Claude Code.
func (s Settings) Restricts(effects permit.Effects, worktree, main string) bool {
	for _, pattern := range s.patterns("Bash") {
		if slices.ContainsFunc(effects.Synonyms, commandPattern(pattern).MatchString) {
			return true
		}
	}
	unreadable := s.patterns("Read")
	unwritable := s.patterns("Edit", "Write")
	// A folder that is removed or moved may contain a file that matches.
	if len(unwritable) > 0 && slices.ContainsFunc(effects.Writes, textfile.IsDir) {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	reaches := func(patterns, named []string, unnamed []permit.Listing) bool {
		isCovered := func(file string) bool {
			return ctx.Err() != nil || slices.ContainsFunc(patterns, func(pattern string) bool {
				return matches(pattern, strings.TrimPrefix(file, worktree), worktree, main)
			})
		}
		hasCovered := func(list permit.Listing) bool {
			files, err := list(ctx)
			return err != nil || slices.ContainsFunc(files, isCovered)
		}
		return len(patterns) > 0 && (slices.ContainsFunc(named, isCovered) || slices.ContainsFunc(unnamed, hasCovered))
	}
	return reaches(unreadable, effects.Reads, effects.UnnamedReads) ||
		reaches(unwritable, effects.Writes, effects.UnnamedWrites)
}

// patterns returns what the rules for the tools have in brackets. One in the home folder is made absolute.
func (s Settings) patterns(tools ...string) []string {
	var patterns []string
	for _, rule := range s.rules {
		tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		if !slices.Contains(tools, tool) {
			continue
		}
		if inHome, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = "/" + filepath.Join(textfile.RealPath(s.home), inHome)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// commandPattern returns an expression for the commands that start as a Bash rule says.
func commandPattern(pattern string) *regexp.Regexp {
	start := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimRight(pattern, ":* "), ""))
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(start, `\*`, ".*"))
}

// matches reports whether a rule's pattern covers a file in one of the checkouts. The file starts with a slash.
func matches(pattern, file string, checkouts ...string) bool {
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
