package board

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/runner"
	"dotclaude/internal/view/report"
)

// runsPage lists the changes that `dotclaude run` has worked on.
func (r renderer) runsPage(data runsData) page {
	const title = "Runs"
	body := g.Group{pageHeader(r.heading(1, g.Text(title))), r.runnersSection(data.active)}
	if len(data.earlier) > 0 {
		more := g.If(data.hidden > 0, h.Li(h.Class("more"), link("/runs?all", g.Textf("Show %d more", data.hidden))))
		rows := rowList(g.Map(data.earlier, r.runRow), more)
		body = append(body, r.section("earlier", "Ended", strconv.Itoa(len(data.earlier)+data.hidden), rows))
	}
	if len(data.active)+len(data.earlier) == 0 {
		body = append(body, emptyCard(h.Span(
			g.Text("There has been no unattended run in this clone. "), code("dotclaude run"),
			g.Text(" takes a planned change to merged work, and this page follows it."),
		)))
	}
	return page{title: title, tab: "/runs", body: column(body)}
}

func (r renderer) runnersSection(active []changeRuns) g.Node {
	if len(active) == 0 {
		return nil
	}
	return r.section("runners", "Runs under way", strconv.Itoa(len(active)), rowList(g.Map(active, r.runRow)))
}

func (r renderer) runRow(data changeRuns) g.Node {
	counts := data.counts()
	details := facts(
		doneCount(counts.Done, counts.Total()),
		countText(len(data.agents), "agent"),
		billedTokens(costOf(data.agents)),
		dollars(costOf(data.agents)),
		g.If(!data.runner.Alive, r.ago(data.lastActive())),
	)
	wait, waits := data.sleep(r.now)
	return h.Li(h.Class("change"), h.ID("run:"+slug(data.change)),
		spread(rowTitle(r.runHref(data.change), bold(data.change.ID)), r.runnerBadge(data)),
		quietLine(details),
		g.If(waits, h.P(h.Class("step"), g.Text(r.sleepText(wait)))),
		progress(counts),
	)
}

// sleeping labels a runner that has nothing under way, and waits for a host.
const sleeping = "sleeping"

// runnerBadge is the state of the runner, or without one that of the change.
func (r renderer) runnerBadge(data changeRuns) g.Node {
	switch {
	case data.killed:
		return badge(runs.Killed)
	case !data.runner.Alive:
		return badge(data.change.State)
	}
	for pkg := range data.runner.Packages {
		if _, working := data.runner.Working(pkg); working {
			return badge(runs.Running)
		}
	}
	if _, waits := data.sleep(r.now); waits {
		return badge(sleeping)
	}
	return badge(runs.Running)
}

func (r renderer) sleepText(wait runner.Event) string {
	if wait.Until.IsZero() {
		return sentence(withoutTicks(wait.Message))
	}
	r.sources.changesAt(wait.Until)
	return fmt.Sprintf("%s It sleeps until %s.", sentence(withoutTicks(wait.Message)), r.clock(wait.Until))
}

func billedTokens(cost runner.Cost) g.Node {
	return g.If(cost.Tokens > 0, g.Text(compactNumber(cost.Tokens)+" tokens"))
}

func dollars(cost runner.Cost) g.Node {
	return g.If(cost.Dollars > 0, g.Text(report.Dollars(cost.Dollars)))
}
