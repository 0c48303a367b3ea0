package board

import (
	"fmt"
	"slices"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// timeline draws a row for each package of a change, and on it a bar for each agent run. Agent runs stay in the
// clone that made them, so without any it has a bar for each period in which a package was doing.
type timeline struct {
	renderer
	change store.Change
	// bars are in the order of their starts. byAgents says that they are agent runs.
	bars     []runs.Run
	byAgents bool
	axis     axis
}

func (r renderer) timelineSection(data changeData) g.Node {
	t := timeline{renderer: r, change: data.Change, bars: data.agentRuns, byAgents: len(data.agentRuns) > 0}
	class := "card timeline"
	if !t.byAgents {
		t.bars = doingPeriods(data, r.now)
		class += " spells"
	}
	if len(t.bars) == 0 {
		return nil
	}
	t.axis = newAxis(t.bars)
	chart := h.Div(h.Class(class), t.ruler(), t.rows(), t.legend())
	return r.section(partAnchor(slug(data.Change), "timeline"), "Timeline", t.remark(), chart)
}

func (t timeline) remark() string {
	most := maxConcurrent(t.bars)
	if t.byAgents {
		return "At most " + phrase.Count(most, "agent") + " at a time"
	}
	return "At most " + phrase.Count(most, "package") + " doing at a time"
}

func (t timeline) ruler() g.Node {
	return h.Div(h.Class("ruler"), h.P(h.Class("axis"), t.rulerMark(t.axis.start), t.rulerMark(t.axis.end)))
}

// rulerMark also has the seconds if the whole timeline is short.
func (t timeline) rulerMark(at time.Time) g.Node {
	text := t.clock(at)
	if t.axis.end.Sub(t.axis.start) < 10*time.Minute {
		text += at.Format(":05")
	}
	return h.Span(g.Text(text))
}

func (t timeline) legend() g.Node {
	text := "This clone has no agent runs for the change, so each bar is a time in which the package was doing."
	if t.byAgents {
		text = "A filled bar is an agent that did the package's work. " +
			"An outlined one is any other, such as its reviewer."
	}
	if len(t.axis.pauses) > 0 {
		text += " A grey band is a long pause, drawn short."
	}
	return quietLine(g.Text(text))
}

// rows lists the packages in the order of their first bars.
func (t timeline) rows() g.Node {
	var order []string
	byPackage := map[string][]runs.Run{}
	for _, run := range t.bars {
		if byPackage[run.Package] == nil {
			order = append(order, run.Package)
		}
		byPackage[run.Package] = append(byPackage[run.Package], run)
	}
	pauses := g.Map(t.axis.pauses, t.pauseBand)
	rows := g.Map(order, func(pkg string) g.Node { return t.row(pkg, byPackage[pkg], pauses) })
	return h.Ul(h.Class("scroll tall"), rows)
}

func (t timeline) row(pkg string, bars []runs.Run, pauses g.Node) g.Node {
	return h.Li(
		link(t.href(t.change, pkg), bold(pkg)),
		h.SVG(decorative(), pauses, g.Map(bars, t.bar)),
		quietSpan(t.rowFacts(bars)),
	)
}

// rowFacts says how long the bars of a row took in all, and which agents they were.
func (t timeline) rowFacts(bars []runs.Run) g.Node {
	var total time.Duration
	var names []string
	for _, run := range bars {
		total += runLength(run)
		name := runName(run)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return facts(g.Text(duration(total)), g.If(t.byAgents, optionalText(strings.Join(names, ", "))))
}

func (t timeline) bar(run runs.Run) g.Node {
	class := "run " + tone(run.Outcome)
	if !run.Claims {
		class += " helper"
	}
	description := fmt.Sprintf("%s, from %s, for %s", runName(run), t.clock(run.Start), duration(runLength(run)))
	return g.El("rect", h.Class(class),
		t.extent(run.Start, run.End), intAttr("y", 9), intAttr("height", 14), intAttr("rx", 3),
		tooltip(description),
	)
}

func (t timeline) pauseBand(p pause) g.Node {
	return g.El("rect", h.Class("pause"),
		t.extent(p.start, p.end), h.Height("100%"),
		tooltip("Nothing ran for "+duration(p.length())),
	)
}

// extent is the attributes that place a rectangle between two times.
func (t timeline) extent(start, end time.Time) g.Node {
	return g.Group{g.Attr("x", t.axis.position(start)), h.Width(t.axis.width(start, end))}
}

// runName names the agent, and the outcome unless it completed.
func runName(run runs.Run) string {
	if run.Outcome == runs.Completed {
		return agentName(run.Agent)
	}
	return agentName(run.Agent) + " (" + run.Outcome + ")"
}

func runLength(run runs.Run) time.Duration { return max(0, run.End.Sub(run.Start)) }

// doingPeriods returns each period in which a package was doing, as if it were an agent run.
func doingPeriods(data changeData, now time.Time) []runs.Run {
	var periods []runs.Run
	for _, pkg := range data.Packages {
		events := data.Events.Of(pkg.ID)
		for i, event := range events {
			if !event.In(store.StateDoing) || !view.Dated(event) {
				continue
			}
			period := runs.Run{Agent: event.State, Package: pkg.ID, Claims: true, Start: event.Time()}
			switch {
			case i+1 < len(events):
				period.End = events[i+1].Time()
				period.Outcome = runs.Completed
			case data.Change.Open():
				period.End = now
				period.Outcome = runs.Running
			default:
				// The change was finished around the package, so the period has no known end.
				continue
			}
			if period.End.After(period.Start) {
				periods = append(periods, period)
			}
		}
	}
	slices.SortStableFunc(periods, func(a, b runs.Run) int { return a.Start.Compare(b.Start) })
	return periods
}

// maxConcurrent returns the most runs that went on at one moment. They are in the order of their starts.
func maxConcurrent(history []runs.Run) int {
	most := 0
	var ends []time.Time
	for _, run := range history {
		ends = slices.DeleteFunc(ends, func(end time.Time) bool { return !end.After(run.Start) })
		ends = append(ends, run.End)
		most = max(most, len(ends))
	}
	return most
}
