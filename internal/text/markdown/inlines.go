package markdown

import "strings"

const commentOpen, commentClose = "<!--", "-->"

// scanInlines blanks the code spans and comments of one block. Whichever opens first wins, and an
// opener with no partner is text.
func (s *scanner) scanInlines(start, end int) {
	text := s.text[:end]
	if !strings.ContainsAny(text[start:], "`<") {
		return
	}
	runs := backtickRuns(text, start)
	lastClose := start + strings.LastIndex(text[start:], commentClose)
	for i := start; i < end; {
		switch {
		case text[i] == '\\':
			i += 2
		case text[i] == '`':
			length := runLength(text[i:])
			closers := runs[length]
			for len(closers) > 0 && closers[0] <= i {
				closers = closers[1:]
			}
			runs[length] = closers
			if len(closers) > 0 {
				s.codeSpan(i, closers[0], length)
				i = closers[0]
			}
			i += length
		case i+2 <= lastClose && strings.HasPrefix(text[i:], commentOpen):
			// The search starts inside the opener, because <!--> is a whole comment.
			stop := i + 2 + strings.Index(text[i+2:], commentClose) + len(commentClose)
			s.comment(i, stop)
			i = stop
		default:
			i++
		}
	}
}

func (s *scanner) codeSpan(opener, closer, length int) {
	code := strings.ReplaceAll(strings.ReplaceAll(s.text[opener+length:closer], "\r", ""), "\n", " ")
	s.outline.Code = append(s.outline.Code, Code{Text: strings.TrimSpace(code), Line: s.line(opener), Start: opener})
	s.blank(opener, closer+length)
}

// backtickRuns returns the offsets of the runs of backticks, by their length.
func backtickRuns(text string, start int) map[int][]int {
	runs := map[int][]int{}
	for i := start; i < len(text); i++ {
		length := runLength(text[i:])
		if length > 0 {
			runs[length] = append(runs[length], i)
			i += length
		}
	}
	return runs
}

func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }
