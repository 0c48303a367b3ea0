package search

import (
	"strings"

	"dotclaude/internal/text/markdown"
)

// searchedText returns Markdown without its comments, and with each word spelled as a reader sees it. Rendering takes
// longer than indexing, so only the lines in which markup may stand inside a word are rendered.
func searchedText(source string) string {
	text := markdown.WithoutComments(source)
	if !hasMarkupInWord(text) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, prose := range strings.Split(markdown.Scan(text).Prose, "\n") {
		if hasMarkupInWord(prose) {
			lines[i] = plainLine(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// plainLine renders a line. The word put before it makes a list item or a heading a paragraph, which Plain needs.
func plainLine(line string) string {
	const lead = "x "
	return strings.TrimPrefix(markdown.Plain(lead+line), lead)
}

// hasMarkupInWord reports whether a text may have an entity, or emphasis that starts or ends between two letters.
func hasMarkupInWord(text string) bool {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '&':
			end := i + 1
			for end < len(text) && (isWordByte(text[end]) || text[end] == '#') {
				end++
			}
			if end > i+1 && strings.HasPrefix(text[end:], ";") {
				return true
			}
		case '*', '~':
			if i == 0 || !isWordByte(text[i-1]) {
				continue
			}
			if rest := strings.TrimLeft(text[i:], "*~"); rest != "" && isWordByte(rest[0]) {
				return true
			}
		}
	}
	return false
}

// isWordByte takes any character outside ASCII for a letter.
func isWordByte(b byte) bool {
	return b >= 0x80 || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
