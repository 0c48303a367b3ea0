package diagram

import (
	"cmp"
	"math"
	"slices"

	"dotclaude/internal/flow"
)

// Grid is the measures of a layout, in pixels. A layer with more packages than Columns wraps, so a
// large graph grows downward and its text never shrinks.
type Grid struct {
	Columns, Width, Height int
	// Gutter lies between two columns, Gap between two rows, and Label above a wave's first row.
	Gutter, Gap, Label int
}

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
	flow.Node
	X, Y int
}

// Band is the strip that holds one wave.
type Band struct {
	Wave        int64
	Top, Bottom int
}

// cell is a place on the grid. It counts half columns, so that a package can stand centred below two.
type cell struct{ row, half int }

// Lay places the packages and routes the edges between them.
func Lay(deps flow.Deps, grid Grid) Layout {
	g := newGraph(deps)
	g.breakCycles()
	rows, cells, banded := g.arrange(grid.Columns)
	pitch := grid.Width + grid.Gutter
	layout := Layout{Height: 2 * grid.Gap / 3}
	tops, boxOf := make([]int, len(rows)), make([]int, len(g.nodes))
	for r, row := range rows {
		if wave := g.waves[row[0]]; banded && (r == 0 || wave != g.waves[rows[r-1][0]]) {
			layout.Bands = append(layout.Bands, Band{Wave: wave, Top: layout.Height - grid.Gap/4})
			layout.Height += grid.Label
		}
		tops[r] = layout.Height
		layout.Height += grid.Height + grid.Gap
		if banded {
			layout.Bands[len(layout.Bands)-1].Bottom = layout.Height - grid.Gap/2
		}
		for _, node := range row {
			box := Box{Node: g.nodes[node], X: grid.Gutter + cells[node].half*pitch/2, Y: tops[r]}
			boxOf[node], layout.Boxes = len(layout.Boxes), append(layout.Boxes, box)
			layout.Width = max(layout.Width, box.X+pitch)
		}
	}
	layout.Height -= grid.Gap / 6
	routes := router{grid: grid, rows: rows, cells: cells, tops: tops, lanes: map[int][]stretch{}}
	for _, edge := range g.edges() {
		layout.Edges = append(layout.Edges, Edge{From: boxOf[edge.from], To: boxOf[edge.to], Points: routes.route(edge)})
	}
	return layout
}

// breakCycles drops each dep that closes a cycle. Only history that skipped the gate has any.
func (g *graph) breakCycles() {
	const entered, left = 1, 2
	marks := make([]int, len(g.nodes))
	var visit func(node int)
	visit = func(node int) {
		if marks[node] != 0 {
			return
		}
		marks[node] = entered
		g.deps[node] = slices.DeleteFunc(g.deps[node], func(dep int) bool { return marks[dep] == entered })
		for _, dep := range g.deps[node] {
			visit(dep)
		}
		marks[node] = left
	}
	for node := range g.nodes {
		visit(node)
	}
}

// layers groups the nodes so that each comes after its deps. They follow the waves, unless there is
// only one or a package waits for a later one.
func (g *graph) layers() (layers [][]int, banded bool) {
	banded = slices.ContainsFunc(g.waves, func(wave int64) bool { return wave != g.waves[0] })
	for node, deps := range g.deps {
		banded = banded && !slices.ContainsFunc(deps, func(dep int) bool { return g.waves[dep] > g.waves[node] })
	}
	band := func(node int) int64 {
		if banded {
			return g.waves[node]
		}
		return 0
	}
	depths := make([]int, len(g.nodes))
	var depth func(node int) int
	depth = func(node int) int {
		if depths[node] == 0 {
			depths[node] = 1
			for _, dep := range g.deps[node] {
				if band(dep) == band(node) {
					depths[node] = max(depths[node], depth(dep)+1)
				}
			}
		}
		return depths[node]
	}
	compare := func(a, b int) int { return cmp.Or(cmp.Compare(band(a), band(b)), cmp.Compare(depth(a), depth(b))) }
	order := make([]int, len(g.nodes))
	for node := range order {
		order[node] = node
	}
	slices.SortStableFunc(order, compare)
	for i, node := range order {
		if i == 0 || compare(order[i-1], node) != 0 {
			layers = append(layers, nil)
		}
		layers[len(layers)-1] = append(layers[len(layers)-1], node)
	}
	return layers, banded
}

// arrange gives each node a cell, as near as it can be to the middle of its deps.
func (g *graph) arrange(columns int) (rows [][]int, cells []cell, banded bool) {
	layers, banded := g.layers()
	widest := 1
	for _, layer := range layers {
		widest = max(widest, min(len(layer), columns))
	}
	last := 2 * (widest - 1)
	// A box between two columns stands in a gutter, which edges need once they pass a row.
	step := 1
	if g.passesRows(layers, columns) {
		step = 2
	}
	cells = make([]cell, len(g.nodes))
	wish := func(node int) float64 {
		if len(g.deps[node]) == 0 {
			return float64(last) / 2
		}
		sum := 0
		for _, dep := range g.deps[node] {
			sum += cells[dep].half
		}
		return float64(sum) / float64(len(g.deps[node]))
	}
	for _, layer := range layers {
		for row := range slices.Chunk(layer, columns) {
			slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(wish(a), wish(b)) })
			next := 0
			for i, node := range row {
				// Those that wish for the same place spread out around it.
				rivals := 0
				for _, other := range row[i+1:] {
					if wish(other) == wish(node) {
						rivals++
					}
				}
				half := step * int(math.Ceil((wish(node)-float64(rivals))/float64(step)-0.5))
				half = min(max(half, next), last-2*(len(row)-1-i))
				cells[node], next = cell{len(rows), half}, half+2
			}
			rows = append(rows, row)
		}
	}
	return rows, cells, banded
}

func (g *graph) passesRows(layers [][]int, columns int) bool {
	rowOf, count := make([]int, len(g.nodes)), 0
	for _, layer := range layers {
		for row := range slices.Chunk(layer, columns) {
			for _, node := range row {
				rowOf[node] = count
			}
			count++
		}
	}
	return slices.ContainsFunc(g.edges(), func(e link) bool { return rowOf[e.to] > rowOf[e.from]+1 })
}
