package board

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	m "dotclaude/internal/markup"
	"dotclaude/store/db"
)

// The chart goes back at most chartSpan from the newest sample, and at most chartSamples.
const (
	chartSpan    = 7 * 24 * time.Hour
	chartSamples = 2000
)

// limit is one of the account's two limits.
type limit struct {
	name, class string
	of          func(*usage.Sample) *usage.Window
}

func limits() []limit {
	return []limit{
		{"Five-hour limit", "five", func(s *usage.Sample) *usage.Window { return s.FiveHour }},
		{"Seven-day limit", "seven", func(s *usage.Sample) *usage.Window { return s.SevenDay }},
	}
}

// usage shows the rows, which are newest first.
func (v view) usage(rows []db.UsageSample, room runs.Room) m.HTML {
	if len(rows) == 0 {
		return v.section("usage", "Usage", nil, nothing("No sample yet. The plugin takes them while Claude Code runs."))
	}
	newest := usage.SampleFrom(rows[0])
	var samples []*usage.Sample
	for _, row := range slices.Backward(rows) {
		if sample := usage.SampleFrom(row); newest.At.Sub(sample.At) <= chartSpan && !sample.At.After(newest.At) {
			samples = append(samples, sample)
		}
	}
	gauges := m.Each(limits(), func(l limit) m.HTML { return v.gauge(l, l.of(newest)) })
	return v.section("usage", "Usage", v.ago(newest.At), m.El("div.card.padded.usage",
		m.If(gauges != "", m.El("div.gauges", gauges), v.chart(samples)),
		m.El("p.quiet", fmt.Sprintf("%d of %d agents may run: %s.", room.Agents, room.Cap, room.Reason))))
}

func (v view) gauge(l limit, window *usage.Window) m.HTML {
	if window == nil {
		return ""
	}
	reset := ""
	if window.ResetsAt.After(v.now) {
		reset = "resets " + v.clock(window.ResetsAt)
	} else if !window.ResetsAt.IsZero() {
		reset = "has since reset"
	}
	key := m.El("svg.key", m.Attrs{"aria-hidden", "true"}, m.El("path.curve."+l.class, m.Attrs{"d", "M0 5H18"}))
	return m.El("div", m.El("p.quiet", key, l.name), m.El("p.figure", fmt.Sprintf("%.0f%%", window.Used)), m.El("p.quiet", reset))
}

// chart draws each limit's use over time, in a box of 1000 by 100 that stretches to fit.
func (v view) chart(samples []*usage.Sample) m.HTML {
	start, end := samples[0].At, samples[len(samples)-1].At
	if !end.After(start) {
		return ""
	}
	curves := m.Each(limits(), func(l limit) m.HTML {
		var line strings.Builder
		var last *usage.Window
		x := func(at time.Time) float64 { return 1000 * at.Sub(start).Seconds() / end.Sub(start).Seconds() }
		for i, sample := range samples {
			window, pen := l.of(sample), "L"
			switch {
			case window == nil:
				last = nil
				continue
			case last == nil:
				pen = "M"
			case last.ResetsAt.After(samples[i-1].At) && last.ResetsAt.Before(sample.At):
				// Use does not ebb away between two samples: it drops at the reset.
				fmt.Fprintf(&line, "H%.1fV100", x(last.ResetsAt))
			}
			fmt.Fprintf(&line, "%s%.1f %.1f", pen, x(sample.At), 100-min(max(window.Used, 0), 100))
			last = window
		}
		return m.El("path.curve."+l.class, m.Attrs{"d", line.String()})
	})
	return m.El("figure.chart",
		m.El("div.scale", m.Attrs{"aria-hidden", "true"}, m.El("span", "100%"), m.El("span", "50%"), m.El("span", "0")),
		m.El("svg", m.Attrs{"viewBox", "0 0 1000 100", "preserveAspectRatio", "none", "role", "img", "aria-label", "Use of both limits over time"},
			m.El("path.grid", m.Attrs{"d", "M0 0H1000M0 50H1000M0 100H1000"}), curves),
		m.El("figcaption.axis", m.El("span", v.clock(start)), m.El("span", v.clock(end))))
}
