package board

import (
	"net/url"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/search"
	"dotclaude/store"
)

func (r renderer) emptySearchPage() page {
	body := g.Group{
		pageHeader(r.heading(1, g.Text("Search"))),
		emptyCard(g.Text("Type some words above, to look through requirements, briefs, findings and notes.")),
	}
	return page{title: "Search", body: body}
}

func (r renderer) searchPage(query search.Query, result search.Result) page {
	body := g.Group{
		pageHeader(r.heading(1, headingName("Search", query.Text)), h.P(resultFacts(result))),
		g.Map(result.Skipped, func(fault string) g.Node { return notice("Not searched: "+fault, "") }),
		column(kindFilters(query), hitList(result.Hits)),
	}
	return page{title: query.Text, query: query.Text, body: body}
}

func resultFacts(result search.Result) g.Node {
	count := phrase.Count(len(result.Hits), "result")
	if result.More {
		count = "The best " + count
	}
	return facts(g.Text(count), g.If(result.Partial, g.Text("no text has all the words, and these have some")))
}

func kindFilters(query search.Query) g.Node {
	filters := g.Group{kindFilter(query, "", "all")}
	for _, kind := range search.Kinds() {
		filters = append(filters, kindFilter(query, kind, kind+"s"))
	}
	return h.Nav(h.Class("filters"), h.Aria("label", "Kinds of text"), filters)
}

func kindFilter(query search.Query, kind, name string) g.Node {
	values := url.Values{"q": {query.Text}, "kind": {kind}}
	return link("/search?"+values.Encode(), g.If(kind == query.Kind, h.Aria("current", "true")), g.Text(name))
}

func hitList(hits []search.Hit) g.Node {
	if len(hits) == 0 {
		return emptyCard(g.Text("Nothing matches. Try fewer words, or other ones."))
	}
	return h.Ol(h.Class("card rows"), g.Map(hits, hitRow))
}

func hitRow(hit search.Hit) g.Node {
	return h.Li(
		rowTitle(hitHref(hit), rowName(hit.ID, hit.Title)),
		h.P(h.Class("snippet"), h.Dir("auto"), g.Map(hit.Spans, snippetSpan)),
		quietLine(facts(optionalText(hit.Kind), optionalText(hitPlace(hit)), optionalText(hit.State))),
	)
}

func hitHref(hit search.Hit) string {
	switch {
	case hit.State == search.Living:
		return specHref(hit.Capability) + "#" + hit.ID
	case hit.Kind != search.Requirement:
		return changeHref(hit.Change, hit.Package)
	case store.State(hit.State) == store.StateArchived:
		return requirementHref(hit.ID)
	}
	return changeHref(hit.Change, hit.Package) + "#" + partAnchor(hit.Change, hit.ID)
}

// hitPlace names the spec or the change that a requirement is in.
func hitPlace(hit search.Hit) string {
	switch {
	case hit.State == search.Living:
		return hit.Capability
	case hit.Kind == search.Requirement:
		return hit.Change
	}
	return ""
}

func snippetSpan(span search.Span) g.Node {
	if span.Match {
		return h.Mark(g.Text(span.Text))
	}
	return g.Text(span.Text)
}
