package store

import (
	"strings"
	"unicode"
)

// holdRanges are the ranges of the table holds to read, from the lowest path of each to its highest.
type holdRanges map[string]string

// wholeTable starts the range that has every hold.
const wholeTable = ""

// add makes the range of a cleaned path reach at least as far as highest.
func (r holdRanges) add(path, highest string) {
	start := rangeStart(path)
	if start == wholeTable {
		highest = string(unicode.MaxRune)
	}
	r[start] = max(r[start], highest)
}

// rangeStart returns where the holds on a cleaned path begin. The table has paths as their briefs spell them, so one
// that is not ASCII may be anywhere in it.
func rangeStart(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII }) {
		return wholeTable
	}
	return path + "/"
}
