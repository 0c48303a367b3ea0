package board

import (
	"net/url"
	"path"
	"slices"
	"strings"

	m "dotclaude/internal/markup"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/search"
	"dotclaude/store"
)

const hitsShown = 50

func (v view) search(values url.Values) (page, error) {
	query := search.Query{Text: strings.TrimSpace(values.Get("q")), Limit: hitsShown}
	if slices.Contains(search.Kinds(), values.Get("kind")) {
		query.Kind = values.Get("kind")
	}
	if query.Text == "" {
		return page{title: "Search", body: m.Join(m.El("header.head", v.heading(1, "Search")),
			nothing("Type some words above, to look through requirements, briefs, findings and notes."))}, nil
	}
	result, err := search.Find(v.ctx, v.f, query)
	if err != nil {
		return page{}, err
	}
	count := phrase.Count(len(result.Hits), "result")
	if result.More {
		count = "The best " + count
	}
	list := nothing("Nothing matches. Try fewer words, or other ones.")
	if len(result.Hits) > 0 {
		list = m.El("ol.card.rows", m.Each(result.Hits, hit))
	}
	kinds := m.Each(append([]string{""}, search.Kinds()...), func(kind string) m.HTML {
		attrs := m.Attrs{"href", "/search?" + url.Values{"q": {query.Text}, "kind": {kind}}.Encode()}
		if kind == query.Kind {
			attrs = append(attrs, "aria-current", "true")
		}
		if kind == "" {
			return m.El("a", attrs, "all")
		}
		return m.El("a", attrs, kind, "s")
	})
	return page{title: query.Text, query: query.Text, body: m.Join(
		m.El("header.head", v.heading(1, m.El("span.id", "Search"), " ", typed(query.Text)),
			m.El("p", facts(count, m.If(result.Partial, "no text has all the words, and these have some")))),
		m.Each(result.Skipped, func(fault string) m.HTML { return notice("Not searched: "+fault, "") }),
		m.El("div.column", m.El("nav.filters", m.Attrs{"aria-label", "Kinds of text"}, kinds), list),
	)}, nil
}

func hit(found search.Hit) m.HTML {
	href := path.Join("/changes", url.PathEscape(found.Change), url.PathEscape(found.Package))
	where := found.Change
	switch {
	case found.State == search.Living:
		href, where = specHref(found.Capability)+"#"+found.ID, found.Capability
	case found.Kind != search.Requirement:
		where = ""
	case found.State == store.Archived:
		href = "/requirements/" + found.ID
	default:
		href += "#" + found.Change + "::" + found.ID
	}
	return m.El("li",
		m.El("p.title", link(href, m.El("b", found.ID), " ", typed(found.Title))),
		m.El("p.snippet", m.Attrs{"dir", "auto"}, m.Each(found.Spans, func(span search.Span) m.HTML {
			if span.Match {
				return m.El("mark", span.Text)
			}
			return m.Text(span.Text)
		})),
		m.El("p.quiet", facts(found.Kind, where, found.State)))
}
