package board

import (
	"fmt"
	"slices"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
)

// chartSpan is how far the chart goes back from the newest sample.
const chartSpan = 7 * day

// The chart is drawn in a box that stretches to fit. Its height is 100, so that one unit is one percent.
const (
	chartWidth   = 1000
	chartViewBox = "0 0 1000 100"
	chartGrid    = "M0 0H1000M0 50H1000M0 100H1000"
)

// limit is one of the account's two limits.
type limit struct {
	name, class string
	// window returns nil if the sample says nothing of this limit.
	window func(usage.Sample) *usage.Window
}

func limits() []limit {
	return []limit{
		{name: "Five-hour limit", class: "five", window: func(s usage.Sample) *usage.Window { return s.FiveHour }},
		{name: "Seven-day limit", class: "seven", window: func(s usage.Sample) *usage.Window { return s.SevenDay }},
	}
}

func (r renderer) usageSection(agents runs.UsageReport) g.Node {
	const id, title = "usage", "Usage"
	if len(agents.Samples) == 0 {
		message := g.Text("No sample yet. The plugin takes them while Claude Code runs.")
		return r.section(id, title, "", emptyCard(message))
	}
	allowance := quietLine(g.Textf("%d of %d agents may run: %s.", agents.Allowance, agents.Cap, agents.Reason))
	return h.Section(h.ID(id),
		r.sectionHeader(title, r.ago(agents.Samples[0].At)),
		h.Div(h.Class("card padded usage"), r.gaugesAndChart(agents.Samples), allowance),
	)
}

func (r renderer) gaugesAndChart(newestFirst []usage.Sample) g.Node {
	var gauges g.Group
	for _, l := range limits() {
		window := l.window(newestFirst[0])
		if window != nil {
			gauges = append(gauges, r.gauge(l, window))
		}
	}
	if len(gauges) == 0 {
		return nil
	}
	return g.Group{h.Div(h.Class("gauges"), gauges), r.chart(chartSamples(newestFirst))}
}

func (r renderer) gauge(l limit, window *usage.Window) g.Node {
	used, reset := window.Used, ""
	if usage.HasReset(*window, r.now) {
		used, reset = 0, "was reset "+r.clock(window.ResetsAt)
	} else if !window.ResetsAt.IsZero() {
		r.sources.changesAt(window.ResetsAt)
		reset = "resets " + r.clock(window.ResetsAt)
	}
	key := h.SVG(h.Class("key"), decorative(), svgPath("curve "+l.class, "M0 5H18"))
	return tile(g.Group{key, g.Text(l.name)}, usage.Percent(used), reset)
}

// chartSamples returns those within chartSpan of the newest, oldest first.
func chartSamples(newestFirst []usage.Sample) []usage.Sample {
	var samples []usage.Sample
	for _, sample := range slices.Backward(newestFirst) {
		age := newestFirst[0].At.Sub(sample.At)
		if 0 <= age && age <= chartSpan {
			samples = append(samples, sample)
		}
	}
	return samples
}

// chart draws each limit's use over time.
func (r renderer) chart(samples []usage.Sample) g.Node {
	start := samples[0].At
	end := samples[len(samples)-1].At
	if !end.After(start) {
		return nil
	}
	scale := h.Div(h.Class("scale"), decorative(), axisLabels("100%", "50%", "0"))
	plot := h.SVG(
		g.Attr("viewBox", chartViewBox),
		g.Attr("preserveAspectRatio", "none"),
		h.Role("img"),
		h.Aria("label", "Use of both limits over time"),
		svgPath("grid", chartGrid),
		g.Map(limits(), func(l limit) g.Node { return svgPath("curve "+l.class, curvePath(l, samples)) }),
	)
	caption := h.FigCaption(h.Class("axis"), axisLabels(r.clock(start), r.clock(end)))
	return h.Figure(h.Class("chart"), scale, plot, caption)
}

func axisLabels(labels ...string) g.Node {
	return g.Map(labels, func(label string) g.Node { return h.Span(g.Text(label)) })
}

// curvePath returns the SVG path data of one limit. The line has a gap where a sample says nothing of the limit.
func curvePath(l limit, samples []usage.Sample) string {
	start := samples[0].At
	span := samples[len(samples)-1].At.Sub(start)
	x := func(at time.Time) float64 { return chartWidth * at.Sub(start).Seconds() / span.Seconds() }

	var data strings.Builder
	var previous *usage.Window
	for i, sample := range samples {
		window := l.window(sample)
		if window == nil {
			previous = nil
			continue
		}
		pen := "L"
		if previous == nil {
			pen = "M"
		} else if previous.ResetsAt.After(samples[i-1].At) && previous.ResetsAt.Before(sample.At) {
			// Use does not fall evenly between two samples: it drops to zero at the reset.
			fmt.Fprintf(&data, "H%.1fV100", x(previous.ResetsAt))
		}
		used := min(max(window.Used, 0), 100)
		fmt.Fprintf(&data, "%s%.1f %.1f", pen, x(sample.At), 100-used)
		previous = window
	}
	return data.String()
}
