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
	if data.waitingCount > 0 {
		title = fmt.Sprintf("(%d) Overview", data.waitingCount)
	}
	agents := g.Group{r.agentsSection(data.agents, data.open), r.usageSection(data.agents)}
	body := g.Group{
		r.overviewHeader(data),
		unknownChangesNotice(data.unknownChanges),
		split(r.workSections(data), agents),
	}
	return page{title: title, tab: "/", body: body}
}

func (r renderer) overviewHeader(data overviewData) g.Node {
	live := len(data.agents.Live)
	totals := facts(
		g.If(data.waitingCount > 0, g.Text(phrase.Count(data.waitingCount, "package")+" waiting")),
		g.If(len(data.open) > 0, countText(len(data.open), "open change")),
		g.If(live > 0, g.Text(phrase.Count(live, "agent")+" at work")),
	)
	return pageHeader(r.heading(1, g.Text("Overview")), h.P(totals))
}

func unknownChangesNotice(count int) g.Node {
	if count == 0 {
		return nil
	}
	return notice("Journals hold "+phrase.Count(count, "change")+" that the store lacks.", "dotclaude sync")
}

// workSections shows the open work. Without any, it shows what was done last, or else how to begin.
func (r renderer) workSections(data overviewData) g.Node {
	switch {
	case len(data.open) > 0:
		return g.Group{r.waitingSection(data), r.openSection(data)}
	case len(data.lastFinished) > 0:
		finished := r.section("finished", "Last finished", "", r.changeList(data.lastFinished))
		return g.Group{r.startNextSection(), finished}
	}
	return r.welcomeSection()
}

func (r renderer) startNextSection() g.Node {
	hint := h.Span(
		g.Text("Start the next with "), command("/dotclaude:specify <id>"),
		g.Text(" or "), command("dotclaude spec specify <id>"),
	)
	return r.section("start", "No change is open", "", emptyCard(hint))
}

func (r renderer) welcomeSection() g.Node {
	intro := h.P(g.Text("A change takes an idea from requirements to merged code. This page follows it as it moves."))
	instructions := h.Ol(h.Class("steps"),
		instruction("Start one in Claude Code, or in a terminal.",
			"/dotclaude:specify login", "dotclaude spec specify login"),
		instruction("Write its requirements, and answer its open questions. Then set agents to work.",
			"/dotclaude:implement login"),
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

func (r renderer) waitingSection(data overviewData) g.Node {
	const id, title = "needs", "Needs a person"
	if data.waitingCount == 0 {
		message := g.Text("No package is blocked, sent back, or waiting for a review or a merge.")
		return r.section(id, title, "", emptyCard(icon(string(store.StateDone)), message))
	}
	rows := g.Map(data.waitingRows, func(row waitingPackage) g.Node { return r.waitingRow(row, data.agents.Live) })
	more := showMoreRow(id, data.waitingCount-len(rows))
	return r.section(id, title, strconv.Itoa(data.waitingCount), rowList(rows, more))
}

func (r renderer) waitingRow(row waitingPackage, live []runs.Live) g.Node {
	pkg := row.pkg
	why := cause(row.event)
	description := h.Div(
		rowTitle(r.href(pkg.Change, pkg.ID), rowName(pkg.Ref(), pkg.Title)),
		// The reason of a fix says it already.
		g.If(why != nil && row.step.Kind != steps.Fix, h.P(h.Class("cause"), why)),
		h.P(waitingAction(row, live)),
	)
	id := "need:" + anchor(pkg.Change, pkg.ID)
	return h.Li(h.Class("need"), h.ID(id), badge(row.reason), description, r.ago(row.event.Time()))
}

// waitingAction names the agent that works on the package, or else the next step.
func waitingAction(row waitingPackage, live []runs.Live) g.Node {
	run, found := lists.Find(live, func(run runs.Live) bool { return run.Package == row.pkg.Ref() })
	if found {
		return quietSpan(icon(runs.Running), g.Textf("The %s is on it", agentName(run.Agent)))
	}
	if row.step.Kind == steps.Review || row.step.Kind == steps.Decide {
		// The row has said why already.
		return stepCommands(row.step)
	}
	return stepInFull(row.step)
}

// cause says in a line why the event stopped its package.
func cause(event store.Event) g.Node {
	switch {
	case len(event.Conflicts) > 0:
		return conflicts(event.Conflicts)
	case event.Failed():
		note := g.If(event.Note != "", labeled(": ", userText(event.Note)))
		return g.Group{code(event.Verify.Command), g.Textf(" exited with %d", event.Verify.Exit), note}
	case event.Verdict == store.Reject && len(event.Findings) > 0:
		others := len(event.Findings) - 1
		return g.Group{userText(event.Findings[0]), g.If(others > 0, g.Textf(" (and %d more)", others))}
	case event.Note != "":
		return userText(event.Note)
	}
	return nil
}

func conflicts(paths []string) g.Node { return g.Text("Conflicts in " + strings.Join(paths, ", ")) }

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
		g.If(row.showsStep(), h.P(stepInFull(row.step))),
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

// showsStep is false while the change has open packages, whose own rows say what to run. It is also false for
// a draft, which needs writing and not a command.
func (c openChange) showsStep() bool {
	return c.unsynced || (c.counts.Done == c.counts.Total() && !c.change.In(store.StateDraft))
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
	elapsed := r.now.Sub(parseTime(run.StartedAt))
	who := h.Div(bold(agentName(run.Agent)), quietLine(r.packageLink(run.Package, open)))
	cost := h.Div(h.Class("quiet"), h.P(g.Text(roughDuration(elapsed))), h.P(countText(int(run.Turns), "turn")))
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
