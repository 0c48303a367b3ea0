package diagram

import "dotclaude/internal/view"

// Grid is the measures of a layout, in pixels. A layer with more packages than Columns wraps, so a
// large graph grows downward and its text never shrinks.
type Grid struct {
	Columns, Width, Height int
	// Gutter lies between two columns, Gap between two rows, and Label above a wave's first row.
	Gutter, Gap, Label int
}

// pitch is the distance from one column to the next.
func (g Grid) pitch() int { return g.Width + g.Gutter }

// left is the X of a box in the cell.
func (g Grid) left(c cell) int { return g.Gutter + c.half*g.pitch()/2 }

// Layout is a graph with a place for everything. Work flows from top to bottom.
type Layout struct {
	Width, Height int
	// Boxes are in reading order.
	Boxes []Box
	Edges []Edge
	Bands []Band
}

// Box is a package, with its top left corner.
type Box struct {
	view.Node
	X, Y int
}

// Band is the strip behind one wave.
type Band struct {
	Wave        int64
	Top, Bottom int
}

// Lay places the packages and routes the edges between them.
func Lay(deps view.Deps, grid Grid) Layout {
	g := newGraph(deps)
	g.breakCycles()
	byWave := g.followsWaves()
	placed := g.place(g.layers(byWave), grid.Columns)

	layout := Layout{Height: 2 * grid.Gap / 3}
	tops := make([]int, len(placed.rows))
	boxOf := make([]int, len(g.nodes))
	for r, row := range placed.rows {
		wave := g.waves[row[0]]
		if byWave && (r == 0 || wave != g.waves[placed.rows[r-1][0]]) {
			layout.Bands = append(layout.Bands, Band{Wave: wave, Top: layout.Height - grid.Gap/4})
			layout.Height += grid.Label
		}
		tops[r] = layout.Height
		layout.Height += grid.Height + grid.Gap
		if byWave {
			layout.Bands[len(layout.Bands)-1].Bottom = layout.Height - grid.Gap/2
		}
		for _, node := range row {
			box := Box{Node: g.nodes[node], X: grid.left(placed.cells[node]), Y: tops[r]}
			boxOf[node] = len(layout.Boxes)
			layout.Boxes = append(layout.Boxes, box)
			layout.Width = max(layout.Width, box.X+grid.pitch())
		}
	}
	layout.Height -= grid.Gap / 6

	routes := router{grid: grid, placement: placed, tops: tops, lanes: map[laneID][]stretch{}}
	for _, edge := range g.edges() {
		points := routes.route(edge)
		layout.Edges = append(layout.Edges, Edge{From: boxOf[edge.from], To: boxOf[edge.to], Points: points})
	}
	return layout
}
