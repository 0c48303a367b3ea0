package markdown

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// lowestHeading is the level of <h6>.
const lowestHeading = 6

// HTML renders a text for a page, with its highest heading at the level top. Raw HTML is shown as text and
// comments are left out. An image becomes a link, and a link that is not to the web or to mail becomes text.
func HTML(text string, top int) g.Group { return render(text, top, g.Text) }

// InlineHTML renders one line, such as the text of a heading, without a block around it.
func InlineHTML(line string) g.Node { return renderer{write: g.Text}.inline(line) }

// Plain returns the words of one line without its markup.
func Plain(line string) string {
	var plain strings.Builder
	collect := func(piece string) g.Node {
		plain.WriteString(piece)
		return nil
	}
	renderer{write: collect}.inline(line)
	return plain.String()
}

func render(text string, top int, write func(string) g.Node) g.Group {
	source := []byte(text)
	root := parseForPage(source)
	highest := lowestHeading
	for node := range root.Children() {
		if heading, ok := node.(*ast.Heading); ok {
			highest = min(highest, heading.Level)
		}
	}
	return renderer{source: source, top: top, shift: top - highest, write: write}.children(root)
}

type renderer struct {
	source []byte
	// top is the highest level that a heading gets, and shift is added to the level of each.
	top, shift int
	// write gets each piece of the text's own words, in order.
	write func(string) g.Node
}

func (r renderer) children(parent ast.Node) g.Group {
	var nodes g.Group
	for child := range parent.Children() {
		nodes = append(nodes, r.node(child))
	}
	return nodes
}

func (r renderer) node(node ast.Node) g.Node {
	switch node := node.(type) {
	case *ast.Heading:
		return r.heading(node)
	case *ast.Paragraph:
		return r.paragraph(node)
	case *ast.Blockquote:
		return h.BlockQuote(r.children(node))
	case *ast.List:
		return r.list(node)
	case *ast.ListItem:
		return h.Li(r.children(node))
	case *ast.ThematicBreak:
		return h.Hr()
	case *ast.CodeBlock:
		return h.Pre(h.Code(r.write(node.Value.Str(r.source))))
	case *ast.HTMLBlock:
		rest := afterComment(node.Value.Str(r.source))
		return g.If(rest != "", h.P(ownDirection(), r.write(rest)))
	case *ast.RawHTML:
		return r.write(afterComment(node.Value.Str(r.source)))
	case *ast.Text:
		return r.text(node)
	case *ast.CodeSpan:
		return h.Code(r.write(node.Value.Value(r.source)))
	case *ast.Emphasis:
		return h.Em(r.children(node))
	case *ast.Strong:
		return h.Strong(r.children(node))
	case *strikethrough:
		return h.S(r.children(node))
	case *taskBox:
		return h.Input(h.Type("checkbox"), h.Disabled(), g.If(node.ticked, h.Checked()), h.Aria("label", "Done"))
	case *ast.Link:
		return link(node.Destination.Value(r.source), r.children(node))
	case *ast.Image:
		return link(node.Destination.Value(r.source), g.Group{g.Text("[image] "), r.children(node)})
	case *ast.AutoLink:
		return link(node.Destination.Value(r.source), g.Group{r.write(node.Label.Value(r.source))})
	}
	return r.children(node)
}

// ownDirection has a block take its direction from its own text, as Arabic beside English needs.
func ownDirection() g.Node { return h.Dir("auto") }

func (r renderer) heading(node *ast.Heading) g.Node {
	level := min(max(node.Level+r.shift, r.top), lowestHeading)
	return g.El("h"+strconv.Itoa(level), ownDirection(), r.children(node))
}

func (r renderer) paragraph(node *ast.Paragraph) g.Node {
	rows := tableRows(node, r.source)
	if rows != nil {
		return r.table(rows)
	}
	return h.P(ownDirection(), r.children(node))
}

func (r renderer) list(node *ast.List) g.Node {
	if node.IsOrdered() {
		return h.Ol(g.Attr("start", strconv.Itoa(node.Start)), r.children(node))
	}
	return h.Ul(r.children(node))
}

func (r renderer) text(node *ast.Text) g.Node {
	return g.Group{
		r.write(node.Value.Value(r.source)),
		g.If(node.HardLineBreak(), h.Br()),
		g.If(node.SoftLineBreak(), g.Text("\n")),
	}
}

func link(destination string, label g.Group) g.Node {
	target, err := url.Parse(destination)
	if err == nil && slices.Contains([]string{"http", "https", "mailto"}, target.Scheme) {
		return h.A(h.Href(target.String()), h.Rel("noreferrer"), label)
	}
	address := g.Group{g.Text(destination)}
	if destination == "" || address.String() == label.String() {
		return label
	}
	return g.Group{label, g.Text(" ("), address, g.Text(")")}
}

func (r renderer) table(rows [][]string) g.Node {
	head := h.THead(r.tableRow(h.Th, rows[0]))
	body := h.TBody(g.Map(rows[1:], func(cells []string) g.Node { return r.tableRow(h.Td, cells) }))
	return h.Div(h.Class("scroll"), h.Table(head, body))
}

func (r renderer) tableRow(element func(...g.Node) g.Node, cells []string) g.Node {
	return h.Tr(g.Map(cells, func(cell string) g.Node { return element(r.inline(cell)) }))
}

// inline styles one line. One that would start another kind of block, such as "-", stays plain.
func (r renderer) inline(line string) g.Node {
	r.source = []byte(line)
	if paragraph, ok := parseForPage(r.source).FirstChild().(*ast.Paragraph); ok {
		return r.children(paragraph)
	}
	return r.write(line)
}
