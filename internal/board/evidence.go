package board

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/view"
	"dotclaude/store"
)

// coveringRow is a package's line below a requirement, with what its verify proved.
func coveringRow(href string, work view.Work, proof g.Node) g.Node {
	return h.Li(
		badge(work.Label),
		h.Div(link(href, rowName(work.ID, work.Title)), evidence(work), proof),
	)
}

// evidence lists the verify, the review and the merge that stand behind a package's state.
func evidence(work view.Work) g.Node {
	var parts []g.Node
	if !work.Proven {
		parts = append(parts, badge(unproven))
	}
	run, passed := work.Passed()
	if passed {
		parts = append(parts, passedAt(run.Command, work.Commit))
	}
	if review, ok := work.Approval(); ok {
		parts = append(parts, approvedBy(review.Actor))
	}
	if work.Merged != "" {
		parts = append(parts, labeled("merged at ", commit(work.Merged)))
	}
	if !passed && work.Proven && work.State != store.StateCanceled {
		parts = append(parts, g.Text("no evidence yet"))
	}
	return h.Span(h.Class("evidence"), facts(parts...))
}

func passedAt(verify, sha string) g.Node {
	return g.Group{verifyCommand(verify), g.Text(" passed"), g.If(sha != "", labeled(" at ", commit(sha)))}
}

// verifyCommand keeps the lines of a command that has several.
func verifyCommand(command string) g.Node {
	command = strings.TrimRight(command, "\n")
	return h.Code(g.If(strings.Contains(command, "\n"), h.Class("lines")), g.Text(command))
}

func approvedBy(actor string) g.Node {
	if actor == "" {
		return g.Text("approved")
	}
	return labeled("approved by ", userText(actor))
}
