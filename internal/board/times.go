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
		return roughDuration(since) + " ago"
	}
	return "just now"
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
	for _, unit := range []time.Duration{day, time.Hour, time.Minute} {
		if d >= unit {
			return duration(d.Truncate(unit))
		}
	}
	return "<1m"
}

func parseTime(text string) time.Time { return store.Event{At: text}.Time() }
