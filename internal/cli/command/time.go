package command

import (
	"strconv"
	"strings"
	"time"

	"dotclaude/internal/text/input"
)

// Time reads a flag's value: an RFC 3339 time, a UTC date, or a time ago such as 90m or 7d.
// A date means its start, or with end set its last moment. An empty value is the zero time.
func (e *Env) Time(flag, value string, end bool) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	if date, err := time.Parse(time.DateOnly, value); err == nil {
		if end {
			return date.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
		}
		return date, nil
	}
	if at, err := time.Parse(time.RFC3339Nano, value); err == nil {
		return at, nil
	}
	if ago, err := time.ParseDuration(value); err == nil {
		return e.Now().Add(-ago), nil
	}
	if number, ok := strings.CutSuffix(value, "d"); ok {
		if days, err := strconv.Atoi(number); err == nil {
			return e.Now().AddDate(0, 0, -days), nil
		}
	}
	return time.Time{}, input.Errorf(
		"--%s %s: write a date (2026-10-14), an RFC 3339 time, or a time ago (90m, 7d)", flag, value)
}
