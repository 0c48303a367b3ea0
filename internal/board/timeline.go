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

// maxShortID is the longest id that fits the narrow column before the bars.
const maxShortID = 4

// timeline draws a row for each package of a change, and on it a bar for each agent run. A package that was
// done by hand, or in another clone, has a bar for each period in which it was doing.
type timeline struct {
	renderer
	change store.Change
	// bars are the agentRuns and the periods together. Each list is in the order of the starts.
	bars, agentRuns, periods []runs.Run
	axis                     axis
}

func (r renderer) timelineSection(data changeData) g.Node {
	t := timeline{renderer: r, change: data.Change, agentRuns: data.agentRuns, periods: doingPeriods(data, r.now)}
	t.bars = slices.Concat(t.agentRuns, t.periods)
	if len(t.bars) == 0 {
		return nil
	}
	slices.SortStableFunc(t.bars, byStart)
	t.axis = newAxis(t.bars)
	class := "card timeline"
	if !t.hasAgents() {
		class += " periods"
	}
	if slices.ContainsFunc(t.bars, func(run runs.Run) bool { return len(run.Package) > maxShortID }) {
		class += " long-ids"
	}
	chart := h.Div(h.Class(class), t.ruler(), t.rows(), t.legend())
	return r.section(partAnchor(slug(data.Change), "timeline"), "Timeline", t.remark(), chart)
}

func byStart(a, b runs.Run) int { return a.Start.Compare(b.Start) }

func (t timeline) hasAgents() bool { return len(t.agentRuns) > 0 }

func (t timeline) remark() string {
	if t.hasAgents() {
		return "At most " + phrase.Count(maxConcurrent(t.agentRuns), "agent") + " at a time"
	}
	return "At most " + phrase.Count(maxConcurrent(t.periods), "package") + " doing at a time"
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
	if t.hasAgents() {
		text = "A filled bar is an agent that did the package's work. " +
			"An outlined one is any other, such as its reviewer."
	}
	if t.hasAgents() && len(t.periods) > 0 {
		text += " A thin one is a time in which the package was doing, with no agent of this clone on it."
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
		if isPeriod(run) {
			name = "no agent"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return facts(g.Text(duration(total)), g.If(t.hasAgents(), optionalText(strings.Join(names, ", "))))
}

func (t timeline) bar(run runs.Run) g.Node {
	class := "run " + tone(run.Outcome)
	if !run.Claims {
		class += " helper"
	}
	top, height := 9, 14
	if isPeriod(run) && t.hasAgents() {
		top, height = 13, 6
		class += " thin"
	}
	description := fmt.Sprintf("%s, from %s, for %s", runName(run), t.clock(run.Start), duration(runLength(run)))
	return g.El("rect", h.Class(class),
		t.extent(run.Start, run.End), intAttr("y", top), intAttr("height", height), intAttr("rx", 3),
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

// isPeriod tells a bar of doingPeriods from an agent run.
func isPeriod(run runs.Run) bool { return run.AgentID == "" && run.Agent == string(store.StateDoing) }

// doingPeriods returns, as if they were agent runs, the periods in which a package was doing with no agent on its work.
func doingPeriods(data changeData, now time.Time) []runs.Run {
	built := map[string]bool{}
	for _, run := range data.agentRuns {
		built[run.Package] = built[run.Package] || run.Claims
	}
	var periods []runs.Run
	for _, pkg := range data.Packages {
		if !built[pkg.ID] {
			periods = append(periods, periodsOf(pkg, data.Events.Of(pkg.ID), now)...)
		}
	}
	slices.SortStableFunc(periods, byStart)
	return periods
}

func periodsOf(pkg store.Package, events []store.Event, now time.Time) []runs.Run {
	var periods []runs.Run
	for i, event := range events {
		if !event.In(store.StateDoing) || !view.Dated(event) {
			continue
		}
		period := runs.Run{Agent: event.State, Package: pkg.ID, Claims: true, Start: event.Time()}
		switch {
		case i+1 < len(events):
			period.End = events[i+1].Time()
			period.Outcome = runs.Completed
		case pkg.Change.Open():
			period.End = now
			period.Outcome = runs.Running
		default:
			// The change was finished around the package, so the period has no known end.
			continue
		}
		// A first period of no length still gives the package its row.
		if period.End.After(period.Start) || (len(periods) == 0 && period.End.Equal(period.Start)) {
			periods = append(periods, period)
		}
	}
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
