package input

import (
	"slices"
	"strings"
)

// OneOf checks a value that is one of some words, or is left out. name is what the error calls it.
func OneOf(name, value string, words ...string) error {
	if value == "" || slices.Contains(words, value) {
		return nil
	}
	return Errorf("%s is %q, and must be one of %s", name, value, strings.Join(words, ", "))
}

// Text cleans free text, such as a note. Blank text becomes empty.
func Text(text string) string { return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD") }
