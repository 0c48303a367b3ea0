package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"unicode"

	"dotclaude/internal/view/search/db"
)

// spellings collects the words of the texts that are being indexed, for the table of that name.
type spellings map[string]bool

func (s spellings) add(words []word) {
	for _, w := range words {
		// The stemmer leaves a word alone unless it ends in an English letter.
		last := w.folded[len(w.folded)-1]
		if 'a' <= last && last <= 'z' {
			s[w.folded] = true
		}
	}
}

func (s spellings) save(ctx context.Context, q *db.Queries) error {
	if len(s) == 0 {
		return nil
	}
	words, err := json.Marshal(slices.Sorted(maps.Keys(s)))
	if err != nil {
		return err
	}
	return q.SpellingsInsert(ctx, string(words))
}

// longerWords returns the words that start with the prefix, but that a prefix query misses because it compares
// stems. It returns one word for each stem, since BM25 would count a stem as often as the query names it.
func longerWords(ctx context.Context, q *db.Queries, prefix string) ([]string, error) {
	var words []string
	params := db.SpellingMissedParams{
		Above:      prefix,
		Below:      prefix + string(unicode.MaxRune),
		Expression: quote(prefix) + "*",
	}
	for {
		missed, err := q.SpellingMissed(ctx, params)
		if errors.Is(err, sql.ErrNoRows) {
			return words, nil
		}
		if err != nil {
			return nil, err
		}
		words = append(words, missed)
		params.Above = missed
		params.Expression += " OR " + quote(missed)
	}
}
