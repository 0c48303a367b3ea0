package search

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"dotclaude/internal/view/search/db"
)

// marking returns the expression for what is marked in a candidate, besides its phrases. It is empty if they are
// everything: someone who looks for "in the project" does not want each "the" marked.
func marking(wanted terms, c candidate, partial bool) string {
	if partial && len(c.phrases) == 0 {
		return anyOf(wanted.parts)
	}
	return anyOf(wanted.outside(c.phrases))
}

// readHit reads the candidate's text, and marks its phrases and what the expression finds.
func readHit(ctx context.Context, q *db.Queries, c candidate, expression string) (Hit, error) {
	doc, err := q.DocumentByKey(ctx, c.Key)
	if err != nil {
		return Hit{}, err
	}
	var brackets db.WordsMarkedRow
	if expression != "" {
		brackets, err = q.WordsMarked(ctx, db.WordsMarkedParams{Expression: expression, Key: c.Key})
		// A partial hit may have a phrase and nothing else.
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return Hit{}, err
		}
	}
	head := mark(headOf(doc.Kind, doc.ID, doc.Title), brackets.Head, c.phrases)
	body := mark(doc.Body, brackets.Rest, c.phrases)

	hit := Hit{
		Kind:       doc.Kind,
		ID:         doc.ID,
		Title:      doc.Title,
		Change:     doc.Change,
		Package:    doc.Package,
		Capability: doc.Capability,
		State:      doc.State,
		File:       doc.File,
		Line:       doc.Line,
		Spans:      body.snippet(),
		IDSpans:    []Span{{Text: doc.ID}},
		Folder:     doc.Folder,
		Event:      doc.Event,
		Matches:    matchesIn(head, body),
		Context:    body.context(),
	}
	for _, span := range hit.Spans {
		hit.Snippet += span.Text
	}
	titleStart := len(head.text) - len(doc.Title)
	hit.TitleSpans = head.spans(titleStart, len(head.text))
	if titleStart > 0 {
		hit.IDSpans = head.spans(0, len(doc.ID))
	}
	if c.named || !body.hasMatch() {
		hit.Context = head.context()
	}
	return hit, nil
}

// matchesIn returns the different matches, in the order of the texts.
func matchesIn(texts ...markedText) []string {
	var matches []string
	seen := map[string]bool{}
	for _, m := range texts {
		for _, span := range m.spans(0, len(m.text)) {
			if span.Match && !seen[span.Text] {
				seen[span.Text] = true
				matches = append(matches, span.Text)
			}
		}
	}
	return matches
}

// markedText is a text, and which of its words match.
type markedText struct {
	text    string
	words   []word
	matched []bool
}

// mark finds the phrases in the text, and the matches that FTS5 has put in brackets in its folded words.
func mark(text, brackets string, phrases [][]word) markedText {
	words := split(text)
	matched := make([]bool, len(words))
	inside := false
	for i, folded := range strings.SplitN(brackets, " ", len(words)) {
		matched[i] = inside || strings.HasPrefix(folded, "[")
		inside = matched[i] && !strings.HasSuffix(folded, "]")
	}
	same := func(a, b word) bool { return a.folded == b.folded }
	for _, phrase := range phrases {
		for start := 0; start+len(phrase) <= len(words); start++ {
			if !slices.EqualFunc(words[start:start+len(phrase)], phrase, same) {
				continue
			}
			for i := range phrase {
				matched[start+i] = true
			}
		}
	}
	return markedText{text: text, words: words, matched: matched}
}

func (m markedText) hasMatch() bool { return slices.Contains(m.matched, true) }

// spans cuts the text between two offsets at its matches. Matched words in a row are one match.
func (m markedText) spans(from, to int) []Span {
	var spans []Span
	done := from
	for i, w := range m.words {
		if !m.matched[i] || w.start < from || w.end > to {
			continue
		}
		continues := done > from && m.matched[i-1]
		spans = appendSpan(spans, m.text[done:w.start], continues)
		spans = appendSpan(spans, m.text[w.start:w.end], true)
		done = w.end
	}
	return appendSpan(spans, m.text[done:to], false)
}

// contextWords is how many words on each side of a match are its context.
const contextWords = 6

// context returns the words around the best match, on one line.
func (m markedText) context() string {
	best := m.best()
	var around []string
	for _, w := range m.words[max(0, best-contextWords):min(len(m.words), best+contextWords+1)] {
		around = append(around, m.text[w.start:w.end])
	}
	return clip(strings.Join(around, " "), snippetSize)
}
