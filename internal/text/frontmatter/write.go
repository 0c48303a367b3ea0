package frontmatter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Quote writes text as a value that both this reader and YAML read back unchanged.
func Quote(text string) string {
	plain := !strings.Contains(text, ": ") && !strings.Contains(text, " #") && !strings.HasSuffix(text, ":") && strings.TrimSpace(text) == text
	for i, r := range text {
		plain = plain && unicode.IsPrint(r) && (i > 0 || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '/')
	}
	if plain {
		return text
	}
	return strconv.Quote(text)
}

// Set returns text with a key of its front matter set to the value, which is written as it is.
// Text without front matter is returned unchanged.
func Set(text, key, value string) string {
	doc := Parse(text)
	if doc.Start == 0 {
		return text
	}
	// Both are indexes of lines. They start at the closing fence, where a new key goes.
	first, end := doc.BodyLine-2, doc.BodyLine-2
	if line := doc.Field(key).Line; line > 0 {
		first = line - 1
		if next := slices.IndexFunc(doc.Fields, func(f Field) bool { return f.Line > line }); next >= 0 {
			end = doc.Fields[next].Line - 1
		}
	}
	lines := strings.SplitAfter(text, "\n")
	for end > first+1 && strings.HasPrefix(lines[end-1], "#") {
		end--
	}
	return strings.Join(slices.Replace(lines, first, end, key+": "+value+"\n"), "")
}
