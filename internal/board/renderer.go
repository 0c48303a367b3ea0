package board

import (
	"strings"
	"time"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/text/printable"
)

// renderer turns loaded data into HTML.
type renderer struct {
	project string
	// identity tells the project from another of the same name.
	identity string
	now      time.Time
	// sources is told when the words for a time go out of date.
	sources *sources
	// exported is set for the single file. It has the ids of the changes in it, which are all that links can lead to.
	exported map[string]bool
	// depth is added to the level of each heading.
	depth int
}

func (r renderer) isExport() bool { return r.exported != nil }

// page is what goes into a document.
type page struct {
	title string
	// tab is the path of the entry in the navigation that the page belongs to.
	tab string
	// query fills the search field.
	query string
	body  g.Node
}

// liveDocument returns the HTML that the server sends.
func (r renderer) liveDocument(p page) string {
	resources := g.Group{
		h.Link(h.Rel("icon"), h.Href("/icon.svg")),
		h.Link(h.Rel("stylesheet"), h.Href("/board.css")),
		h.Script(h.Type("module"), h.Src("/board.js")),
	}
	controls := g.Group{tabs(p.tab), searchForm(p.query), r.connectionStatus()}
	return r.document(p, resources, controls)
}

// document returns a whole HTML file. resources go into its head, and controls into the bar at its top.
func (r renderer) document(p page, resources, controls g.Node) string {
	root := h.HTML(h.Lang("en"), r.head(p.title, resources), r.body(p.body, controls))
	html := g.Group{h.Doctype(nil), g.Text("\n"), root, g.Text("\n")}.String()
	return strings.Map(controlPicture, html)
}

// controlPicture replaces a control character, which a browser would hide, with its picture, such as ␛.
// A direction override has none, and neither have the controls above ASCII: they become U+FFFD.
func controlPicture(char rune) rune {
	switch {
	case char == '\n', char == '\t', char == '\r':
		return char
	case char < ' ':
		return '␀' + char
	case unicode.IsControl(char), printable.Reorders(char):
		return unicode.ReplacementChar
	}
	return char
}

func (r renderer) head(title string, resources g.Node) g.Node {
	if r.project != "" {
		title += " · " + r.project
	}
	return h.Head(
		h.Meta(h.Charset("utf-8")),
		h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
		resources,
		h.TitleEl(g.Text(title)),
	)
}

func (r renderer) body(content, controls g.Node) g.Node {
	brand := h.Span(h.Class("brand"), bold("dotclaude"), h.Span(g.Text(r.project)))
	return h.Body(
		h.A(h.Class("skip"), h.Href("#main"), g.Text("Skip to the content")),
		g.Raw(symbols),
		h.Header(h.Class("bar"), h.Div(brand, controls)),
		h.Main(h.ID("main"), content),
	)
}

func tabs(current string) g.Node {
	tab := func(href, name string) g.Node {
		return h.A(h.Href(href), g.If(href == current, h.Aria("current", "page")), g.Text(name))
	}
	return h.Nav(h.Aria("label", "Board"),
		tab("/", "Overview"), tab("/changes", "Changes"), tab("/runs", "Runs"), tab("/specs", "Specs"))
}

func searchForm(query string) g.Node {
	field := h.Input(
		h.ID("q"), h.Type("search"), h.Name("q"), h.Value(query), h.Dir("auto"),
		h.Placeholder("Search"), h.Aria("label", "Search"), h.Aria("keyshortcuts", "/"),
	)
	return h.Form(h.Action("/search"), h.Role("search"), field)
}

// connectionStatus has the places where the script writes: Live or Offline, why a page is offline, and for a screen
// reader that a command was copied.
func (r renderer) connectionStatus() g.Node {
	return g.Group{
		h.Span(h.Class("link"), h.ID("link"), h.Data("project", r.identity)),
		h.P(h.Class("offline failed"), h.ID("offline"), h.Role("alert")),
		h.Span(h.Class("unseen"), h.ID("copied"), h.Role("status")),
	}
}
