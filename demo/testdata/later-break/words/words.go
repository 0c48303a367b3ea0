// Package words splits text.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a text.
func Split(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
