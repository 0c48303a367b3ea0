package markdown

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/yuin/goldmark/v2/ast"

	"dotclaude/internal/markup"
)

// HTML renders a text for a page, with its highest heading at the level top. Raw HTML is shown as text and
// comments are left out. An image becomes a link, and a link that is not to the web or to mail becomes text.
func HTML(text string, top int) markup.HTML {
	r := renderer{source: []byte(text)}
	root := parse(r.source)
	highest := 6
	for node := range root.Children() {
		if heading, ok := node.(*ast.Heading); ok {
			highest = min(highest, heading.Level)
		}
	}
	r.top, r.shift = top, top-highest
	return r.children(root)
}

type renderer struct {
	source     []byte
	top, shift int
}

func (r renderer) children(parent ast.Node) markup.HTML {
	return markup.Each(slices.Collect(parent.Children()), r.node)
}

func (r renderer) node(node ast.Node) markup.HTML {
	// Each block takes its direction from its own text, as Arabic beside English needs.
	auto := markup.Attrs{"dir", "auto"}
	switch node := node.(type) {
	case *ast.Heading:
		return markup.El("h"+strconv.Itoa(min(max(node.Level+r.shift, r.top), 6)), auto, r.children(node))
	case *ast.Paragraph:
		if rows := tableRows(node, r.source); rows != nil {
			return table(rows)
		}
		return markup.El("p", auto, r.children(node))
	case *ast.Blockquote:
		return markup.El("blockquote", r.children(node))
	case *ast.List:
		if node.IsOrdered() {
			return markup.El("ol", markup.Attrs{"start", node.Start}, r.children(node))
		}
		return markup.El("ul", r.children(node))
	case *ast.ListItem:
		return markup.El("li", r.children(node))
	case *ast.ThematicBreak:
		return markup.El("hr")
	case *ast.CodeBlock:
		return markup.El("pre", markup.El("code", node.Value.Str(r.source)))
	case *ast.HTMLBlock:
		rest := afterComment(node.Value.Str(r.source))
		return markup.If(rest != "", markup.El("p", auto, rest))
	case *ast.RawHTML:
		return markup.Text(afterComment(node.Value.Str(r.source)))
	case *ast.Text:
		return markup.Join(node.Value.Value(r.source), markup.If(node.HardLineBreak(), markup.El("br")), markup.If(node.SoftLineBreak(), "\n"))
	case *ast.CodeSpan:
		return markup.El("code", node.Value.Value(r.source))
	case *ast.Emphasis:
		return markup.El("em", r.children(node))
	case *ast.Strong:
		return markup.El("strong", r.children(node))
	case *ast.Link:
		return link(node.Destination.Value(r.source), r.children(node))
	case *ast.Image:
		return link(node.Destination.Value(r.source), markup.Join("[image] ", r.children(node)))
	case *ast.AutoLink:
		return link(node.Destination.Value(r.source), markup.Text(node.Label.Value(r.source)))
	}
	return r.children(node)
}

func link(destination string, label markup.HTML) markup.HTML {
	if target, err := url.Parse(destination); err == nil && slices.Contains([]string{"http", "https", "mailto"}, target.Scheme) {
		return markup.El("a", markup.Attrs{"href", target.String(), "rel", "noreferrer"}, label)
	}
	return markup.Join(label, markup.If(destination != "" && markup.Text(destination) != label, " (", destination, ")"))
}

func table(rows [][]string) markup.HTML {
	row := func(tag string, cells []string) markup.HTML {
		return markup.El("tr", markup.Each(cells, func(cell string) markup.HTML {
			r := renderer{source: []byte(cell)}
			if only, ok := parse(r.source).FirstChild().(*ast.Paragraph); ok {
				return markup.El(tag, r.children(only))
			}
			return markup.El(tag, cell)
		}))
	}
	return markup.El("div.scroll", markup.El("table", markup.El("thead", row("th", rows[0])),
		markup.El("tbody", markup.Each(rows[1:], func(cells []string) markup.HTML { return row("td", cells) }))))
}
