package board

import (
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
	// nodeHeight has room for the id, the state and two lines of title. depsLineHeight is added for a line of deps.
	nodeHeight     = 74
	depsLineHeight = 18
	nodePadding    = 11
	nodeIconSize   = 14
	cornerRadius   = 8
)

// graph draws the packages of one change on one grid.
type graph struct {
	renderer
	change store.Change
	// reworkReasons says, by id, why each package that waits for rework was sent back.
	reworkReasons map[string]string
	grid          diagram.Grid
	// namesDeps says that each node has a line with its deps.
	namesDeps bool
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
	return r.section(id, "Packages", "Each arrow points to the package that waits", pictures)
}

func (r renderer) newGraph(data changeData, grid diagram.Grid) graph {
	// In more than a few rows the eye cannot follow each arrow.
	hasDeps := slices.ContainsFunc(data.Packages, func(pkg store.Package) bool { return len(pkg.Deps) > 0 })
	namesDeps := hasDeps && len(data.Packages) > 3*grid.Columns
	if namesDeps {
		grid.Height += depsLineHeight
	}
	return graph{renderer: r, change: data.Change, reworkReasons: reworkReasons(data), grid: grid, namesDeps: namesDeps}
}

func reworkReasons(data changeData) map[string]string {
	reasons := map[string]string{}
	for _, pkg := range data.Packages {
		if !pkg.In(store.StateDoing) {
			continue
		}
		attempts := view.Attempts(data.Events.Of(pkg.ID))
		if len(attempts) > 0 {
			last := attempts[len(attempts)-1]
			reasons[pkg.ID] = view.ReworkReason(last[len(last)-1])
		}
	}
	return reasons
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
	label := box.State
	description := fmt.Sprintf("%s: %s, %s", box.ID, box.Title, box.State)
	reason := gr.reworkReasons[box.ID]
	if reason != "" && reason != view.Revised {
		label = reason
		description += ", " + reason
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
	if box.State == diagram.Missing {
		return g.El("g", content)
	}
	return h.A(content, h.Href(gr.href(gr.change, box.ID)), h.Aria("label", description))
}

// innerWidth is the room for text in a node.
func (gr graph) innerWidth() float64 { return float64(gr.grid.Width - 2*nodePadding) }

// nodeHeader is the first line of a node: the id on the left, and the label and its icon on the right.
func (gr graph) nodeHeader(id, label string) g.Node {
	// These compare the fonts of the id and the label with the one that textWidth measures.
	const idScale, labelScale = 1.1, 0.9
	word := label
	if label == view.VerifyFailed || label == view.MergeFailed {
		word = "failed"
	}
	iconLeft := gr.grid.Width - nodePadding - nodeIconSize
	idWidth := (gr.innerWidth() - 22 - labelScale*textWidth(word)) / idScale
	return g.Group{
		g.El("use", symbolHref(label), positionAttrs(iconLeft, 10), sizeAttrs(nodeIconSize, nodeIconSize)),
		svgText("state", iconLeft-4, 21, word),
		svgText("id", nodePadding, 22, truncate(id, idWidth)),
	}
}

func (gr graph) nodeTitle(title string) g.Node {
	const firstBaseline, lineHeight = 44, 17
	var lines g.Group
	for i, line := range wrap(title, gr.innerWidth(), 2) {
		lines = append(lines, svgText("", nodePadding, firstBaseline+lineHeight*i, line))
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
