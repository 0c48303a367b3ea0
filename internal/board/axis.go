package board

import (
	"cmp"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
)

// axis maps times to shares of a timeline's width. A night between two runs would leave them too thin to see,
// so a long pause is drawn short.
type axis struct {
	start, end time.Time
	pauses     []pause
	// drawnPause is how long each of the pauses is drawn.
	drawnPause time.Duration
}

// pause is a time in which nothing ran.
type pause struct{ start, end time.Time }

func (p pause) length() time.Duration { return p.end.Sub(p.start) }

// newAxis takes at least one run, in the order of their starts.
func newAxis(history []runs.Run) axis {
	a := axis{start: history[0].Start, end: history[0].Start}
	var pauses []pause
	var idle time.Duration
	for _, run := range history {
		if run.Start.After(a.end) {
			pauses = append(pauses, pause{start: a.end, end: run.Start})
			idle += run.Start.Sub(a.end)
		}
		if run.End.After(a.end) {
			a.end = run.End
		}
	}
	busy := max(a.end.Sub(a.start)-idle, time.Second)
	a.pauses = lists.Filter(pauses, func(p pause) bool { return p.length() >= busy/4 })
	a.drawnPause = busy / 25
	return a
}

// offset returns the drawn seconds from the start to a time.
func (a axis) offset(at time.Time) float64 {
	offset := at.Sub(a.start)
	for _, p := range a.pauses {
		if !p.end.After(at) {
			offset -= p.length() - a.drawnPause
		}
	}
	return offset.Seconds()
}

func (a axis) length() float64 { return cmp.Or(a.offset(a.end), 1) }

func (a axis) position(at time.Time) string { return percent(a.offset(at), a.length()) }

// width is never too thin to see.
func (a axis) width(start, end time.Time) string {
	thinnest := a.length() / 100
	return percent(max(a.offset(end)-a.offset(start), thinnest), a.length())
}
