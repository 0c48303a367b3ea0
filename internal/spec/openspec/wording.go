package openspec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dotclaude/internal/text/markdown"
)

// part is a requirement's statement, which has no name, or one of its scenarios.
type part struct{ name, text string }

// partsOf cuts a requirement's text into its statement and its scenarios. Each heading of level 4 starts one.
func partsOf(text string) []part {
	parts := []part{{}}
	start := 0
	for _, heading := range markdown.Scan(text).Headings {
		if heading.Level != 4 {
			continue
		}
		parts[len(parts)-1].text = text[start:heading.Start]
		label, name, _ := strings.Cut(heading.Text, ":")
		if !strings.EqualFold(label, "Scenario") {
			name = heading.Text
		}
		parts = append(parts, part{name: cmp.Or(strings.TrimSpace(name), "Scenario")})
		start = heading.End
	}
	parts[len(parts)-1].text = text[start:]
	return parts
}

// compareParts names the scenarios of the living text that the new text lacks, and the parts in which it says less.
// Scenarios with one name are matched in order.
func compareParts(living, next string) (dropped, thinner []string) {
	candidates := partsOf(next)
	for _, old := range partsOf(living) {
		label := "the statement"
		if old.name != "" {
			label = strconv.Quote(old.name)
		}
		i := slices.IndexFunc(candidates, func(p part) bool { return p.name == old.name })
		if i < 0 {
			dropped = append(dropped, label)
			continue
		}
		if saysLess(old.text, candidates[i].text) {
			thinner = append(thinner, label)
		}
		candidates = slices.Delete(candidates, i, i+1)
	}
	return dropped, thinner
}

// saysLess reports whether a new text has fewer rules or steps than the old, or leaves words out.
func saysLess(old, next string) bool {
	return countRules(next) < countRules(old) || countSteps(next) < countSteps(old) ||
		isShortened(wordsOf(old), wordsOf(next)) || dropsPassage(old, next)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// countRules counts the words by which OpenSpec knows a requirement's statement.
func countRules(text string) int {
	count := 0
	for _, word := range wordsOf(text) {
		if word == "SHALL" || word == "MUST" {
			count++
		}
	}
	return count
}

func countSteps(text string) int {
	count := 0
	for line := range strings.Lines(text) {
		if isListItem(line) {
			count++
		}
	}
	return count
}

// isShortened reports whether next is old with some words taken out.
func isShortened(old, next []string) bool {
	found := 0
	for _, word := range old {
		if found < len(next) && next[found] == word {
			found++
		}
	}
	return found == len(next) && len(next) < len(old)
}

// lineSet returns a text's lines that have words, in a form that ignores markup and spacing.
func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if words := wordsOf(line); len(words) > 0 {
			set[strings.Join(words, " ")] = true
		}
	}
	return set
}

// sharesLine reports whether the texts a and b have a line that the text without lacks.
func sharesLine(a, b, without string) bool {
	inB := lineSet(b)
	inWithout := lineSet(without)
	for line := range lineSet(a) {
		if inB[line] && !inWithout[line] {
			return true
		}
	}
	return false
}

// sameText reports whether two texts differ at most in spacing.
func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
