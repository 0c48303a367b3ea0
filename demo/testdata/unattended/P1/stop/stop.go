// Package stop knows the words that are too common to count.
package stop

// Is reports whether a word in lower case is one of them.
func Is(word string) bool { return word == "the" || word == "and" || word == "of" }
