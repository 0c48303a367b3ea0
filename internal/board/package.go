package board

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
	"dotclaude/store"
)

func (r renderer) packagePage(data packageData) page {
	main := g.Group{
		r.claimsSection("team", data.team),
		r.attemptsSection(data.attempts, data.team.remote != ""),
		r.notesSection("notes", data.otherEvents),
		r.briefSection(data.details.Brief),
		r.requirementsSection(data.details.Requirements),
	}
	side := g.Group{r.detailsSection(data), r.agentRunsSection(data.agentRuns)}
	body := g.Group{
		r.packageHeader(data),
		g.If(!data.pkg.Proven, notice("Unproven: the history behind this state skipped a gate.", "")),
		split(main, side),
	}
	return page{title: data.pkg.Ref(), tab: "/changes", body: body}
}

func (r renderer) packageHeader(data packageData) g.Node {
	pkg := data.pkg
	changeLink := link(r.href(pkg.Change, ""), g.Text(pkg.Change.ID))
	return pageHeader(
		breadcrumbs(link("/changes", g.Text("Changes")), changeLink),
		spread(r.heading(1, headingName(pkg.ID, pkg.Title)), badge(data.label)),
		nextLine(data.step),
	)
}

// briefSection shows all of the text that a search looks at, so its title too.
func (r renderer) briefSection(brief string) g.Node {
	text := markdown.WithoutComments(frontmatter.Body(brief))
	if strings.TrimSpace(text) == "" {
		text = "*This clone has no text for it.*"
	}
	return r.section("brief", "Brief", "", card(r.prose(text, 3)))
}

func (r renderer) requirementsSection(requirements []view.Requirement) g.Node {
	if len(requirements) == 0 {
		return nil
	}
	return r.section("requirements", "Requirements", "", rowList(g.Map(requirements, r.satisfiedRow)))
}

func (r renderer) satisfiedRow(requirement view.Requirement) g.Node {
	name := link(requirementHref(requirement.ID), headingName(requirement.ID, requirement.Name))
	return h.Li(r.heading(3, name), r.prose(requirement.Text, 4))
}

func (r renderer) detailsSection(data packageData) g.Node {
	details := data.details
	list := h.Dl(h.Class("card padded"),
		definition("Verify", g.If(details.Verify != "", h.P(verifyCommand(details.Verify)))),
		definition("Owns", ownedPaths(details.Owns)),
		definition("Waits for", r.depLines(data.pkg.Change, details.Deps)),
		definition("Wave", g.Textf("%d", details.Wave)),
		definition("Agent", optionalText(details.Agent)),
		definition("Started at", commit(details.Start)),
		definition("Branch", codeLine(details.Branch)),
	)
	return r.section("details", "Details", "", list)
}

func definition(term string, value g.Node) g.Node {
	if value == nil {
		return nil
	}
	return g.Group{h.Dt(g.Text(term)), h.Dd(value)}
}

func codeLine(text string) g.Node { return g.If(text != "", h.P(code(text))) }

func ownedPaths(paths []string) g.Node {
	if len(paths) == 0 {
		return g.Text("Anything")
	}
	return g.Map(paths, codeLine)
}

func (r renderer) depLines(change store.Change, deps []view.Dep) g.Node {
	if len(deps) == 0 {
		return nil
	}
	return g.Map(deps, func(dep view.Dep) g.Node {
		return h.P(link(r.href(change, dep.ID), g.Text(dep.ID)), space(), badge(dep.State))
	})
}

func (r renderer) agentRunsSection(history []runs.Run) g.Node {
	if len(history) == 0 {
		return nil
	}
	return r.section("runs", "Agent runs", strconv.Itoa(len(history)), rowList(g.Map(history, agentRunRow)))
}

func agentRunRow(run runs.Run) g.Node {
	cost := facts(
		optionalText(run.Model),
		countText(int(run.Turns), "turn"),
		g.If(run.Tokens > 0, g.Text(compactNumber(run.Tokens)+" tokens")),
		g.Text(duration(runLength(run))),
		logLink(run),
	)
	return h.Li(spread(bold(agentName(run.Agent)), badge(run.Outcome)), quietLine(cost))
}
