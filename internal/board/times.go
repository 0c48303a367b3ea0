package board

import (
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/view/report"
	"dotclaude/store"
)

const day = 24 * time.Hour

// ago says how long before now a time was. An export is read later, so it names the time.
func (r renderer) ago(at time.Time) g.Node {
	if at.Unix() <= 0 {
		return nil
	}
	return h.Time(
		h.DateTime(at.UTC().Format(time.RFC3339)),
		h.Title(r.local(at).Format("Mon 2 Jan 2006, 15:04:05 MST")),
		g.Text(r.agoText(at)),
	)
}

func (r renderer) agoText(at time.Time) string {
	since := r.now.Sub(at)
	switch {
	case since >= 30*day || since < -time.Minute:
		return r.local(at).Format("2 Jan 2006")
	case r.isExport():
		return r.clock(at)
	case since >= time.Minute:
		return r.elapsed(at) + " ago"
	}
	r.sources.changesAt(at.Add(time.Minute))
	return "just now"
}

// elapsed writes the time since then in its largest unit.
func (r renderer) elapsed(since time.Time) string {
	d := r.now.Sub(since)
	unit := largestUnit(d)
	r.sources.changesAt(since.Add(max(d, 0).Truncate(unit) + unit))
	return roughDuration(d)
}

func (r renderer) local(at time.Time) time.Time { return at.In(r.now.Location()) }

// clock writes a time of day, with its date unless that is today.
func (r renderer) clock(at time.Time) string {
	at = r.local(at)
	if !r.isExport() && at.Format(time.DateOnly) == r.now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan 15:04")
}

// duration writes one in its two largest units.
func duration(d time.Duration) string { return report.Duration(d.Seconds()) }

// roughDuration writes one in its largest unit.
func roughDuration(d time.Duration) string {
	if d < time.Minute {
		return "<1m"
	}
	return duration(d.Truncate(largestUnit(d)))
}

func largestUnit(d time.Duration) time.Duration {
	for _, unit := range []time.Duration{day, time.Hour} {
		if d >= unit {
			return unit
		}
	}
	return time.Minute
}

func parseTime(text string) time.Time { return store.Event{At: text}.Time() }
