package frontmatter

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dotclaude/internal/sys/lists"
)

// Append returns text with items added to a list in its front matter. The list keeps its layout and its comments.
func Append(text, key string, items []string) string {
	old := Parse(text).Field(key)
	want := slices.Concat(old.List(), items)
	if len(old.List()) > 0 {
		lines := strings.SplitAfter(text, "\n")
		start := len(strings.Join(lines[:old.Line-1], ""))
		start += strings.Index(text[start:], ":") + 1
		addition, stops := additionTo(old, lists.Map(items, listItem))
		// A comment or a quoted item can look like the list's end, so the reader decides where that is.
		for at := start; at < min(start+len(old.raw), len(text)); at++ {
			if !strings.Contains(stops, text[at:at+1]) {
				continue
			}
			longer := text[:at] + addition + text[at:]
			if list := Parse(longer).Field(key); list.IsYAML() == old.IsYAML() && slices.Equal(list.List(), want) {
				return longer
			}
		}
	}
	value := "[" + strings.Join(lists.Map(want, listItem), ", ") + "]"
	if old.node != nil && old.node.LineComment != "" {
		value += " " + old.node.LineComment
	}
	return Set(text, key, value)
}

// additionTo writes items as the list writes its own. stops has the characters before which they may go.
func additionTo(list Field, items []string) (addition, stops string) {
	for line := range strings.Lines(list.raw) {
		if item := strings.TrimLeft(line, " \t"); strings.HasPrefix(item, "- ") {
			bullet := "\n" + strings.TrimSuffix(line, item) + "- "
			return bullet + strings.Join(items, bullet), "\n"
		}
	}
	return ", " + strings.Join(items, ", "), ",] \t\n"
}

// listItem quotes an item unless it surely reads the same between brackets.
func listItem(item string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_-", r)
	}
	if strings.ContainsFunc(item, special) || item == "null" || item == "-" {
		return strconv.Quote(item)
	}
	return item
}
