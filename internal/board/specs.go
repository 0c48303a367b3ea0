package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

func (r renderer) specsPage(specs specfile.Living) page {
	const title = "Living specs"
	totals := facts(countText(len(specs.Capabilities), "spec"), countText(len(specs.Requirements), "requirement"))
	body := g.Group{pageHeader(r.heading(1, g.Text(title)), h.P(totals)), specList(specs)}
	return page{title: title, tab: "/specs", body: body}
}

func specList(specs specfile.Living) g.Node {
	if len(specs.Capabilities) == 0 {
		return emptyCard(h.Span(
			g.Text("There is no living spec yet. When a change is accepted, "),
			code("dotclaude spec archive"),
			g.Text(" writes its requirements here."),
		))
	}
	counts := map[string]int{}
	for _, requirement := range specs.Requirements {
		counts[requirement.Capability]++
	}
	tiles := g.Map(specs.Capabilities, func(name string) g.Node { return specTile(name, counts[name]) })
	return h.Ul(h.Class("tiles"), tiles)
}

func specTile(capability string, requirements int) g.Node {
	count := quietSpan(countText(requirements, "requirement"))
	return h.Li(h.ID("spec:"+capability), h.A(h.Class("card"), h.Href(specHref(capability)), bold(capability), count))
}

func (r renderer) specPage(capability string, spec specfile.Spec) page {
	intro := specfile.ProseOf(spec.Text)
	text := h.Div(
		g.If(intro != "", card(r.prose(intro, 2))),
		g.Map(spec.Requirements, r.requirementCard),
	)
	body := g.Group{
		r.specHeader(capability, len(spec.Requirements)),
		g.Map(spec.Faults, func(fault textfile.Fault) g.Node { return notice(fault.Error(), "") }),
		h.Div(h.Class("split reading"), text, tableOfContents(spec.Requirements)),
	}
	return page{title: capability, tab: "/specs", body: body}
}

func (r renderer) specHeader(capability string, requirements int) g.Node {
	return pageHeader(
		breadcrumbs(link("/specs", g.Text("Specs"))),
		r.heading(1, g.Text(capability)),
		h.P(facts(countText(requirements, "requirement"), code(specfile.LivingFile(capability)))),
	)
}

func (r renderer) requirementCard(requirement store.Requirement) g.Node {
	id := requirement.ID()
	history := h.A(h.Class("quiet"), h.Href(requirementHref(id)), h.Aria("label", "History of "+id), g.Text("History"))
	return h.Article(h.Class("card padded"), h.ID(id),
		h.Header(h.Class("line"), cardHeading(headingName(id, requirement.Name)), history),
		r.prose(requirement.Text, 3),
	)
}

// cardHeading is for a card that is in no section: it has the second level, and the look of the third.
func cardHeading(content g.Node) g.Node { return h.H2(h.Class("h3"), content) }

func tableOfContents(requirements []store.Requirement) g.Node {
	links := g.Map(requirements, func(requirement store.Requirement) g.Node {
		return link("#"+requirement.ID(), idLabel(requirement.ID()), userText(requirement.Name))
	})
	return h.Nav(h.Class("contents"), h.Aria("label", "Requirements"), links)
}
