package search

import "strings"

// Span is a piece of a snippet.
type Span struct {
	Text  string
	Match bool
}

// A snippet is about snippetSize bytes long, and starts up to snippetLead before a match.
const (
	snippetSize = 220
	snippetLead = 60
)

// snippet returns the part of the text with the most different matches, on one line.
func (m markedText) snippet() []Span {
	text, words, matched := m.text, m.words, m.matched
	if len(words) == 0 {
		return nil
	}
	first, last := window(words, m.best())

	var spans []Span
	add := func(text string, match bool) { spans = appendSpan(spans, text, match) }
	if first > 0 {
		add("…", false)
	} else {
		add(strings.TrimLeft(oneLine(text[:words[0].start]), " #"), false)
	}
	for i := first; i <= last; i++ {
		if i > first {
			add(oneLine(text[words[i-1].end:words[i].start]), matched[i-1] && matched[i])
		}
		add(clip(text[words[i].start:words[i].end], snippetSize), matched[i])
	}
	if last < len(words)-1 {
		add("…", false)
	} else {
		add(strings.TrimRight(oneLine(text[words[last].end:]), " "), false)
	}
	return spans
}

// appendSpan adds text to the last span if that is of the same sort, and else as a new one.
func appendSpan(spans []Span, text string, match bool) []Span {
	switch {
	case len(spans) > 0 && spans[len(spans)-1].Match == match:
		spans[len(spans)-1].Text += text
	case text != "":
		spans = append(spans, Span{Text: text, Match: match})
	}
	return spans
}

// best returns the matched word that the most different matches follow within a snippet, or 0 if none matches.
func (m markedText) best() int {
	best, most := 0, 0
	for i, start := range m.words {
		if !m.matched[i] {
			continue
		}
		different := map[string]bool{}
		for j := i; j < len(m.words) && m.words[j].start-start.start < snippetSize-snippetLead; j++ {
			if m.matched[j] {
				different[m.words[j].folded] = true
			}
		}
		if len(different) > most {
			best = i
			most = len(different)
		}
	}
	return best
}

// window picks the first and last word of the snippet around a word.
func window(words []word, around int) (first, last int) {
	first, last = around, around
	matchStart := words[first].start
	for first > 0 && matchStart-words[first-1].start <= snippetLead {
		first--
	}
	for last+1 < len(words) && words[last+1].end-words[first].start <= snippetSize {
		last++
	}
	return first, last
}

// oneLine shortens what is between two words: one space for any run of them, and no marks of bold text or headings.
func oneLine(gap string) string {
	marks := strings.NewReplacer("**", "", "\n#### ", " ", "\n### ", " ", "\n## ", " ", "\n# ", " ")
	// The dots keep Fields from dropping the space at either end.
	gap = marks.Replace("." + gap + ".")
	gap = strings.Join(strings.Fields(gap), " ")
	return clip(gap[1:len(gap)-1], snippetLead)
}

func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
