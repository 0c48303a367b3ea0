package board

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
)

const teamTitle = "In other clones"

// maxClaimPaths is how many of a claim's paths its row names.
const maxClaimPaths = 8

// teamSection is the overview's list of claims. A project with a team has it even if there are none.
func (r renderer) teamSection(data teamData) g.Node {
	const id = "team"
	if data.remote == "" || data.count > 0 {
		return r.claimsSection(id, data)
	}
	none := g.If(data.fetchedAt != nil, h.Li(quietLine(g.Text("No other clone had a claim."))))
	return r.section(id, teamTitle, "", rowList(none, r.fetchRow(data)))
}

func (r renderer) claimsSection(id string, data teamData) g.Node {
	if data.count == 0 {
		return nil
	}
	rows := g.Map(data.rows, r.claimRow)
	more := showMoreRow(id, data.count-len(rows))
	return r.section(id, teamTitle, strconv.Itoa(data.count), rowList(rows, more, r.fetchRow(data)))
}

// fetchRow says how old the claims are. The board never fetches them itself.
func (r renderer) fetchRow(data teamData) g.Node {
	age := g.Group{g.Text("The claims were never fetched from "), userText(data.remote), g.Text(". To do so:")}
	if data.fetchedAt != nil {
		age = g.Group{
			g.Text("Fetched from "), userText(data.remote), space(), r.ago(*data.fetchedAt),
			g.Text(". To fetch again:"),
		}
	}
	return h.Li(h.Class("fetched"), h.P(h.Class("step"), h.Span(age), space(), command(cmdline.Sync)))
}

func (r renderer) claimRow(row claimRow) g.Node {
	title := rowTitle("", h.B(userText(row.Ref())))
	if row.pkg != nil {
		title = rowTitle(r.href(row.pkg.Change, row.pkg.ID), rowName(row.pkg.Ref(), row.pkg.Title))
	}
	label, meaning := claimStanding(row)
	holder := g.Group{userText(row.By), g.If(row.Machine != "", labeled(" on ", userText(row.Machine)))}
	description := h.Div(
		title,
		quietLine(facts(holder, g.If(row.Runner, g.Text("a runner")), optionalText(meaning))),
		claimPaths(row.Paths),
		g.If(row.Note != "", h.P(h.Class("cause"), userText(row.Note))),
	)
	return h.Li(h.Class("need claim"), badge(label), description, r.ago(row.Since))
}

// claimStanding returns a claim's label and, unless work simply goes on, what that means.
func claimStanding(row claimRow) (label, meaning string) {
	switch {
	case row.State == team.Done:
		return doneElsewhere, "this clone lacks that merge"
	case row.Stuck:
		return stuck, "waits for a person there"
	case row.Lapsed:
		return lapsed, "no longer renewed, so it is free to take"
	}
	return claimed, ""
}

func claimPaths(paths []string) g.Node {
	if len(paths) == 0 {
		return nil
	}
	shown := paths[:min(len(paths), maxClaimPaths)]
	parts := g.Map(shown, func(path string) g.Node { return h.Code(userText(path)) })
	if hidden := len(paths) - len(shown); hidden > 0 {
		parts = append(parts, g.Textf("and %d more", hidden))
	}
	return quietLine(facts(parts...))
}
