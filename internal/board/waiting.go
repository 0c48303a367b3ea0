package board

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// waitingSection is the overview's list of what needs a person.
func (r renderer) waitingSection(data overviewData) g.Node {
	const id, title = "needs", "Needs a person"
	if data.needsCount() == 0 {
		message := g.Text("Nothing is blocked, sent back, idle, or waiting for a review or a merge.")
		if len(data.runners) > 0 {
			message = g.Text("Nothing, for now. What a runner takes up by itself is not listed.")
		}
		return r.section(id, title, "", emptyCard(icon(string(store.StateDone)), message))
	}
	broken := g.Map(data.brokenRows, r.brokenRow)
	rows := g.Map(data.waitingRows, func(row waitingRow) g.Node { return r.waitingRow(row, data.agents.Live) })
	more := showMoreRow(id, data.needsCount()-len(broken)-len(rows))
	return r.section(id, title, strconv.Itoa(data.needsCount()), rowList(broken, rows, more))
}

func (r renderer) waitingRow(row waitingRow, live []runs.Live) g.Node {
	description := h.Div(
		rowTitle(r.href(row.Change, row.Package), rowName(row.ref(), row.title)),
		h.P(h.Class("step"), waitingAction(row, live)),
		g.If(r.isExport(), unquotedFindings(row)),
	)
	id := "need:" + anchor(row.Change, row.Package)
	return h.Li(h.Class("need"), h.ID(id), badge(row.Reason), description, r.ago(row.Since))
}

// waitingAction is the step, or the agent that it waits for. An agent that runs does not settle a block.
func waitingAction(row waitingRow, live []runs.Live) g.Node {
	run, found := lists.FindLast(live, func(run runs.Live) bool { return run.Package == row.ref() })
	if found && row.step.Busy {
		return atWork("The " + agentName(run.Agent) + " is on it")
	}
	return stepInFull(row.step)
}

// unquotedFindings lists the findings that the step does not quote in full. An export has no page for a package.
func unquotedFindings(row waitingRow) g.Node {
	rest := slices.DeleteFunc(slices.Clone(row.Event.Findings), func(finding string) bool {
		return strings.Contains(row.step.Reason, `"`+finding+`"`)
	})
	return findingList(rest)
}

func conflicts(paths []string) g.Node { return g.Text("Conflicts in " + strings.Join(paths, ", ")) }
