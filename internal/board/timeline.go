package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

// timeline has a row for each package, and on it a bar for each agent's run. Runs stay in the clone
// that made them, so without any it shows when each package was doing.
func (v view) timeline(d flow.Dossier, history []runs.Run) m.HTML {
	remark := func(n int) string { return "At most " + phrase.Count(n, "agent") + " at a time" }
	byAgents := len(history) > 0
	if !byAgents {
		history = v.spells(d)
		remark = func(n int) string { return "At most " + phrase.Count(n, "package") + " doing at a time" }
	}
	if len(history) == 0 {
		return ""
	}
	axis := newAxis(history)
	var order []string
	byPackage := map[string][]runs.Run{}
	for _, run := range history {
		if byPackage[run.Package] == nil {
			order = append(order, run.Package)
		}
		byPackage[run.Package] = append(byPackage[run.Package], run)
	}
	breaks := m.Each(axis.pauses, func(p pause) m.HTML {
		return m.El("rect.pause", m.Attrs{"x", axis.at(p.start), "width", axis.span(p.start, p.end), "height", "100%"},
			m.El("title", "Nothing ran for ", report.Duration(p.end.Sub(p.start).Seconds())))
	})
	rows := m.Each(order, func(pkg string) m.HTML {
		var who []string
		var busy time.Duration
		bars := m.Each(byPackage[pkg], func(run runs.Run) m.HTML {
			name, took := agentName(run.Agent), max(0, run.End.Sub(run.Start))
			if run.Outcome != runs.Completed {
				name += " (" + run.Outcome + ")"
			}
			if busy += took; !slices.Contains(who, name) {
				who = append(who, name)
			}
			class := "rect.run." + tone(run.Outcome)
			if !run.Claims {
				class += ".helper"
			}
			return m.El(class, m.Attrs{"x", axis.at(run.Start), "width", axis.span(run.Start, run.End), "y", 9, "height", 14, "rx", 3},
				m.El("title", fmt.Sprintf("%s, from %s, for %s", name, v.clock(run.Start), report.Duration(took.Seconds()))))
		})
		return m.El("li", link(v.href(d.Change, pkg), m.El("b", pkg)), m.El("svg", m.Attrs{"aria-hidden", "true"}, breaks, bars),
			m.El("span.quiet", facts(report.Duration(busy.Seconds()), m.If(byAgents, strings.Join(who, ", ")))))
	})
	legend := "This clone has no agent runs for the change, so each bar is a time in which the package was doing."
	if byAgents {
		legend = "A filled bar is an agent that did the package's work. An outlined one is any other, such as its reviewer."
	}
	mark := func(at time.Time) m.HTML {
		return m.El("span", v.clock(at), m.If(axis.end.Sub(axis.start) < 10*time.Minute, at.Format(":05")))
	}
	class := "div.card.timeline"
	if !byAgents {
		class += ".spells"
	}
	return v.section(anchor(d.Change, ":timeline"), "Timeline", remark(sideBySide(history)), m.El(class,
		m.El("div.ruler", m.El("p.axis", mark(axis.start), mark(axis.end))),
		m.El("ul.scroll.tall", rows),
		m.El("p.quiet", legend, m.If(len(axis.pauses) > 0, " A grey band is a long pause, drawn short."))))
}

// spells returns each stretch in which a package was doing, as if it were a run.
func (v view) spells(d flow.Dossier) (spells []runs.Run) {
	for _, pkg := range d.Packages {
		trail := d.Trails.Of(pkg.ID)
		for i, event := range trail {
			if event.State != store.Doing || !flow.Dated(event) {
				continue
			}
			spell := runs.Run{Agent: store.Doing, Package: pkg.ID, Claims: true, Start: event.Time(), End: v.now, Outcome: runs.Running}
			if i+1 < len(trail) {
				spell.End, spell.Outcome = trail[i+1].Time(), runs.Completed
			}
			if spell.End.After(spell.Start) && (spell.Outcome == runs.Completed || d.Change.Open()) {
				spells = append(spells, spell)
			}
		}
	}
	slices.SortStableFunc(spells, func(a, b runs.Run) int { return a.Start.Compare(b.Start) })
	return spells
}

// sideBySide returns the most runs that went on at one moment. They are in the order of their starts.
func sideBySide(history []runs.Run) (most int) {
	var ends []time.Time
	for _, run := range history {
		ends = append(slices.DeleteFunc(ends, func(end time.Time) bool { return !end.After(run.Start) }), run.End)
		most = max(most, len(ends))
	}
	return most
}

type pause struct{ start, end time.Time }

// axis maps times to shares of a track. A night between two runs would leave them too thin to see, so a long pause is cut.
type axis struct {
	start, end time.Time
	pauses     []pause
	// cut is how long each of the pauses is drawn.
	cut time.Duration
}

func newAxis(history []runs.Run) axis {
	a := axis{start: history[0].Start, end: history[0].Start}
	var idle time.Duration
	for _, run := range history {
		if run.Start.After(a.end) {
			a.pauses, idle = append(a.pauses, pause{a.end, run.Start}), idle+run.Start.Sub(a.end)
		}
		if run.End.After(a.end) {
			a.end = run.End
		}
	}
	busy := max(a.end.Sub(a.start)-idle, time.Second)
	a.pauses = slices.DeleteFunc(a.pauses, func(p pause) bool { return p.end.Sub(p.start) < busy/4 })
	a.cut = busy / 25
	return a
}

func (a axis) offset(at time.Time) float64 {
	offset := at.Sub(a.start)
	for _, p := range a.pauses {
		if !p.end.After(at) {
			offset -= p.end.Sub(p.start) - a.cut
		}
	}
	return offset.Seconds()
}

func (a axis) length() float64 { return cmp.Or(a.offset(a.end), 1) }

func (a axis) at(t time.Time) string { return percent(a.offset(t), a.length()) }

func (a axis) span(start, end time.Time) string {
	return percent(max(a.offset(end)-a.offset(start), a.length()/300), a.length())
}
