package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dotclaude/internal/view/search/db"
)

// candidate is a document that matches, with what decides its place.
type candidate struct {
	db.DocumentsMatchingRow
	// named says that the query is its id or its name.
	named bool
	// phrases are those of the query that it has word for word.
	phrases [][]word
}

// rank returns the texts that have all the words, best first. If there is none, it returns those that have some,
// and partial is true.
func rank(ctx context.Context, q *db.Queries, wanted terms, change string) (found []candidate, partial bool, _ error) {
	if len(wanted.all) == 0 {
		return nil, false, nil
	}
	params := db.DocumentsMatchingParams{Expression: allOf(wanted.all), Change: change}
	rows, err := q.DocumentsMatching(ctx, params)
	if err == nil && len(rows) == 0 && len(wanted.parts) > 1 {
		params.Expression = anyOf(wanted.parts)
		rows, err = q.DocumentsMatching(ctx, params)
		partial = len(rows) > 0
	}
	if err != nil {
		return nil, false, err
	}
	phrases, err := phrasesByDocument(ctx, q, wanted.phrases)
	if err != nil {
		return nil, false, err
	}
	found = make([]candidate, len(rows))
	for i, row := range rows {
		found[i] = candidate{DocumentsMatchingRow: row, named: isNamed(row, wanted), phrases: phrases[row.Key]}
	}
	slices.SortFunc(found, bestFirst)
	return found, partial, nil
}

// phrasesByDocument returns, by a document's key, the phrases that it has word for word.
func phrasesByDocument(ctx context.Context, q *db.Queries, phrases [][]word) (map[int64][][]word, error) {
	byKey := map[int64][][]word{}
	for _, phrase := range phrases {
		row := join(phrase)
		params := db.DocumentsWithPhraseParams{Expression: quote(row), Spaced: spaced(row)}
		keys, err := q.DocumentsWithPhrase(ctx, params)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			byKey[key] = append(byKey[key], phrase)
		}
	}
	return byKey, nil
}

// isNamed reports whether the query has a requirement's id among its words, or is the name of a requirement or a
// spec. A name such as "auth" is also an ordinary word, so it does not count among others.
func isNamed(row db.DocumentsMatchingRow, wanted terms) bool {
	whole := strings.Join(wanted.pieces, " ")
	switch row.Kind {
	case Requirement:
		return slices.Contains(wanted.pieces, join(split(row.ID))) || whole == join(split(row.Title))
	case Spec:
		return whole == join(split(row.ID))
	}
	return false
}

func bestFirst(a, b candidate) int {
	return cmp.Or(
		trueFirst(a.named, b.named),
		trueFirst(a.named && a.State == Living, b.named && b.State == Living),
		cmp.Compare(len(b.phrases), len(a.phrases)),
		cmp.Compare(a.Score, b.Score),
		cmp.Compare(a.Source, b.Source),
		cmp.Compare(a.Key, b.Key),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
