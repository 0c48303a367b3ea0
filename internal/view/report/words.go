package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Duration writes seconds in its two largest units, such as 3h 5m.
func Duration(seconds float64) string {
	whole := int64(math.Round(seconds))
	two := func(large int64, unit string, small int64, smaller string) string {
		return strings.TrimSuffix(fmt.Sprintf("%d%s %d%s", large, unit, small, smaller), " 0"+smaller)
	}
	switch {
	case seconds > 0 && seconds < 1:
		return "<1s"
	case whole < 60:
		return fmt.Sprintf("%ds", whole)
	case whole < 3600:
		return two(whole/60, "m", whole%60, "s")
	case whole < 86400:
		return two(whole/3600, "h", whole/60%60, "m")
	}
	return two(whole/86400, "d", whole/3600%24, "h")
}

// Number writes a count with commas between its thousands.
func Number(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Percent returns the share, such as 67%, or a dash if none tried.
func (s Share) Percent() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*float64(s.Passed)/float64(s.Of)))
}

// Table is a part of the report, in words. Its first row is the head, and the first Labels columns are not figures.
type Table struct {
	Labels int
	Rows   [][]string
}

// Tables returns the report for people. It leaves out a table that would have no rows.
func (r Report) Tables() []Table {
	count := func(n int) string { return Number(int64(n)) }
	var tables []Table
	add := func(labels int, rows ...[]string) {
		if len(rows) > 1 {
			tables = append(tables, Table{Labels: labels, Rows: rows})
		}
	}
	for i, list := range [][]Time{r.PackageTime, r.ChangeTime} {
		rows := [][]string{{[]string{"Package state", "Change state"}[i], []string{"Packages", "Changes"}[i], "Total", "Median"}}
		for _, t := range list {
			if t.Count > 0 {
				rows = append(rows, []string{t.State, count(t.Count), Duration(t.Seconds), Duration(t.MedianSeconds)})
			}
		}
		add(1, rows...)
	}
	rows := [][]string{{"First try", "Passed", "Of", "Share"}}
	for i, share := range []Share{r.FirstTry.Verify, r.FirstTry.Review, r.FirstTry.Both} {
		if share.Of > 0 {
			rows = append(rows, []string{[]string{"verify", "review", "both"}[i], count(share.Passed), count(share.Of), share.Percent()})
		}
	}
	if add(1, rows...); len(rows) > 1 || r.Rework != (Rework{}) {
		add(1, []string{"Rework", "Total"}, []string{"packages sent back", count(r.Rework.Packages)},
			[]string{"failed verifies", count(r.Rework.FailedVerifies)}, []string{"rejections", count(r.Rework.Rejections)},
			[]string{"failed merges", count(r.Rework.FailedMerges)}, []string{"spec revisions", count(r.Rework.Revisions)},
			[]string{"time doing again", Duration(r.Rework.Seconds)})
	}
	rows = [][]string{{"Agent", "Model", "Runs", "Turns", "Tokens", "Time"}}
	for _, a := range r.Agents {
		rows = append(rows, []string{a.Agent, cmp.Or(a.Model, "unknown"), count(a.Runs), Number(a.Turns), Number(a.Tokens), Duration(a.Seconds)})
	}
	add(2, rows...)
	return tables
}

// Scope says in a line what the report covers.
func (r Report) Scope() string {
	plural := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return Number(int64(n)) + " " + noun
	}
	scope := cmp.Or(r.Change, plural(r.Changes, "change")) + ", " + plural(r.Packages, "package")
	if r.Since != "" {
		scope += ", since " + strings.Replace(strings.TrimSuffix(r.Since[:16], "T00:00"), "T", " ", 1) + " UTC"
	}
	return scope
}
