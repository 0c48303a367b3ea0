package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/view"
	"dotclaude/internal/view/diagram"
	"dotclaude/store"
)

// The measures of a node, in pixels.
const (
	// nodeHeight has room for the id, the state and two lines of title. extraLineHeight is added for each other line.
	nodeHeight      = 74
	extraLineHeight = 18
	nodePadding     = 11
	nodeIconSize    = 14
	cornerRadius    = 8
)

// These compare the bold fonts of a node's id and label with the one that textWidth measures.
const idScale, labelScale = 1.25, 1.1

// graph draws the packages of one change on one grid.
type graph struct {
	renderer
	change store.Change
	// labels has each package's state, or why it was sent back, by its id.
	labels map[string]string
	grid   diagram.Grid
	// namesDeps says that each node has a line with its deps.
	namesDeps bool
	// labelDrop is how far the label stands below the id. It is 0 if each id leaves room for any label beside it.
	labelDrop int
}

// graphSection draws the packages twice, for a wide screen and for a narrow one. The style sheet shows one.
func (r renderer) graphSection(data changeData) g.Node {
	roomy := diagram.Grid{Columns: 5, Width: 186, Height: nodeHeight, Gutter: 30, Gap: 36, Label: 20}
	narrow := diagram.Grid{Columns: 2, Width: 146, Height: nodeHeight, Gutter: 20, Gap: 30, Label: 20}
	pictures := h.Div(h.Class("card scroll tall"),
		r.newGraph(data, roomy).picture("roomy", data.deps),
		r.newGraph(data, narrow).picture("narrow", data.deps),
	)
	id := partAnchor(slug(data.Change), "graph")
	remark := ""
	if hasDeps(data.Packages) {
		remark = "Each arrow points to the package that waits"
	}
	return r.section(id, "Packages", remark, pictures)
}

func hasDeps(packages []store.Package) bool {
	return slices.ContainsFunc(packages, func(pkg store.Package) bool { return len(pkg.Deps) > 0 })
}

func (r renderer) newGraph(data changeData, grid diagram.Grid) graph {
	gr := graph{renderer: r, change: data.Change, labels: map[string]string{}, grid: grid}
	for _, pkg := range data.Packages {
		gr.labels[pkg.ID] = view.Label(pkg, data.Events.Of(pkg.ID))
	}
	// In more than a few rows the eye cannot follow each arrow.
	gr.namesDeps = hasDeps(data.Packages) && len(data.Packages) > 3*grid.Columns
	if gr.namesDeps {
		gr.grid.Height += extraLineHeight
	}
	// The widest label decides, so that a move does not change the layout.
	room := gr.roomBeside(string(store.StateApproved))
	if slices.ContainsFunc(data.Packages, func(pkg store.Package) bool { return idScale*textWidth(pkg.ID) > room }) {
		gr.labelDrop = extraLineHeight
		gr.grid.Height += extraLineHeight
	}
	return gr
}

func (gr graph) picture(class string, deps view.Deps) g.Node {
	layout := diagram.Lay(deps, gr.grid)
	// A small graph stands in the middle of the grid's whole width.
	width := gr.grid.Columns*(gr.grid.Width+gr.grid.Gutter) + gr.grid.Gutter
	left := (layout.Width - width) / 2
	return h.SVG(h.Class("graph "+class),
		sizeAttrs(width, layout.Height),
		g.Attr("viewBox", fmt.Sprintf("%d 0 %d %d", left, width, layout.Height)),
		h.Role("group"),
		h.Aria("label", "Dependency graph"),
		g.Map(layout.Bands, func(band diagram.Band) g.Node { return gr.wave(band, left, width) }),
		gr.arrowsAndNodes(layout),
	)
}

func (gr graph) wave(band diagram.Band, left, width int) g.Node {
	gutter := gr.grid.Gutter
	background := g.El("rect",
		positionAttrs(left+gutter/4, band.Top),
		sizeAttrs(width-gutter/2, band.Bottom-band.Top),
		intAttr("rx", cornerRadius),
	)
	return g.El("g", h.Class("wave"), background, svgText("", left+gutter, band.Top+19, fmt.Sprint("Wave ", band.Wave)))
}

// arrowsAndNodes draws all arrows as one path. Each node is followed by a copy of its own arrows, which the style
// sheet shows while the reader points at the node.
func (gr graph) arrowsAndNodes(layout diagram.Layout) g.Node {
	var allArrows strings.Builder
	ownArrows := make([]string, len(layout.Boxes))
	for _, edge := range layout.Edges {
		arrow := arrowPath(edge.Points)
		allArrows.WriteString(arrow)
		ownArrows[edge.From] += arrow
		ownArrows[edge.To] += arrow
	}
	parts := g.Group{svgPath("edge", allArrows.String())}
	for i, box := range layout.Boxes {
		parts = append(parts, gr.node(box))
		if ownArrows[i] != "" {
			parts = append(parts, svgPath("edge lit", ownArrows[i]))
		}
	}
	return parts
}

// arrowPath returns the SVG path data of a line through the points, with a head at its end.
func arrowPath(points []diagram.Point) string {
	const head = "v7m-3.5 -4l3.5 4l3.5 -4"
	var data strings.Builder
	fmt.Fprintf(&data, "M%d %d", points[0].X, points[0].Y)
	for i, to := range points[1:] {
		from := points[i]
		if i == len(points)-2 {
			// The last curve ends early, so that the head points straight down.
			to.Y -= 8
		}
		if from.X == to.X {
			fmt.Fprintf(&data, "V%d", to.Y)
			continue
		}
		middle := (from.Y + to.Y) / 2
		fmt.Fprintf(&data, "C%d %d %d %d %d %d", from.X, middle, to.X, middle, to.X, to.Y)
	}
	return data.String() + head
}

func (gr graph) node(box diagram.Box) g.Node {
	label := cmp.Or(gr.labels[box.ID], box.State)
	description := fmt.Sprintf("%s: %s, %s", box.ID, box.Title, box.State)
	if label != box.State {
		description += ", " + label
	}
	if len(box.Deps) > 0 {
		description += ". Waits for " + strings.Join(box.Deps, ", ")
	}

	content := g.Group{
		h.Class("node " + tone(label)),
		g.Attr("transform", fmt.Sprintf("translate(%d %d)", box.X, box.Y)),
		tooltip(description),
		g.El("rect", sizeAttrs(gr.grid.Width, gr.grid.Height), intAttr("rx", cornerRadius)),
		gr.nodeHeader(box.ID, label),
		gr.nodeTitle(box.Title),
		gr.nodeDeps(box.Deps),
	}
	if box.State == view.Missing {
		return g.El("g", content)
	}
	return h.A(content, h.Href(gr.href(gr.change, box.ID)), h.Aria("label", description))
}

// innerWidth is the room for text in a node.
func (gr graph) innerWidth() float64 { return float64(gr.grid.Width - 2*nodePadding) }

// roomBeside is the width that a label and its icon leave of a line.
func (gr graph) roomBeside(word string) float64 {
	const gaps = 8
	return gr.innerWidth() - nodeIconSize - gaps - labelScale*textWidth(word)
}

// nodeHeader is the top of a node: the id, and the label with its icon on its right or else below it.
func (gr graph) nodeHeader(id, label string) g.Node {
	word := label
	if label == view.VerifyFailed || label == view.MergeFailed {
		word = "failed"
	}
	iconLeft := gr.grid.Width - nodePadding - nodeIconSize
	state := svgText("state", iconLeft-4, 21, word)
	room := gr.roomBeside(word)
	if gr.labelDrop > 0 {
		iconLeft = nodePadding
		state = svgText("state below", iconLeft+nodeIconSize+4, 21+gr.labelDrop, word)
		room = gr.innerWidth()
	}
	return g.Group{
		g.El("use", symbolHref(label), positionAttrs(iconLeft, 10+gr.labelDrop), sizeAttrs(nodeIconSize, nodeIconSize)),
		state,
		svgText("id", nodePadding, 22, truncate(id, room/idScale)),
	}
}

func (gr graph) nodeTitle(title string) g.Node {
	const firstBaseline, lineHeight = 44, 17
	var lines g.Group
	for i, line := range wrap(title, gr.innerWidth(), 2) {
		lines = append(lines, svgText("", nodePadding, firstBaseline+gr.labelDrop+lineHeight*i, line))
	}
	return lines
}

func (gr graph) nodeDeps(deps []string) g.Node {
	// This compares the line's font with the one that textWidth measures.
	const scale = 0.92
	if !gr.namesDeps || len(deps) == 0 {
		return nil
	}
	line := truncate("after "+strings.Join(deps, ", "), gr.innerWidth()/scale)
	return svgText("after", nodePadding, gr.grid.Height-12, line)
}
