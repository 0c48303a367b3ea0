package board

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/text/phrase"
)

// The components in this file are shared by the pages. A component returns nil if it has nothing to show.

func (r renderer) heading(level int, content ...g.Node) g.Node {
	// The class keeps the look of the level, whatever the depth.
	return g.El("h"+strconv.Itoa(level+r.depth), h.Class("h"+strconv.Itoa(level)), g.Group(content))
}

func pageHeader(content ...g.Node) g.Node { return h.Header(h.Class("head"), g.Group(content)) }

// section is a titled part of a page. The remark stands beside the title.
func (r renderer) section(id, title, remark string, content ...g.Node) g.Node {
	return h.Section(h.ID(id), r.sectionHeader(title, g.Text(remark)), g.Group(content))
}

func (r renderer) sectionHeader(title string, remark g.Node) g.Node {
	return h.Header(r.heading(2, g.Text(title)), h.Span(h.Class("remark"), remark))
}

// split puts two columns side by side.
func split(main, side g.Node) g.Node { return h.Div(h.Class("split"), h.Div(main), h.Div(side)) }

// column is one column of a width that is good for reading.
func column(content ...g.Node) g.Node { return h.Div(h.Class("column"), g.Group(content)) }

// spread puts its content on one line, from edge to edge.
func spread(content ...g.Node) g.Node { return h.Div(h.Class("line"), g.Group(content)) }

func card(content ...g.Node) g.Node { return h.Div(h.Class("card padded"), g.Group(content)) }

// emptyCard stands in for a list that has no rows.
func emptyCard(content ...g.Node) g.Node { return h.P(h.Class("card nothing"), g.Group(content)) }

func rowList(rows ...g.Node) g.Node { return h.Ul(h.Class("card rows"), g.Group(rows)) }

// rowTitle is the first line of a row, and leads to what the row is about.
func rowTitle(href string, content ...g.Node) g.Node {
	return h.P(h.Class("title"), link(href, content...))
}

// notice is a warning, with the command that mends it if there is one.
func notice(text, fix string) g.Node {
	message := g.Group{g.Text(text)}
	if fix != "" {
		message = append(message, space(), command(fix))
	}
	return h.P(h.Class("notice doing"), icon(unproven), h.Span(message))
}

// facts writes the parts that are not nil. The style sheet puts dots between them.
func facts(parts ...g.Node) g.Node {
	var spans g.Group
	for _, part := range parts {
		if part != nil {
			spans = append(spans, h.Span(part), space())
		}
	}
	return h.Span(h.Class("facts"), spans)
}

func optionalText(text string) g.Node { return g.If(text != "", g.Text(text)) }

func countText(n int, noun string) g.Node { return g.Text(phrase.Count(n, noun)) }

func space() g.Node { return g.Text(" ") }

func bold(text string) g.Node { return h.B(g.Text(text)) }

func code(text string) g.Node { return h.Code(g.Text(text)) }

func tag(text string) g.Node { return h.Span(h.Class("tag"), g.Text(text)) }

func quietLine(content ...g.Node) g.Node { return h.P(h.Class("quiet"), g.Group(content)) }

func quietSpan(content ...g.Node) g.Node { return h.Span(h.Class("quiet"), g.Group(content)) }

func bigFigure(content ...g.Node) g.Node { return h.P(h.Class("figure"), g.Group(content)) }

// userText is a line that a person or an agent wrote, which may run right to left.
func userText(text string) g.Node { return g.El("bdi", g.Text(text)) }

// rowName is an id and a title, as a row shows them.
func rowName(id, title string) g.Node { return g.Group{bold(id), space(), userText(title)} }

// headingName is an id and a title, as a heading shows them.
func headingName(id, title string) g.Node { return g.Group{idLabel(id), space(), userText(title)} }

func idLabel(id string) g.Node { return h.Span(h.Class("id"), g.Text(id)) }

func commit(sha string) g.Node {
	if sha == "" {
		return nil
	}
	return h.Code(h.Title(sha), g.Text(git.Label(sha)))
}

// labeled puts a label before a value.
func labeled(label string, value g.Node) g.Node { return g.Group{g.Text(label), value} }

// prose renders Markdown whose headings start at the level top.
func (r renderer) prose(text string, top int) g.Node {
	return h.Div(h.Class("prose"), markdown.HTML(text, top+r.depth))
}

// decorative hides a picture from screen readers, since the text beside it says the same.
func decorative() g.Node { return h.Aria("hidden", "true") }

func intAttr(name string, value int) g.Node { return g.Attr(name, strconv.Itoa(value)) }
