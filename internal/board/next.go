package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/flow"
	"dotclaude/store"
)

// changeStep shows what takes a change on.
func changeStep(status flow.Status) g.Node { return command(status.Next) }

// packageStep shows what takes a package on from its newest event.
func packageStep(pkg store.Package, latest store.Event) g.Node {
	if pkg.In(store.StateDoing) && latest.Failed() {
		return command("dotclaude spec implement " + pkg.Ref() + " --decision " + string(store.DecisionFixCode))
	}
	return command(pkg.Next())
}

// nextLine is a step in the header of a page.
func nextLine(step g.Node) g.Node { return h.P(h.Class("next"), g.Text("Next "), step) }
