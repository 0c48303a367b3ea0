package board

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/search"
	"dotclaude/store"
)

func (r renderer) emptySearchPage() page {
	body := g.Group{
		pageHeader(r.heading(1, g.Text("Search"))),
		emptyCard(g.Text("Type some words above, to look through specs, requirements, briefs, findings and notes.")),
	}
	return page{title: "Search", body: body}
}

// searchPageNumber reads which page of results an address asks for. What is no page's number asks for the first.
func searchPageNumber(values url.Values) int {
	number, err := strconv.Atoi(values.Get("page"))
	if err != nil {
		return 1
	}
	return max(number, 1)
}

func searchHref(text, kind string, pageNumber int) string {
	values := url.Values{"q": {text}}
	if kind != "" {
		values.Set("kind", kind)
	}
	if pageNumber > 1 {
		values.Set("page", strconv.Itoa(pageNumber))
	}
	return "/search?" + values.Encode()
}

func (r renderer) searchPage(query search.Query, result search.Result) page {
	body := g.Group{
		pageHeader(r.heading(1, headingName("Search", query.Text)), h.P(resultFacts(query, result))),
		g.Map(result.Skipped, func(fault string) g.Node { return notice("Not searched: "+fault, "") }),
		column(kindFilters(query, result.Counts), hitList(query, result), resultPages(query, result)),
	}
	return page{title: query.Text, query: query.Text, body: body}
}

func resultFacts(query search.Query, result search.Result) g.Node {
	count := phrase.Count(result.Total, "result")
	if result.Pages > 1 && len(result.Hits) > 0 {
		before := (result.Page - 1) * query.Limit
		count = fmt.Sprintf("%d to %d of %s", before+1, before+len(result.Hits), count)
	}
	return facts(g.Text(count), g.If(result.Partial, g.Text("no text has all the words, so those with some count")))
}

func kindFilters(query search.Query, counts map[string]int) g.Node {
	var filters g.Group
	all := 0
	for _, kind := range search.Kinds() {
		filters = append(filters, kindFilter(query, kind, kind+"s", counts[kind]))
		all += counts[kind]
	}
	return h.Nav(h.Class("filters"), h.Aria("label", "Kinds of text"), kindFilter(query, "", "all", all), filters)
}

func kindFilter(query search.Query, kind, name string, count int) g.Node {
	return link(searchHref(query.Text, kind, 1),
		g.If(kind == query.Kind, h.Aria("current", "true")),
		g.If(count == 0, h.Class("unmatched")),
		g.Text(name), space(), h.Span(g.Text(strconv.Itoa(count))),
	)
}

func hitList(query search.Query, result search.Result) g.Node {
	switch {
	case len(result.Hits) > 0:
		return h.Ol(h.Class("card rows hits"), g.Map(result.Hits, hitRow))
	case result.Total > 0:
		last := link(searchHref(query.Text, query.Kind, result.Pages), g.Textf("page %d", result.Pages))
		return emptyCard(h.Span(g.Text("The results end on "), last, g.Text(".")))
	case result.CountsInWords() != "":
		others := link(searchHref(query.Text, "", 1), g.Text(result.CountsInWords()))
		return emptyCard(h.Span(g.Textf("No %s matches. Of other kinds: ", query.Kind), others, g.Text(".")))
	}
	return emptyCard(g.Text("Nothing matches. Try fewer words, or other ones."))
}

func resultPages(query search.Query, result search.Result) g.Node {
	if len(result.Hits) == 0 {
		return nil
	}
	previous := link(searchHref(query.Text, query.Kind, result.Page-1), h.Rel("prev"), g.Text("Previous"))
	next := link(searchHref(query.Text, query.Kind, result.Page+1), h.Rel("next"), g.Text("Next"))
	return pagination(result.Page, result.Pages, previous, next)
}

func hitRow(hit search.Hit) g.Node {
	return h.Li(
		rowTitle(hitHref(hit), h.B(markedSpans(hit.IDSpans)), space(), g.El("bdi", markedSpans(hit.TitleSpans))),
		g.If(len(hit.Spans) > 0, h.P(h.Class("snippet"), h.Dir("auto"), markedSpans(hit.Spans))),
		quietLine(facts(optionalText(hit.Kind), optionalText(hitPlace(hit)), optionalText(hit.State))),
	)
}

// A link names at most maxFinds matches, and maxFindWords words of each, so that it stays short.
const (
	maxFinds     = 12
	maxFindWords = 24
)

// hitHref leads to the page with the hit's text. Its query tells script/find.js what to mark there.
func hitHref(hit search.Hit) string {
	values := url.Values{"near": {hit.Context}}
	for _, match := range hit.Matches[:min(len(hit.Matches), maxFinds)] {
		words := strings.Fields(match)
		values.Add("find", strings.Join(words[:min(len(words), maxFindWords)], " "))
	}
	href, id := hitTarget(hit)
	href += "?" + values.Encode()
	if id != "" {
		href += "#" + id
	}
	return href
}

// hitTarget returns the page with the hit's text, and the id of the element around it. The id is empty where the
// text is spread over the page, as a brief's title, prose and paths are.
func hitTarget(hit search.Hit) (href, id string) {
	changeSlug := slug(store.Change{Folder: hit.Folder})
	switch {
	case hit.Kind == search.Spec:
		return specHref(hit.Capability), ""
	case hit.State == search.Living:
		return specHref(hit.Capability), hit.ID
	case hit.Kind == search.Requirement:
		return changeHref(changeSlug, ""), partAnchor(changeSlug, hit.ID)
	}
	return changeHref(changeSlug, hit.Package), hit.Event
}

// hitPlace names the spec or the change that a requirement is in.
func hitPlace(hit search.Hit) string {
	switch {
	case hit.Kind != search.Requirement:
		return ""
	case hit.State == search.Living:
		return hit.Capability
	}
	return hit.Change
}

func markedSpans(spans []search.Span) g.Node {
	return g.Map(spans, func(span search.Span) g.Node {
		if span.Match {
			return h.Mark(g.Text(span.Text))
		}
		return g.Text(span.Text)
	})
}
