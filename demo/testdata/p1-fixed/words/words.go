// Package words splits text.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a text, in lower case.
func Split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
