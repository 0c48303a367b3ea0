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

// snippet returns the part of the text with the most different matches, on one line. marked is the
// text's folded words, as FTS5 returns them with each match in brackets.
func snippet(text, marked string) []Span {
	words := split(text)
	if len(words) == 0 {
		return nil
	}
	matched := make([]bool, len(words))
	inside := false
	for i, folded := range strings.SplitN(marked, " ", len(words)) {
		matched[i] = inside || strings.HasPrefix(folded, "[")
		inside = matched[i] && !strings.HasSuffix(folded, "]")
	}
	first, last := window(words, matched)

	var spans []Span
	add := func(text string, match bool) {
		switch {
		case len(spans) > 0 && spans[len(spans)-1].Match == match:
			spans[len(spans)-1].Text += text
		case text != "":
			spans = append(spans, Span{Text: text, Match: match})
		}
	}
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

// window picks the first and last word of the snippet.
func window(words []word, matched []bool) (first, last int) {
	most := 0
	for i := range words {
		if !matched[i] {
			continue
		}
		different := map[string]bool{}
		for j := i; j < len(words) && words[j].start-words[i].start < snippetSize-snippetLead; j++ {
			if matched[j] {
				different[words[j].folded] = true
			}
		}
		if len(different) > most {
			first = i
			most = len(different)
		}
	}
	last = first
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
