package board

import (
	"net/url"
	"path"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/store"
)

// slug is a change's name in a URL: that of its folder, so an archived one keeps its date.
func slug(change store.Change) string { return path.Base(change.Folder) }

// anchor is the id of a change or, if pkg is not empty, of its package. No name contains a colon.
func anchor(change store.Change, pkg string) string { return slug(change) + ":" + pkg }

// partAnchor is the id of a section or a requirement. Its second colon keeps it apart from a package's id.
func partAnchor(changeSlug, part string) string { return changeSlug + "::" + part }

// href leads to a change or, if pkg is not empty, to its package. It is empty where the export lacks the target.
func (r renderer) href(change store.Change, pkg string) string {
	switch {
	case !r.isExport():
		return changeHref(slug(change), pkg)
	case r.exported[change.ID]:
		return "#" + anchor(change, pkg)
	}
	return ""
}

func changeHref(changeSlug, pkg string) string {
	return path.Join("/changes", url.PathEscape(changeSlug), url.PathEscape(pkg))
}

func specHref(capability string) string { return "/specs/" + url.PathEscape(capability) }

func requirementHref(id string) string { return "/requirements/" + id }

// runHref leads to the runs of a change. An export has no such page.
func (r renderer) runHref(change store.Change) string {
	if r.isExport() {
		return ""
	}
	return "/runs/" + url.PathEscape(slug(change))
}

func logHref(file string) string { return "/logs/" + url.PathEscape(path.Base(file)) }

// link is plain content if href is empty.
func link(href string, content ...g.Node) g.Node {
	if href == "" {
		return h.Span(content...)
	}
	return h.A(h.Href(href), g.Group(content))
}

func breadcrumbs(links ...g.Node) g.Node {
	crumbs := g.Map(links, func(one g.Node) g.Node { return h.Span(one) })
	return h.Nav(h.Class("crumbs"), h.Aria("label", "Path"), crumbs)
}

// pagination shows each of the two links only if there is a page on that side.
func pagination(current, count int, previous, next g.Node) g.Node {
	if count < 2 {
		return nil
	}
	return h.Nav(h.Class("pages"), h.Aria("label", "Pages"),
		h.Span(g.If(current > 1, previous)),
		h.Span(g.Textf("Page %d of %d", current, count)),
		h.Span(g.If(current < count, next)),
	)
}
