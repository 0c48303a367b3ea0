// Package phrase words counts, lists and ages for messages.
package phrase

import (
	"fmt"
	"strings"
	"time"
)

// Count returns "1 problem" or "2 problems".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins the first ten items with commas, and counts the rest.
func List(items []string) string {
	const shown = 10
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// Ago returns "just now" or "5 minutes ago", in the largest unit that fits.
func Ago(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age >= day:
		return Count(int(age/day), "day") + " ago"
	case age >= time.Hour:
		return Count(int(age/time.Hour), "hour") + " ago"
	case age >= time.Minute:
		return Count(int(age/time.Minute), "minute") + " ago"
	}
	return "just now"
}
