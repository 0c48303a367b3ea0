package board

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/report"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// runPage shows what `dotclaude run` has done on one change: each package, with its agents.
func (r renderer) runPage(data runData) page {
	title := "Runs of " + data.change.ID
	packages := g.Map(data.packages, func(pkg store.Package) g.Node { return r.runPackage(data, pkg) })
	body := g.Group{
		r.runHeader(data, title),
		r.runNotice(data.changeRuns),
		runSummary(data.changeRuns),
		g.If(len(packages) > 0, r.section("packages", "Packages", strconv.Itoa(len(packages)), rowList(packages))),
	}
	return page{title: title, tab: "/runs", body: body}
}

func (r renderer) runHeader(data runData, title string) g.Node {
	note := data.runner
	details := facts(
		link(r.href(data.change, ""), g.Text("The change")),
		g.If(note.Alive, labeled("started ", r.ago(note.Since))),
		g.If(note.Alive, g.Text("goes until "+string(note.Until))),
		g.If(!note.Alive, g.Text("no runner is at work")),
	)
	own := taskOf(data.tasks, "").Step
	if data.killed {
		own = steps.AfterKilledRunner(note.Command)
	}
	return pageHeader(
		breadcrumbs(link("/runs", g.Text("Runs"))),
		spread(r.heading(1, g.Text(title)), r.runnerBadge(data.changeRuns)),
		h.P(details),
		g.If(!note.Alive && own.Kind != steps.Wait, nextLine(own)),
	)
}

func (r renderer) runNotice(data changeRuns) g.Node {
	if wait, waits := data.sleep(r.now); waits {
		return notice(r.sleepText(wait), "")
	}
	return nil
}

func runSummary(data changeRuns) g.Node {
	cost := costOf(data.agents)
	budget := "in all runs"
	if data.runner.Budget != nil {
		budget = "of a budget of " + report.Dollars(*data.runner.Budget)
	}
	attempts := strconv.Itoa(len(lists.Filter(data.agents, isAttempt)))
	return h.Div(h.Class("card summary"),
		progressTile(data.counts()),
		tile(g.Text("Attempts"), attempts, phrase.Count(len(data.agents), "agent")+" in all"),
		g.If(cost.Tokens > 0, tile(g.Text("Tokens"), compactNumber(cost.Tokens), "billed")),
		g.If(cost.Dollars > 0 || data.runner.Budget != nil, tile(g.Text("Cost"), report.Dollars(cost.Dollars), budget)),
	)
}

func isAttempt(agent runs.Run) bool { return agent.Claims && !agent.Interrupted }

func (r renderer) runPackage(data runData, pkg store.Package) g.Node {
	agents := lists.Filter(data.agents, func(agent runs.Run) bool { return agent.Package == pkg.ID })
	attempts := len(lists.Filter(agents, isAttempt))
	cost := costOf(agents)
	totals := facts(countText(attempts, "attempt"), billedTokens(cost), dollars(cost))
	rows := g.Map(agents, func(agent runs.Run) g.Node { return r.runAgent(agent, data.kept[agent.Bill.Log]) })
	return h.Li(h.Class("run"), h.ID(anchor(data.change, pkg.ID)),
		badge(pkg.State),
		h.Div(
			spread(rowTitle(r.href(data.change, pkg.ID), rowName(pkg.ID, pkg.Title)),
				g.If(len(agents) > 0, quietSpan(totals))),
			r.runActivity(data, pkg),
			g.If(len(agents) > 0, h.Ol(h.Class("agents"), rows)),
		),
	)
}

// runActivity says what the runner does with a package, or else what comes next.
func (r renderer) runActivity(data runData, pkg store.Package) g.Node {
	task := taskOf(data.tasks, pkg.ID)
	start, working := data.runner.Working(pkg.ID)
	wait, waits := data.runner.Sleeping(pkg.ID, r.now)
	var activity g.Node
	switch {
	case task.Kind == "", task.Busy && data.lostAgentOn(pkg.Ref()):
		return nil
	case pkg.In(store.StateBlocked):
		activity = stepInFull(task.Step)
	case working && start.Attempt > 0:
		activity = atWork(fmt.Sprintf("The %s is on attempt %d of %d", start.Step, start.Attempt, data.runner.Attempts))
	case working:
		activity = atWork("The " + start.Step + " is running")
	case waits && !wait.Until.IsZero():
		activity = g.Textf("It waits for its host until %s.", r.clock(wait.Until))
	case waits:
		activity = g.Text("It waits for its host.")
	case data.takes(task) && !task.Busy:
		activity = g.Text("The runner takes it up when there is room.")
	case task.ByAgent() && data.nextRunnerTakes(task):
		activity = g.Text("A new runner takes it up.")
	default:
		activity = stepInFull(task.Step)
	}
	return h.P(h.Class("step"), activity)
}

func (r renderer) runAgent(agent runs.Run, hasLog bool) g.Node {
	cost := costOf([]runs.Run{agent})
	length := duration(runLength(agent))
	if agent.Outcome == runs.Running {
		length = r.elapsed(agent.Start)
	}
	details := facts(
		g.Text(agent.Host()),
		optionalText(agent.Model),
		g.Text(length),
		g.If(agent.Turns > 0, countText(int(agent.Turns), "turn")),
		billedTokens(cost),
		dollars(cost),
		g.If(agent.Claims && agent.Interrupted, g.Text("no attempt")),
	)
	log := g.Text("no log")
	if hasLog {
		log = logLink(agent)
	}
	return h.Li(bold(agentName(agent.Agent)), badge(agent.Outcome), quietLine(details), quietSpan(log))
}

// logLink leads to what an agent of a runner printed.
func logLink(agent runs.Run) g.Node {
	if agent.Bill == nil || agent.Bill.Log == "" {
		return nil
	}
	name := h.Aria("label", "Log of the "+agentName(agent.Agent)+" of "+agent.Package)
	return h.A(h.Href(logHref(agent.Bill.Log)), name, g.Text("Log"))
}
