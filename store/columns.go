package store

import "time"

// timeColumn returns a time as the store writes it.
func timeColumn(at time.Time) string { return at.UTC().Format(TimeFormat) }

// timeFrom reads a column that timeColumn wrote. NULL, which arrives as "", gives the zero time.
func timeFrom(column string) time.Time {
	at, err := time.Parse(time.RFC3339Nano, column)
	if err != nil {
		return time.Time{}
	}
	return at
}

// boolColumn returns a bool as the store writes it.
func boolColumn(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
