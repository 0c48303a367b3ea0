package frontmatter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote writes text as a value that both this reader and YAML read back unchanged.
func Quote(text string) string {
	if needsQuotes(text) {
		return strconv.Quote(text)
	}
	return text
}

func needsQuotes(text string) bool {
	if text == "" {
		return false
	}
	if strings.Contains(text, ": ") || strings.Contains(text, " #") || strings.HasSuffix(text, ":") {
		return true
	}
	if strings.TrimSpace(text) != text {
		return true
	}
	first, _ := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '.' && first != '/' {
		return true
	}
	return strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// Set returns text with a key of its front matter set to the value, which is written as it is.
// Text without front matter is returned unchanged.
func Set(text, key, value string) string {
	doc := Parse(text)
	if doc.Start == 0 {
		return text
	}
	// The new line replaces lines[first:end]. A new key goes before the closing fence.
	lines := strings.SplitAfter(text, "\n")
	closingFence := doc.BodyLine - 2
	first, end := closingFence, closingFence
	old := doc.Field(key)
	if old.Line > 0 {
		first = old.Line - 1
		next := slices.IndexFunc(doc.Fields, func(f Field) bool { return f.Line > old.Line })
		if next >= 0 {
			end = doc.Fields[next].Line - 1
		}
	}
	// Comment lines after the old value stay.
	for end > first+1 && strings.HasPrefix(lines[end-1], "#") {
		end--
	}
	return strings.Join(slices.Replace(lines, first, end, key+": "+value+"\n"), "")
}
