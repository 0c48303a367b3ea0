package markdown

import "strings"

// extent is a part of a text, in bytes.
type extent struct{ start, end int }

// WithoutComments returns the text with a space for each HTML comment. What looks like one in code stays.
func WithoutComments(text string) string {
	if !strings.Contains(text, commentOpen) {
		return text
	}
	var kept strings.Builder
	done := 0
	for _, comment := range scan(text).comments {
		kept.WriteString(text[done:comment.start])
		kept.WriteByte(' ')
		done = comment.end
	}
	kept.WriteString(text[done:])
	return kept.String()
}

func (s *scanner) comment(start, end int) {
	s.comments = append(s.comments, extent{start, end})
	s.blank(start, end)
}
