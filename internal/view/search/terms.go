package search

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/view/search/db"
)

// terms is what was typed, ready for the index.
type terms struct {
	// all has an FTS5 expression for each piece between spaces. parts is looser: it also cuts up unspaced scripts.
	all, parts []string
	// pieces has the folded words of each of all.
	pieces []string
	// phrases are the runs of words that put a text first if it has them as they were typed.
	phrases [][]word
}

// parse reads what was typed. Only letters and digits get into the expressions, inside quotes, so nothing that is
// typed can be FTS5 syntax.
func parse(ctx context.Context, q *db.Queries, typed string) (terms, error) {
	t := terms{phrases: phrasesIn(typed)}
	for _, field := range strings.Fields(typed) {
		words := split(field)
		if len(words) == 0 {
			continue
		}
		expression, err := inARow(ctx, q, words)
		if err != nil {
			return terms{}, err
		}
		t.all = append(t.all, expression)
		t.pieces = append(t.pieces, join(words))
		if !strings.ContainsFunc(field, unspaced) || len(words) < 3 {
			t.parts = append(t.parts, expression)
			continue
		}
		// Nothing says where the words of such a run end, and most are two characters long.
		for i := range len(words) - 1 {
			pair, err := inARow(ctx, q, words[i:i+2])
			if err != nil {
				return terms{}, err
			}
			t.parts = append(t.parts, pair)
		}
	}
	return t, nil
}

// phrasesIn returns each run of words in double quotes. Without quotes, which a shell removes, several words are one
// phrase.
func phrasesIn(typed string) [][]word {
	var phrases [][]word
	between := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(typed), `"`)
	for i := 1; i < len(between); i += 2 {
		words := split(between[i])
		if len(words) > 0 {
			phrases = append(phrases, words)
		}
	}
	whole := split(typed)
	if len(phrases) == 0 && len(whole) > 1 {
		return [][]word{whole}
	}
	return phrases
}

// inARow returns the expression for the words in a row. The last may go on, unless it is short or ends in a digit,
// as REQ-7 does.
func inARow(ctx context.Context, q *db.Queries, words []word) (string, error) {
	row := join(words)
	prefix := words[len(words)-1].folded
	last := []rune(prefix)
	if len(last) < 3 || unicode.IsDigit(last[len(last)-1]) || unspaced(last[0]) {
		return quote(row), nil
	}
	longer, err := longerWords(ctx, q, prefix)
	if err != nil {
		return "", err
	}
	choices := []string{quote(row) + "*"}
	for _, ending := range longer {
		choices = append(choices, quote(strings.TrimSuffix(row, prefix)+ending))
	}
	return "(" + anyOf(choices) + ")", nil
}

// outside returns those of all that are no part of the phrases.
func (t terms) outside(phrases [][]word) []string {
	var others []string
	for i, piece := range t.pieces {
		hasPiece := func(phrase []word) bool { return strings.Contains(spaced(join(phrase)), spaced(piece)) }
		if !slices.ContainsFunc(phrases, hasPiece) {
			others = append(others, t.all[i])
		}
	}
	return others
}

func quote(folded string) string { return `"` + folded + `"` }

func spaced(folded string) string { return " " + folded + " " }

func allOf(expressions []string) string { return strings.Join(expressions, " AND ") }

func anyOf(expressions []string) string { return strings.Join(expressions, " OR ") }
