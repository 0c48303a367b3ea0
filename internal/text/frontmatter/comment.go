package frontmatter

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Sentence returns free text, such as a title, and the comment that follows it. Unlike YAML, it takes a `#` for the
// start of a comment only with space on both sides, so `Fix issue #12` is whole.
func (f Field) Sentence() (text, comment string) {
	switch {
	case !strings.Contains(f.raw, "#"):
		return f.Text(), ""
	case f.isDelimited():
		return f.Text(), f.node.LineComment
	}
	var lines []string
	for i, line := range strings.Split(f.raw, "\n") {
		isCommentLine := strings.HasPrefix(line, "#") || strings.HasPrefix(strings.TrimSpace(line)+" ", "# ")
		if i == 0 || !isCommentLine {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	text = strings.TrimSpace(strings.Join(lines, " "))
	at := strings.Index(" "+strings.ReplaceAll(text, "\t", " ")+" ", " # ")
	if at < 0 || !f.isPlain() {
		return unquote(text), ""
	}
	return strings.TrimSpace(text[:at]), text[at:]
}

// CutItems returns, as they were typed, the items of a list of which List drops an end such as ` #12.md` as a comment.
func (f Field) CutItems() []string {
	if f.node == nil {
		return nil
	}
	var cut []string
	for _, item := range append([]*yaml.Node{f.node}, f.node.Content...) {
		comment := item.LineComment
		startsWithWord := len(comment) > 1 && comment[1] != ' '
		if item.Kind == yaml.ScalarNode && item.Style == 0 && startsWithWord {
			cut = append(cut, strings.TrimSpace(item.Value+" "+comment))
		}
	}
	return cut
}

// AsYAML returns the text that a YAML tool sees in a command. ok is false if it sees a list, a mapping, a tag or an
// anchor, which it may write back in another form. A value that is no YAML at all stops such a tool, and so is safe.
func (f Field) AsYAML() (text string, ok bool) {
	switch {
	case f.node == nil, f.isDelimited():
		return f.Command(), true
	case f.isPlain():
		return f.node.Value, true
	}
	return "", false
}

// isDelimited reports whether the value is one text in quotes, or a block.
func (f Field) isDelimited() bool {
	const delimited = yaml.DoubleQuotedStyle | yaml.SingleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle
	return f.is(yaml.ScalarNode) && f.node.Style&delimited != 0 && !strings.HasPrefix(f.Raw(), "!")
}

// isPlain reports whether the value is one text without quotes, tag or anchor.
func (f Field) isPlain() bool {
	return f.is(yaml.ScalarNode) && f.node.Style == 0 && f.node.Anchor == "" && !strings.HasPrefix(f.Raw(), "!")
}
