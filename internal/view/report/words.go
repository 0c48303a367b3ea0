package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The units of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// Duration writes seconds in its two largest units, such as 3h 5m.
func Duration(seconds float64) string {
	whole := int64(math.Round(seconds))
	switch {
	case seconds > 0 && seconds < 1:
		return "<1s"
	case whole < minute:
		return fmt.Sprintf("%ds", whole)
	case whole < hour:
		return twoUnits(whole/minute, "m", whole%minute, "s")
	case whole < day:
		return twoUnits(whole/hour, "h", whole%hour/minute, "m")
	}
	return twoUnits(whole/day, "d", whole%day/hour, "h")
}

func twoUnits(large int64, largeUnit string, small int64, smallUnit string) string {
	if small == 0 {
		return fmt.Sprintf("%d%s", large, largeUnit)
	}
	return fmt.Sprintf("%d%s %d%s", large, largeUnit, small, smallUnit)
}

// Number writes a count with commas between its thousands.
func Number(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Dollars writes a sum of money to the cent.
func Dollars(sum float64) string {
	if sum > 0 && sum < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", sum)
}

// Percent returns the share, such as 67%, or a dash if none tried.
func (s Share) Percent() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*float64(s.Passed)/float64(s.Of)))
}

func count(n int) string { return Number(int64(n)) }

// countOf is like phrase.Count, with commas between the thousands.
func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

// Scope says in a line what the report covers.
func (r Report) Scope() string {
	scope := cmp.Or(r.Change, countOf(r.Changes, "change")) + ", " + countOf(r.Packages, "package")
	if r.Since == "" {
		return scope
	}
	since, clock, _ := strings.Cut(r.Since, "T")
	clock = clock[:len("15:04")]
	if clock != "00:00" {
		since += " " + clock
	}
	return scope + ", since " + since + " UTC"
}
