package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func svgText(class string, x, y int, text string) g.Node {
	return g.El("text", g.If(class != "", h.Class(class)), positionAttrs(x, y), g.Text(text))
}

func svgPath(class, data string) g.Node { return g.El("path", h.Class(class), g.Attr("d", data)) }

// tooltip describes the SVG element that it is in.
func tooltip(text string) g.Node { return h.TitleEl(g.Text(text)) }

func positionAttrs(x, y int) g.Node { return g.Group{intAttr("x", x), intAttr("y", y)} }

func sizeAttrs(width, height int) g.Node {
	return g.Group{intAttr("width", width), intAttr("height", height)}
}
