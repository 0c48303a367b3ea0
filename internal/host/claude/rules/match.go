package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-pkgs/gitignore"
)

// matcher matches paths as Claude Code does: like a .gitignore, but ignoring case and by character.
type matcher struct {
	lines *gitignore.Matcher
	// letters are the characters beyond ASCII that the patterns use, in order.
	letters []rune
}

// newMatcher takes patterns whose braces are expanded.
func newMatcher(patterns []string) matcher {
	lines := make([]string, len(patterns))
	for i, pattern := range patterns {
		lines[i] = gitignoreLine(pattern)
	}
	text := strings.Join(lines, "\n")
	letters := slices.DeleteFunc([]rune(strings.ToLower(text)), func(r rune) bool { return r < utf8.RuneSelf })
	slices.Sort(letters)
	m := matcher{lines: gitignore.New(""), letters: slices.Compact(letters)}
	m.lines.AddPatterns([]byte(m.fold(text)), "")
	return m
}

// match returns the index of the pattern that makes a path match, or -1.
func (m matcher) match(path string) int {
	result := m.lines.MatchDetail(m.fold(path))
	if result.Ignored {
		return result.Line - 1
	}
	return -1
}

// fold lowers the case and gives each character one byte, since git's `?` and `[…]` match bytes.
// The patterns' own letters get the odd bytes and the gaps between them the even ones, which keeps
// ranges intact. Patterns with more letters than that leaves room for are matched by their bytes.
func (m matcher) fold(text string) string {
	text = strings.ToLower(text)
	tooManyLetters := 2*len(m.letters) >= utf8.RuneSelf
	oneByteEach := len(text) == utf8.RuneCountInString(text)
	if tooManyLetters || oneByteEach {
		return text
	}
	folded := make([]byte, 0, len(text))
	for _, r := range text {
		folded = append(folded, m.byteFor(r))
	}
	return string(folded)
}

func (m matcher) byteFor(r rune) byte {
	if r < utf8.RuneSelf {
		return byte(r)
	}
	rank, inPatterns := slices.BinarySearch(m.letters, r)
	gap := byte(utf8.RuneSelf + 2*rank)
	if inPatterns {
		return gap + 1
	}
	return gap
}

// withoutTail drops a final "/**", as Claude Code does. This is why "src/**" matches any folder named src.
func withoutTail(pattern string) string { return strings.TrimSuffix(pattern, "/**") }

// gitignoreLine rewrites a pattern so that git's rules give it the meaning that it has in Claude Code.
func gitignoreLine(pattern string) string {
	if strings.ContainsAny(pattern, "\r\n") {
		return ""
	}
	pattern = withoutTail(pattern)
	if strings.HasSuffix(pattern, "/**/") {
		pattern = strings.TrimSuffix(pattern, "/")
	}
	var line strings.Builder
	inClass := false
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		switch {
		case c == '\\' && i+1 < len(pattern):
			line.WriteByte(c)
			i++
		case inClass && (c == '!' || c == '^' || c == '['):
			// A class is never negated and has no names such as [:alpha:].
			line.WriteByte('\\')
		case c == '[' || c == ']':
			inClass = c == '['
		case strings.HasPrefix(pattern[i:], "***"):
			// Three or more stars count as one.
			for i+1 < len(pattern) && pattern[i+1] == '*' {
				i++
			}
		}
		line.WriteByte(pattern[i])
	}
	return line.String()
}
