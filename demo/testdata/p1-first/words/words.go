// Package words splits text.
package words

import "strings"

// Split returns the words of a text, in lower case.
func Split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
}
