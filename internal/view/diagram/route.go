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
type link struct {
	from, to int
	// bundle is from if the shared end is the start. If it is the end, bundle is -1-to, and so negative.
	bundle int
}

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
			links = append(links, link{from: dep, to: node, bundle: bundle})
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
	grid Grid
	placement
	// tops is the Y of each row.
	tops []int
	// lanes is the use of each lane so far.
	lanes map[laneID][]stretch
}

type laneID struct{ gutter, lane int }

func (r *router) route(edge link) []Point {
	from := r.cells[edge.from]
	to := r.cells[edge.to]
	start := Point{X: r.grid.left(from) + r.grid.Width/2, Y: r.bottom(from.row)}
	end := Point{X: r.grid.left(to) + r.grid.Width/2, Y: r.tops[to.row]}
	if to.row == from.row+1 {
		return []Point{start, end}
	}
	x := start.X
	if r.boxBelow(from, to.row) {
		x = r.detour(edge)
	}
	return []Point{start, {X: x, Y: r.tops[from.row+1]}, {X: x, Y: r.bottom(to.row - 1)}, end}
}

func (r *router) bottom(row int) int { return r.tops[row] + r.grid.Height }

// boxBelow reports whether a box stands below the cell and above the row.
func (r *router) boxBelow(from cell, row int) bool {
	for _, nodes := range r.rows[from.row+1 : row] {
		for _, node := range nodes {
			if r.cells[node].half == from.half {
				return true
			}
		}
	}
	return false
}

// detour takes a lane for the edge and returns its X. The lane is in the gutter beside the end that the bundle
// shares, on the side of the other end.
func (r *router) detour(edge link) int {
	from := r.cells[edge.from]
	to := r.cells[edge.to]
	shared, other := from, to
	if edge.bundle < 0 {
		shared, other = to, from
	}
	gutter := shared.half / 2
	if other.half >= shared.half {
		gutter++
	}
	wanted := stretch{bundle: edge.bundle, first: from.row, last: to.row}
	lane := r.bestLane(gutter, wanted)
	r.reserve(laneID{gutter: gutter, lane: lane}, wanted)
	return gutter*r.grid.pitch() + r.grid.Gutter*lane/(lanesPerGutter+1)
}

// bestLane picks the gutter's lane with the fewest other bundles beside the stretch, and of those the bundle's own.
// Lanes count from 1, left to right.
func (r *router) bestLane(gutter int, wanted stretch) int {
	cost := func(lane int) int { return laneCost(r.lanes[laneID{gutter: gutter, lane: lane}], wanted) }
	middleFirst := []int{2, 3, 1, 4}
	return slices.MinFunc(middleFirst, func(a, b int) int { return cmp.Compare(cost(a), cost(b)) })
}

func laneCost(used []stretch, wanted stretch) int {
	cost := 0
	for _, other := range used {
		if other.bundle == wanted.bundle {
			cost--
		} else if other.first < wanted.last-1 && wanted.first < other.last-1 {
			cost += 2
		}
	}
	return cost
}

// reserve adds the stretch to the lane, or lengthens the one that its bundle has there.
func (r *router) reserve(id laneID, wanted stretch) {
	used := r.lanes[id]
	i := slices.IndexFunc(used, func(s stretch) bool { return s.bundle == wanted.bundle })
	if i < 0 {
		r.lanes[id] = append(used, wanted)
		return
	}
	used[i].first = min(used[i].first, wanted.first)
	used[i].last = max(used[i].last, wanted.last)
}
