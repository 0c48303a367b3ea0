package diagram

import (
	"cmp"
	"slices"
)

// Edge leads from a box to one that waits for it. It falls straight between two points with the
// same X, and curves between two others.
type Edge struct {
	From, To int
	Points   []Point
}

// Point is a place in a layout.
type Point struct{ X, Y int }

// link is an edge between two nodes. Links of one bundle share an end, and so may share a lane.
type link struct{ from, to, bundle int }

func (g *graph) edges() []link {
	dependents := make([]int, len(g.nodes))
	for _, deps := range g.deps {
		for _, dep := range deps {
			dependents[dep]++
		}
	}
	var links []link
	for node, deps := range g.deps {
		for _, dep := range deps {
			bundle := dep
			if len(deps) > dependents[dep] {
				bundle = -1 - node
			}
			links = append(links, link{dep, node, bundle})
		}
	}
	return links
}

// lanesPerGutter is how many edges can pass a row side by side. More than that overlap.
const lanesPerGutter = 4

// stretch is a lane's use by a bundle, from one row to another.
type stretch struct{ bundle, first, last int }

// router leads edges through the gaps and gutters, so that none crosses a box.
type router struct {
	grid  Grid
	rows  [][]int
	cells []cell
	tops  []int
	lanes map[int][]stretch
}

func (r *router) route(edge link) []Point {
	from, to := r.cells[edge.from], r.cells[edge.to]
	pitch := r.grid.Width + r.grid.Gutter
	middle := func(c cell) int { return r.grid.Gutter + c.half*pitch/2 + r.grid.Width/2 }
	start, end := Point{middle(from), r.tops[from.row] + r.grid.Height}, Point{middle(to), r.tops[to.row]}
	if to.row == from.row+1 {
		return []Point{start, end}
	}
	x := start.X
	if !r.clear(from, to.row) {
		// Take a gutter beside the end that the bundle shares, on the side of the other end.
		shared, other := from, to
		if edge.bundle < 0 {
			shared, other = to, from
		}
		gutter := shared.half / 2
		if other.half >= shared.half {
			gutter++
		}
		lane := r.lane(gutter, stretch{edge.bundle, from.row, to.row})
		x = gutter*pitch + r.grid.Gutter*[]int{2, 3, 1, 4}[lane]/(lanesPerGutter+1)
	}
	return []Point{start, {x, r.tops[from.row+1]}, {x, r.tops[to.row-1] + r.grid.Height}, end}
}

// clear reports whether no box stands below the cell and above the row.
func (r *router) clear(from cell, row int) bool {
	return !slices.ContainsFunc(r.rows[from.row+1:row], func(nodes []int) bool {
		return slices.ContainsFunc(nodes, func(node int) bool { return r.cells[node].half == from.half })
	})
}

// lane picks the gutter's lane with the fewest other bundles beside the stretch, and of those the bundle's own.
func (r *router) lane(gutter int, wanted stretch) int {
	costs := make([]int, lanesPerGutter)
	for lane := range costs {
		for _, used := range r.lanes[gutter*lanesPerGutter+lane] {
			if used.bundle == wanted.bundle {
				costs[lane]--
			} else if used.first < wanted.last-1 && wanted.first < used.last-1 {
				costs[lane] += 2
			}
		}
	}
	lane := slices.Index(costs, slices.MinFunc(costs, cmp.Compare))
	used := r.lanes[gutter*lanesPerGutter+lane]
	if i := slices.IndexFunc(used, func(s stretch) bool { return s.bundle == wanted.bundle }); i >= 0 {
		used[i].first, used[i].last = min(used[i].first, wanted.first), max(used[i].last, wanted.last)
	} else {
		r.lanes[gutter*lanesPerGutter+lane] = append(used, wanted)
	}
	return lane
}
