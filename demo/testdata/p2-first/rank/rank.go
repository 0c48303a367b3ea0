// Package rank orders words by how often they occur.
package rank

import (
	"cmp"
	"slices"
)

// Entry is a word and its count.
type Entry struct {
	Word  string
	Count int
}

// Top returns the n most frequent words.
func Top(words []string, n int) []Entry {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	var entries []Entry
	for word, count := range counts {
		entries = append(entries, Entry{word, count})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(b.Count, a.Count) })
	return entries[:min(n, len(entries))]
}
