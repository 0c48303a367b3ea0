package board

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
)

func (r renderer) specsPage(list view.SpecList) page {
	const title = "Living specs"
	totals := facts(countText(len(list.Specs), "spec"), countText(list.Tally.Total, "requirement"), noTests(list.Tally))
	body := g.Group{
		pageHeader(r.heading(1, g.Text(title)), h.P(totals)),
		r.checkNotices(list.Checks),
		r.tallyCard(list.Tally, list.WeaklyShown),
		specList(list.Specs),
	}
	return page{title: title, tab: "/specs", body: body}
}

func noTests(tally view.Tally) g.Node {
	return g.If(tally.Total > 0 && !tally.HasTests(), g.Text("none has a test"))
}

func specList(specs []view.ListedSpec) g.Node {
	if len(specs) == 0 {
		return emptyCard(h.Span(
			g.Text("There is no living spec yet. When a change is accepted, "),
			code("dotclaude spec archive"),
			g.Text(" writes its requirements here."),
		))
	}
	return h.Ul(h.Class("tiles"), g.Map(specs, specTile))
}

func specTile(spec view.ListedSpec) g.Node {
	return h.Li(h.ID("spec:"+spec.Capability),
		h.A(h.Class("card"), h.Href(specHref(spec.Capability)),
			bold(spec.Capability),
			quietSpan(tallyFacts(spec.Tally, spec.WeaklyShown)),
			g.If(spec.Tally.Newest != nil, tallyMeter(spec.Tally)),
		),
	)
}

func (r renderer) specPage(spec view.SpecDetail) page {
	var text g.Group
	for i, part := range spec.Parts {
		if part.Requirement != nil {
			text = append(text, r.requirementCard(*part.Requirement, spec.Tally.HasTests()))
			continue
		}
		heading := h.H2(h.Class("h2"), h.ID(partID(i)), h.Dir("auto"), markdown.InlineHTML(part.Heading))
		text = append(text, g.If(part.Heading != "", heading), g.If(part.Prose != "", card(r.prose(part.Prose, 3))))
	}
	contents := tableOfContents(spec)
	body := g.Group{
		r.specHeader(spec),
		g.Map(spec.Faults, func(fault textfile.Fault) g.Node { return notice(fault.Error(), "") }),
		r.checkNotices(spec.Checks),
		r.tallyCard(spec.Tally, spec.WeaklyShown),
		g.If(spec.Tally.Total > 1, foldedContents(contents)),
		h.Div(h.Class("split reading"), h.Div(h.Class("spec"), text), contents),
	}
	return page{title: spec.Capability, tab: "/specs", body: body}
}

// partID is the id of a heading, by its index among the parts of a spec.
func partID(index int) string { return fmt.Sprint("part-", index+1) }

func (r renderer) specHeader(spec view.SpecDetail) g.Node {
	file := code(specfile.LivingFile(spec.Capability))
	return pageHeader(
		breadcrumbs(link("/specs", g.Text("Specs"))),
		r.heading(1, h.Dir("auto"), markdown.InlineHTML(spec.Title)),
		h.P(facts(countText(spec.Tally.Total, "requirement"), noTests(spec.Tally), file)),
	)
}

// requirementCard says nothing of tests in a spec that has none, where the header has said so for all.
func (r renderer) requirementCard(requirement view.Proved, specHasTests bool) g.Node {
	id := requirement.ID()
	history := h.A(h.Class("quiet"), h.Href(requirementHref(id)), h.Aria("label", "History of "+id), g.Text("History"))
	return h.Article(h.Class("card padded"), h.ID(id),
		h.Header(h.Class("line"), cardHeading(headingName(id, requirement.Name)), history),
		r.prose(requirement.Text, 3),
		g.If(specHasTests, r.livingProof(requirement, nil)),
	)
}

// cardHeading is for a card that is in no section: it has the second level, and the look of the third.
func cardHeading(content g.Node) g.Node { return h.H2(h.Class("h3"), content) }

func tableOfContents(spec view.SpecDetail) g.Node {
	var links g.Group
	for i, part := range spec.Parts {
		switch requirement := part.Requirement; {
		case requirement != nil:
			status := string(requirement.Status)
			state := g.If(spec.Tally.HasTests(), h.Span(h.Role("img"), h.Aria("label", status), icon(status)))
			links = append(links,
				link("#"+requirement.ID(), idLabel(requirement.ID()), userText(requirement.Name), state))
		case part.Heading != "":
			links = append(links, link("#"+partID(i), h.Class("part"), userText(markdown.Plain(part.Heading))))
		}
	}
	return h.Nav(h.Class("contents"), h.Aria("label", "Contents"), links)
}

// foldedContents stands above the text on a narrow screen, which has no room for the list beside it.
func foldedContents(contents g.Node) g.Node {
	return h.Details(h.Class("card folded-contents"), h.Summary(g.Text("Contents")), contents)
}
