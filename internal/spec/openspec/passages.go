package openspec

import (
	"slices"
	"strings"
	"unicode"
)

// This file finds a passage that a new text leaves out, whatever else it changes.

// edit is a place at which two texts differ, with the words that each has there.
type edit struct{ old, next []string }

// leavesOut reports whether the edit puts nothing in the place of its old words, or far less.
func (e edit) leavesOut() bool {
	const shortestClause = 3
	if len(e.next) == 0 {
		return len(e.old) > 0
	}
	return len(e.old)-len(e.next) >= shortestClause && len(e.old) >= 2*len(e.next)
}

// dropsPassage reports whether next leaves out a passage of old. One that has only moved is not left out.
func dropsPassage(old, next string) bool {
	oldWords, nextWords := comparedWords(old), comparedWords(next)
	return slices.ContainsFunc(editsBetween(oldWords, nextWords), func(e edit) bool {
		return e.leavesOut() && countRuns(nextWords, e.old) < countRuns(oldWords, e.old)
	})
}

// comparedWords returns a text's words in lower case. In a script without spaces, each character is one.
func comparedWords(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return wordsOf(spaced.String())
}

// editsBetween lines two texts up at the longest run of words that they share, and then does so on each side of it.
func editsBetween(old, next []string) []edit {
	for len(old) > 0 && len(next) > 0 && old[0] == next[0] {
		old, next = old[1:], next[1:]
	}
	for len(old) > 0 && len(next) > 0 && old[len(old)-1] == next[len(next)-1] {
		old, next = old[:len(old)-1], next[:len(next)-1]
	}
	inOld, inNext, length := longestSharedRun(old, next)
	// In a rewritten sentence, a single word is shared by chance.
	if length < 2 {
		return []edit{{old: old, next: next}}
	}
	return append(editsBetween(old[:inOld], next[:inNext]), editsBetween(old[inOld+length:], next[inNext+length:])...)
}

// longestSharedRun returns where it starts in a and in b. For texts too long to compare, it finds none.
func longestSharedRun(a, b []string) (inA, inB, length int) {
	const maxPairs = 4 << 20
	if len(a)*len(b) > maxPairs {
		return 0, 0, 0
	}
	// ending[j] is the length of the run that ends with a[i] and b[j-1].
	ending := make([]int, len(b)+1)
	for i := range a {
		for j := len(b); j > 0; j-- {
			ending[j] = 0
			if a[i] == b[j-1] {
				ending[j] = ending[j-1] + 1
			}
			if ending[j] > length {
				length = ending[j]
				inA, inB = i+1-length, j-length
			}
		}
	}
	return inA, inB, length
}

func countRuns(words, run []string) int {
	count := 0
	for i := 0; i+len(run) <= len(words); i++ {
		if slices.Equal(words[i:i+len(run)], run) {
			count++
		}
	}
	return count
}
