package proof

import (
	"iter"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
)

// sample is what an event keeps of some tests, so that a journal does not grow with the suite.
func sample(ids []string) store.TestSample {
	const named = 10
	if len(ids) == 0 {
		return store.TestSample{}
	}
	return store.TestSample{Count: len(ids), IDs: lists.Map(ids[:min(len(ids), named)], shorten)}
}

func shorten(id string) string {
	const longest = 300
	if runes := []rune(id); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return id
}

func list(ids []string) string { return sample(ids).String() }

func idsOf(tests []testreport.Test) []string {
	return lists.Map(tests, func(test testreport.Test) string { return test.ID })
}

// sortedIDs puts REQ-9 before REQ-10.
func sortedIDs(ids iter.Seq[string]) []string { return slices.SortedFunc(ids, natural.Compare) }
