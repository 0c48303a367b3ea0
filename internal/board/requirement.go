package board

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// requirementPage shows each text that a requirement has had, newest first.
func (r renderer) requirementPage(history view.ComparedHistory) page {
	var cards g.Group
	for _, version := range slices.Backward(history.Entries) {
		cards = append(cards, r.versionCard(version, history.Living))
	}
	body := g.Group{
		r.requirementHeader(history),
		r.checkNotices(history.Checks),
		column(marksLegend(history.Entries), cards),
	}
	return page{title: history.ID, tab: "/specs", body: body}
}

func (r renderer) requirementHeader(history view.ComparedHistory) g.Node {
	current, isLiving := lists.Find(history.Entries, func(version view.ComparedVersion) bool { return version.Living })
	if !isLiving {
		current = history.Entries[len(history.Entries)-1]
	}
	specLink := link(specHref(current.Capability)+"#"+history.ID, g.Text(current.Capability))
	details := facts(countText(len(history.Entries), "version"), g.If(!isLiving, g.Text("not in a living spec")))
	return pageHeader(
		g.If(isLiving, breadcrumbs(link("/specs", g.Text("Specs")), specLink)),
		r.heading(1, headingName(history.ID, current.Name)),
		h.P(details),
	)
}

func marksLegend(versions []view.ComparedVersion) g.Node {
	differs := func(v view.ComparedVersion) bool {
		return v.Earlier != nil && (v.Earlier.Text != v.Text || v.Earlier.Name != v.Name)
	}
	if !slices.ContainsFunc(versions, differs) {
		return nil
	}
	return h.P(h.Class("quiet marks"), facts(
		g.Group{h.Ins(g.Text("New")), g.Text(" since the text before")},
		g.Group{h.Del(h.Class("dropped"), g.Text("Gone")), g.Text(" in the text after")},
	))
}

func versionID(number int) string { return fmt.Sprint("version-", number) }

func (r renderer) versionCard(version view.ComparedVersion, living *view.Proved) g.Node {
	origin := h.Div(cardHeading(versionOrigin(version.Version)), space(), r.ago(parseTime(version.At)))
	otherIDs := g.Map(version.Numbers[1:], func(number int) g.Node { return h.Span(h.ID(versionID(number))) })
	return h.Article(h.Class("card version"), h.ID(versionID(version.Numbers[0])),
		otherIDs,
		h.Header(h.Class("line"), origin, versionState(version.Version)),
		h.Div(h.Class("padded"), r.versionText(version), r.versionProof(version.Version, living)),
		versionPackages(version.Version),
	)
}

func (r renderer) versionText(version view.ComparedVersion) g.Node {
	if version.ShownIn != 0 {
		return quietLine(link("#"+versionID(version.ShownIn), g.Text("The same text as another version")))
	}
	name := userText(version.Name)
	var earlier, next string
	if version.Earlier != nil {
		earlier = version.Earlier.Text
		if version.Earlier.Name != version.Name {
			name = h.Ins(name)
		}
	}
	if version.Next != nil {
		next = version.Next.Text
		if version.Next.Name != version.Name {
			name = h.Del(h.Class("dropped"), name)
		}
	}
	if version.Text == "" {
		return g.Group{h.P(h.B(name)), r.prose("*This clone never had this text.*", 3)}
	}
	return g.Group{h.P(h.B(name)), h.Div(h.Class("prose"), markdown.Compared(version.Text, 3, earlier, next))}
}

// versionProof has the last check of the living text, and the tests that none of the version's own packages bound.
func (r renderer) versionProof(version view.Version, living *view.Proved) g.Node {
	if version.Living && living != nil {
		var ofPackages []view.Test
		for _, work := range version.Packages {
			ofPackages = append(ofPackages, work.Tests()...)
		}
		return r.livingProof(*living, ofPackages)
	}
	rows := g.Map(view.TestsOf(version.Later), func(test view.Test) g.Node { return testRow(nil, test) })
	return g.If(len(rows) > 0, h.Div(h.Class("proof"), quietLine(g.Text("Tests from other work")), testList(rows)))
}

func versionOrigin(version view.Version) g.Node {
	if version.Change == "" {
		return g.Text("Imported, or edited by hand")
	}
	done, proposed := "Written by ", "Proposed by "
	switch version.Action {
	case view.Add:
		done, proposed = "Added by ", "Addition proposed by "
	case view.Amend:
		done, proposed = "Amended by ", "Amendment proposed by "
	case view.Remove:
		done, proposed = "Removed by ", "Removal proposed by "
	case view.Imported:
		done = "Imported with "
	}
	change := link(changeHref(version.Change, ""), g.Text(version.Change))
	if version.Undelivered || version.State == store.StateCanceled {
		return labeled(proposed, change)
	}
	return labeled(done, change)
}

func versionState(version view.Version) g.Node {
	switch {
	case version.Living:
		return badge(living)
	case version.Reverted:
		return tag("reverted")
	case version.Superseded:
		return tag("superseded")
	case version.Undelivered:
		return badge(undelivered)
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
		return coveringRow(changeHref(version.Change, work.ID), work, verifyProof(work.Evidence, false))
	})
	return h.Ul(h.Class("covering padded"), rows)
}
