package board

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

func (r renderer) overviewPage(data overviewData) page {
	title := "Overview"
	if data.needsCount() > 0 {
		title = fmt.Sprintf("(%d) Overview", data.needsCount())
	}
	agents := g.Group{r.agentsSection(data.agents, data.open), r.usageSection(data.agents)}
	body := g.Group{
		r.overviewHeader(data),
		unknownChangesNotice(data.unknownChanges, data.syncStep),
		split(r.workSections(data), agents),
	}
	return page{title: title, tab: "/", body: body}
}

func (r renderer) overviewHeader(data overviewData) g.Node {
	live := len(data.agents.Live)
	packages := data.waitingCount - data.idleCount
	totals := facts(
		g.If(data.brokenCount > 0, g.Text(phrase.Count(data.brokenCount, "requirement")+" failing")),
		g.If(packages > 0, g.Text(phrase.Count(packages, "package")+" waiting")),
		g.If(len(data.open) > 0, countText(len(data.open), "open change")),
		g.If(data.idleCount > 0, g.Textf("%d idle", data.idleCount)),
		g.If(live > 0, g.Text(phrase.Count(live, "agent")+" at work")),
	)
	return pageHeader(r.heading(1, g.Text("Overview")), h.P(totals))
}

func unknownChangesNotice(count int, step steps.Step) g.Node {
	if count == 0 {
		return nil
	}
	text := "Journals hold " + phrase.Count(count, "change") + " that the store lacks."
	if !step.Runnable() {
		text += " " + capitalize(step.Reason)
	}
	return notice(text, step.Command)
}

// workSections shows the open work. Without any, it shows what was done last, or else how to begin.
func (r renderer) workSections(data overviewData) g.Node {
	waiting := g.If(len(data.open) > 0 || data.brokenCount > 0, r.waitingSection(data))
	team := r.teamSection(data.team)
	switch {
	case len(data.open) > 0:
		return g.Group{waiting, r.runnersSection(data.runners), r.openSection(data), team}
	case len(data.lastFinished) > 0:
		finished := r.section("finished", "Last finished", "", r.changeList(data.lastFinished))
		return g.Group{waiting, r.startNextSection(), team, finished}
	}
	return g.Group{waiting, r.welcomeSection(), team}
}

func (r renderer) startNextSection() g.Node {
	hint := h.Span(
		g.Text("Start the next with "), command("/dotclaude:specify <id>"),
		g.Text(" or "), command(steps.Start().Next.Line()),
	)
	return r.section("start", "No change is open", "", emptyCard(hint))
}

func (r renderer) welcomeSection() g.Node {
	intro := h.P(g.Text("A change takes an idea from requirements to merged code. This page follows it as it moves."))
	instructions := h.Ol(h.Class("steps"),
		instruction("Start one in Claude Code, or in a terminal.",
			"/dotclaude:specify <id>", steps.Start().Next.Line()),
		instruction("Write its requirements, and answer its open questions. Then set agents to work.",
			"/dotclaude:implement <id>"),
		instruction("Come back here to see what they are doing, and what needs you."),
	)
	return r.section("start", "No change is open", "", card(intro, instructions))
}

func instruction(text string, commands ...string) g.Node {
	return h.Li(h.P(g.Text(text)), g.Map(commands, command))
}

// showMoreRow ends a list that was cut short.
func showMoreRow(sectionID string, hidden int) g.Node {
	if hidden == 0 {
		return nil
	}
	return h.Li(h.Class("more"), link("/?all#"+sectionID, g.Textf("Show %d more", hidden)))
}

func (r renderer) openSection(data overviewData) g.Node {
	const id = "open"
	rows := g.Map(data.openRows, r.openRow)
	more := showMoreRow(id, len(data.open)-len(rows))
	return r.section(id, "Open changes", strconv.Itoa(len(data.open)), rowList(rows, more))
}

func (r renderer) openRow(row openChange) g.Node {
	change := row.change
	name := bold(change.ID)
	if row.files.Title != change.ID {
		name = rowName(change.ID, row.files.Title)
	}
	return h.Li(h.Class("change"), h.ID("open:"+slug(change)),
		spread(rowTitle(r.href(change, ""), name), badge(change.State)),
		quietLine(r.openFacts(row)),
		progress(row.counts),
		g.If(row.step.Kind != "", h.P(h.Class("step"), stepInFull(row.step))),
	)
}

func (r renderer) openFacts(row openChange) g.Node {
	questions := len(row.files.Questions)
	return facts(
		doneCount(row.counts.Done, row.counts.Total()),
		optionalText(row.change.Size),
		countText(len(row.files.Requirements), "requirement"),
		g.If(questions > 0, h.Strong(countText(questions, "open question"))),
		g.If(row.unsynced, h.Strong(g.Text("unsynced"))),
		g.If(row.unproven, h.Strong(g.Text(unproven))),
		r.ago(parseTime(row.change.Touched)),
	)
}

func (r renderer) agentsSection(agents runs.UsageReport, open []store.Change) g.Node {
	const id, title = "agents", "Agents at work"
	if len(agents.Live) == 0 {
		return r.section(id, title, "", emptyCard(g.Text("No agent is running.")))
	}
	remark := fmt.Sprintf("%d, with room for %d more", len(agents.Live), agents.Free)
	rows := g.Map(agents.Live, func(run runs.Live) g.Node { return r.agentRow(run, open) })
	return r.section(id, title, remark, rowList(rows))
}

func (r renderer) agentRow(run runs.Live, open []store.Change) g.Node {
	elapsed := r.elapsed(parseTime(run.StartedAt))
	who := h.Div(bold(agentName(run.Agent)), quietLine(r.packageLink(run.Package, open)))
	cost := h.Div(h.Class("quiet"), h.P(g.Text(elapsed)), h.P(countText(int(run.Turns), "turn")))
	return h.Li(h.Class("agent"), icon(runs.Running), who, cost)
}

// packageLink leads to a package such as login/P1, if its change is one of the open ones.
func (r renderer) packageLink(ref string, open []store.Change) g.Node {
	changeID, pkg, _ := strings.Cut(ref, "/")
	href := ""
	if change, ok := lists.Find(open, func(c store.Change) bool { return c.ID == changeID }); ok {
		href = r.href(change, pkg)
	}
	return link(href, g.Text(cmp.Or(ref, "no package")))
}
