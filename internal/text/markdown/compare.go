package markdown

import (
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/lists"
)

// Compared is HTML for one of several versions of a text. The words that the earlier version lacks are in <ins>, and
// those that the next one lacks in <del class="dropped">. Either version may be empty, and then marks nothing.
// No word is added, so the result still reads as the text itself.
func Compared(text string, top int, earlier, next string) g.Group {
	own := wordsOf(text)
	marks := &marker{added: make([]bool, len(own)), dropped: make([]bool, len(own))}
	if earlier != "" {
		marks.added = unmatched(own, wordsOf(earlier))
	}
	if next != "" {
		marks.dropped = unmatched(own, wordsOf(next))
	}
	return render(text, top, marks.write)
}

// wordsOf returns the words that a reader sees, in the order in which they are rendered.
func wordsOf(text string) []string {
	var words []string
	render(text, 1, func(piece string) g.Node {
		words = append(words, lists.Filter(tokens(piece), func(token string) bool { return !isSpace(token) })...)
		return nil
	})
	return words
}

// tokens cuts a text into words and single other characters. In a script without spaces, each character is a word.
func tokens(text string) []string {
	var all []string
	start := 0
	inWord := false
	for i, r := range text {
		isLetter := unicode.In(r, unicode.Letter, unicode.Digit) &&
			!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if unicode.IsMark(r) {
			continue
		}
		if i > 0 && (!isLetter || !inWord) {
			all = append(all, text[start:i])
			start = i
		}
		inWord = isLetter
	}
	if start < len(text) {
		all = append(all, text[start:])
	}
	return all
}

func isSpace(token string) bool { return strings.TrimSpace(token) == "" }

// marker writes the pieces of a text in order. It has two flags for each word, and next is the index of the next one.
type marker struct {
	added, dropped []bool
	next           int
}

type mark struct{ added, dropped bool }

func (m *marker) write(piece string) g.Node {
	var nodes g.Group
	var run strings.Builder
	var current mark
	for _, token := range tokens(piece) {
		wanted := m.markOf(token)
		if wanted != current && run.Len() > 0 {
			nodes = append(nodes, current.wrap(run.String()))
			run.Reset()
		}
		current = wanted
		run.WriteString(token)
	}
	return append(nodes, current.wrap(run.String()))
}

// markOf gives a space the marks that the words on both of its sides have.
func (m *marker) markOf(token string) mark {
	i := m.next
	if !isSpace(token) {
		m.next++
		return mark{added: m.added[i], dropped: m.dropped[i]}
	}
	if i == 0 || i == len(m.added) {
		return mark{}
	}
	return mark{added: m.added[i-1] && m.added[i], dropped: m.dropped[i-1] && m.dropped[i]}
}

func (m mark) wrap(text string) g.Node {
	node := g.Text(text)
	if m.added {
		node = h.Ins(node)
	}
	if m.dropped {
		node = h.Del(h.Class("dropped"), node)
	}
	return node
}
