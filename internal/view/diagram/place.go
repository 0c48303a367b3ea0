package diagram

import (
	"cmp"
	"math"
	"slices"
)

// cell is a place on the grid. It counts half columns, so that a package can stand centred below two.
type cell struct{ row, half int }

// placement has the nodes of each row from left to right, and the cell of each node.
type placement struct {
	rows  [][]int
	cells []cell
}

// place gives each node a cell, as near as it can be to the middle of its deps.
func (g *graph) place(layers [][]int, columns int) placement {
	p := placement{cells: make([]cell, len(g.nodes))}
	widest := 1
	for _, layer := range layers {
		for row := range slices.Chunk(layer, columns) {
			p.rows = append(p.rows, row)
			widest = max(widest, len(row))
		}
	}
	lastHalf := 2 * (widest - 1)
	// A box between two columns stands in a gutter, which edges need once they pass a row.
	stride := 1
	if g.edgePassesRow(p.rows) {
		stride = 2
	}
	ideal := func(node int) float64 { return idealHalf(g.deps[node], p.cells, lastHalf) }

	for r, row := range p.rows {
		slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(ideal(a), ideal(b)) })
		firstFree := 0
		for i, node := range row {
			following := row[i+1:]
			// Nodes with the same ideal place spread out around it.
			target := ideal(node)
			for _, other := range following {
				if ideal(other) == ideal(node) {
					target--
				}
			}
			half := nearestMultiple(target, stride)
			half = min(max(half, firstFree), lastHalf-2*len(following))
			p.cells[node] = cell{row: r, half: half}
			firstFree = half + 2
		}
	}
	return p
}

// idealHalf is the middle of a node's deps or, if it has none, of the grid.
func idealHalf(deps []int, cells []cell, lastHalf int) float64 {
	if len(deps) == 0 {
		return float64(lastHalf) / 2
	}
	sum := 0
	for _, dep := range deps {
		sum += cells[dep].half
	}
	return float64(sum) / float64(len(deps))
}

// nearestMultiple rounds a tie down.
func nearestMultiple(value float64, of int) int { return of * int(math.Ceil(value/float64(of)-0.5)) }

// edgePassesRow reports whether some edge has a row between its ends.
func (g *graph) edgePassesRow(rows [][]int) bool {
	rowOf := make([]int, len(g.nodes))
	for r, row := range rows {
		for _, node := range row {
			rowOf[node] = r
		}
	}
	return slices.ContainsFunc(g.edges(), func(e link) bool { return rowOf[e.to] > rowOf[e.from]+1 })
}
