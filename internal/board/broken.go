package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/view"
)

// brokenRow is a row of "Needs a person" for a living requirement that the last check found broken or missing.
func (r renderer) brokenRow(broken view.Broken) g.Node {
	href := specHref(broken.Capability) + "#" + broken.ID()
	if r.isExport() {
		href = ""
	}
	var causes g.Group
	for _, problem := range broken.Last.Problems {
		causes = append(causes, h.P(h.Class("cause"), userText(problem.Message)))
	}
	checked := facts(
		g.Text(broken.Capability),
		labeled("checked at ", commit(broken.Last.Commit)),
		g.If(broken.HeadMoved, headMoved()),
		firstBad(broken.Last.Origin),
	)
	description := h.Div(
		rowTitle(href, rowName(broken.ID(), broken.Name)),
		causes,
		quietLine(checked),
		h.P(h.Class("step"), stepInFull(broken.Step)),
	)
	return h.Li(h.Class("need"), h.ID("broken:"+broken.ID()),
		badge(string(broken.Status)), description, r.ago(broken.Last.At),
	)
}
