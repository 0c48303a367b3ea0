// Package lists has the operations on slices that the standard library lacks. None changes its argument.
package lists

import "slices"

// Filter returns the items for which keep is true.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns each item converted. The result is never nil, so that it is [] in JSON.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Find returns the first item that matches.
func Find[T any](items []T, matches func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(items, matches)
	if i < 0 {
		return item, false
	}
	return items[i], true
}

// FindLast returns the last item that matches.
func FindLast[T any](items []T, matches func(T) bool) (item T, found bool) {
	for _, candidate := range slices.Backward(items) {
		if matches(candidate) {
			return candidate, true
		}
	}
	return item, false
}
