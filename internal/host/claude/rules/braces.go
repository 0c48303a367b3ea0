package rules

import (
	"math"
	"strings"
)

// Claude Code's budget for the brace expansion of one rule.
const (
	MaxPatterns      = 1000
	maxExpandedBytes = 4 << 20
)

// term is literal text, or a choice between sequences of terms.
type term struct {
	text    string
	choices [][]term
}

// parseBraces reads a pattern in one pass. A brace without a partner is text, and so is "{}".
// A backslash escapes nothing here, as in Claude Code.
func parseBraces(pattern string) []term {
	paired := pairedBraces(pattern)
	// group is a pair of braces whose end is still to come, with the terms before it.
	type group struct {
		before  []term
		choices [][]term
	}
	var open []group
	var current []term
	start := 0
	for i := range len(pattern) {
		separatesChoices := pattern[i] == ',' && len(open) > 0
		if !paired[i] && !separatesChoices {
			continue
		}
		current = append(current, term{text: pattern[start:i]})
		start = i + 1
		if pattern[i] == '{' {
			open = append(open, group{before: current})
			current = nil
			continue
		}
		inner := &open[len(open)-1]
		inner.choices = append(inner.choices, trimmed(current))
		current = nil
		if pattern[i] == '}' {
			current = append(inner.before, term{choices: inner.choices})
			open = open[:len(open)-1]
		}
	}
	return append(current, term{text: pattern[start:]})
}

// pairedBraces marks the offset of each brace that has a partner, with something between the two.
func pairedBraces(pattern string) []bool {
	paired := make([]bool, len(pattern))
	var open []int
	for i := range len(pattern) {
		switch {
		case pattern[i] == '{':
			open = append(open, i)
		case pattern[i] == '}' && len(open) > 0:
			partner := open[len(open)-1]
			open = open[:len(open)-1]
			if partner < i-1 {
				paired[partner] = true
				paired[i] = true
			}
		}
	}
	return paired
}

// trimmed drops the space around one choice, which starts and ends with text.
func trimmed(choice []term) []term {
	first, last := &choice[0], &choice[len(choice)-1]
	first.text = strings.TrimLeft(first.text, " \t")
	last.text = strings.TrimRight(last.text, " \t")
	return choice
}

// count returns how many patterns the terms expand to, without expanding them. It stops at math.MaxInt.
func count(terms []term) int {
	product := 1
	for _, t := range terms {
		sum := 0
		for _, choice := range t.choices {
			sum = saturatingAdd(sum, count(choice))
		}
		if sum > math.MaxInt/product {
			return math.MaxInt
		}
		product *= max(sum, 1)
	}
	return product
}

// saturatingAdd returns a+b, or math.MaxInt if that is less. Neither may be negative.
func saturatingAdd(a, b int) int {
	if a > math.MaxInt-b {
		return math.MaxInt
	}
	return a + b
}

// expand lists the patterns, with the leftmost choice changing slowest.
func expand(terms []term) []string {
	if len(terms) > 1 {
		// Halving copies each byte log(n) times, where appending term by term would copy it n times.
		var patterns []string
		tails := expand(terms[len(terms)/2:])
		for _, head := range expand(terms[:len(terms)/2]) {
			for _, tail := range tails {
				patterns = append(patterns, head+tail)
			}
		}
		return patterns
	}
	if terms[0].choices == nil {
		return []string{terms[0].text}
	}
	var patterns []string
	for _, choice := range terms[0].choices {
		patterns = append(patterns, expand(choice)...)
	}
	return patterns
}
