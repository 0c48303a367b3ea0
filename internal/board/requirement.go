package board

import (
	"cmp"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// requirementPage shows each text that a requirement has had, newest first.
func (r renderer) requirementPage(history view.RequirementHistory) page {
	var cards g.Group
	for i, version := range slices.Backward(history.Versions) {
		cards = append(cards, r.versionCard(i+1, version))
	}
	return page{title: history.ID, tab: "/specs", body: g.Group{r.requirementHeader(history), column(cards)}}
}

func (r renderer) requirementHeader(history view.RequirementHistory) g.Node {
	current, isLiving := lists.Find(history.Versions, func(version view.Version) bool { return version.Living })
	if !isLiving {
		current = history.Versions[len(history.Versions)-1]
	}
	specLink := link(specHref(current.Capability)+"#"+history.ID, g.Text(current.Capability))
	details := facts(countText(len(history.Versions), "version"), g.If(!isLiving, g.Text("not in a living spec")))
	return pageHeader(
		g.If(isLiving, breadcrumbs(link("/specs", g.Text("Specs")), specLink)),
		r.heading(1, headingName(history.ID, current.Name)),
		h.P(details),
	)
}

func (r renderer) versionCard(number int, version view.Version) g.Node {
	origin := h.Div(cardHeading(versionOrigin(version)), space(), r.ago(parseTime(version.At)))
	text := cmp.Or(version.Text, "*This clone never had this text.*")
	return h.Article(h.Class("card version"), h.ID(fmt.Sprint("version-", number)),
		h.Header(h.Class("line"), origin, versionState(version)),
		h.Div(h.Class("padded"), h.P(h.B(userText(version.Name))), r.prose(text, 3)),
		versionPackages(version),
	)
}

func versionOrigin(version view.Version) g.Node {
	if version.Change == "" {
		return g.Text("Imported, or edited by hand")
	}
	change := link(changeHref(version.Change, ""), g.Text(version.Change))
	switch version.Action {
	case "add":
		return labeled("Added by ", change)
	case "amend":
		return labeled("Amended by ", change)
	case "remove":
		return labeled("Removed by ", change)
	}
	return labeled("Written by ", change)
}

func versionState(version view.Version) g.Node {
	switch {
	case version.Living:
		return badge(living)
	case version.Reverted:
		return tag("reverted")
	case version.Superseded:
		return tag("superseded")
	case version.State != "" && version.State != store.StateArchived:
		return badge(string(version.State))
	}
	return nil
}

func versionPackages(version view.Version) g.Node {
	if len(version.Packages) == 0 {
		return nil
	}
	rows := g.Map(version.Packages, func(work view.Work) g.Node {
		return coveringRow(changeHref(version.Change, work.ID), work)
	})
	return h.Ul(h.Class("covering padded"), rows)
}
