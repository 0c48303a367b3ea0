package board

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/proof/check"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
)

// statuses lists those of a living requirement, in the order in which they are shown.
func statuses() []check.Status {
	return []check.Status{check.Holds, check.Broken, check.Missing, view.Unchecked, check.Untested}
}

// tallyCard says how many requirements hold, and by which check. weaklyShown counts those with only weak evidence.
func (r renderer) tallyCard(tally view.Tally, weaklyShown int) g.Node {
	if !tally.HasTests() {
		return nil
	}
	var legend g.Group
	for _, status := range statuses() {
		if count := tally.ByStatus[status]; count > 0 {
			legend = append(legend, h.Span(icon(string(status)), g.Text(statusCount(status, count))), space())
		}
	}
	holding := h.Div(h.Class("wide"),
		quietLine(g.Text("Requirements that hold")),
		bigFigure(g.Textf("%d", tally.ByStatus[check.Holds]), h.Small(g.Textf(" of %d", tally.Total))),
		h.Div(h.Class("progress"), tallyMeter(tally), h.Div(h.Class("tally"), legend)),
	)
	weakTile := tile(g.Text("Weak evidence"), fmt.Sprint(weaklyShown), "no test failed before")
	return h.Div(h.Class("card summary"), h.ID("holding"), holding, g.If(weaklyShown > 0, weakTile), r.checkTile(tally))
}

func statusCount(status check.Status, count int) string {
	if status == check.Holds && count != 1 {
		return fmt.Sprint(count, " hold")
	}
	return fmt.Sprint(count, " ", status)
}

func tallyMeter(tally view.Tally) g.Node {
	var segments g.Group
	before := 0
	for _, status := range statuses() {
		if count := tally.ByStatus[status]; count > 0 {
			segments = append(segments, progressSegment(tone(string(status)), before, count, tally.Total))
			before += count
		}
	}
	return h.SVG(h.Class("meter"), decorative(), segments)
}

func (r renderer) checkTile(tally view.Tally) g.Node {
	name := quietLine(g.Text("Last check"))
	if tally.ProofOff {
		return h.Div(name, bigFigure(g.Text("None")), quietLine(proofOff()))
	}
	if tally.Newest == nil {
		return h.Div(name, bigFigure(g.Text("None")), quietLine(code("dotclaude spec check"), g.Text(" runs one")))
	}
	return h.Div(name,
		bigFigure(commit(tally.Newest.Commit)),
		quietLine(facts(r.ago(tally.Newest.At), g.If(tally.HeadMoved, headMoved()))),
		g.If(tally.Mixed, quietLine(g.Text("some were checked at other commits"))),
	)
}

// tallyFacts is a tally in a line, without its check.
func tallyFacts(tally view.Tally, weaklyShown int) g.Node {
	weakCount := g.If(weaklyShown > 0, g.Textf("%d %s", weaklyShown, weak))
	if tally.Newest == nil {
		unchecked := g.If(tally.HasTests(), g.Text(string(view.Unchecked)))
		return facts(countText(tally.Total, "requirement"), unchecked, weakCount)
	}
	failing := lists.Map([]check.Status{check.Broken, check.Missing}, func(status check.Status) g.Node {
		count := tally.ByStatus[status]
		return g.If(count > 0, h.Span(h.Class("problem failed"), g.Text(statusCount(status, count))))
	})
	holding := g.Textf("%d of %s", tally.ByStatus[check.Holds], statusCount(check.Holds, tally.Total))
	return facts(slices.Concat([]g.Node{holding}, failing, []g.Node{weakCount})...)
}
