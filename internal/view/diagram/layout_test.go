package diagram

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"dotclaude/internal/view"
)

// shaped makes 200 packages, each with the wave and the deps that the functions give for its number.
func shaped(wave func(n int) int, deps func(n int) []int) (all view.Deps, edges int) {
	for n := range 200 {
		node := view.Node{ID: fmt.Sprint("P", n), State: "planned"}
		for _, dep := range deps(n) {
			if dep >= 0 {
				node.Deps = append(node.Deps, fmt.Sprint("p", dep))
				edges++
			}
		}
		all.Waves = append(all.Waves, view.Wave{Wave: int64(wave(n)), Packages: []view.Node{node}})
	}
	return all, edges
}

func TestTwoHundredPackagesStayReadable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	one := func(int) int { return 1 }
	tens := func(n int) int { return n / 10 }
	for name, c := range map[string]struct {
		wave func(int) int
		deps func(int) []int
	}{
		"independent":    {one, func(int) []int { return nil }},
		"chain":          {one, func(n int) []int { return []int{n - 1} }},
		"fan":            {one, func(n int) []int { return []int{min(n-1, 0)} }},
		"tree":           {one, func(n int) []int { return []int{(n+1)/2 - 1} }},
		"waves":          {tens, func(n int) []int { return []int{n - 10, n - 13} }},
		"random":         {tens, func(n int) []int { return []int{n - 1 - random.IntN(15), n - 16 - random.IntN(40)} }},
		"backward waves": {func(n int) int { return -n }, func(n int) []int { return []int{n - 7} }},
	} {
		for _, columns := range []int{2, 5} {
			t.Run(fmt.Sprint(name, "/", columns), func(t *testing.T) {
				grid := Grid{Columns: columns, Width: 180, Height: 70, Gutter: 30, Gap: 40, Label: 20}
				deps, edges := shaped(c.wave, c.deps)
				layout := Lay(deps, grid)
				if len(layout.Boxes) != 200 || len(layout.Edges) != edges || layout.Width > columns*210+30 {
					t.Fatalf("%d boxes and %d of %d edges, %d wide",
						len(layout.Boxes), len(layout.Edges), edges, layout.Width)
				}
				checkNothingOverlaps(t, layout, grid)
			})
		}
	}
}

func checkNothingOverlaps(t *testing.T, layout Layout, grid Grid) {
	t.Helper()
	hits := func(box Box, a, b Point) bool {
		return min(a.X, b.X) < box.X+grid.Width && max(a.X, b.X) > box.X && a.Y < box.Y+grid.Height && b.Y > box.Y
	}
	for i, box := range layout.Boxes {
		if box.X < 0 || box.Y < 0 || box.X+grid.Width > layout.Width || box.Y+grid.Height > layout.Height {
			t.Fatalf("%s is outside the picture", box.ID)
		}
		for _, other := range layout.Boxes[:i] {
			if hits(box, Point{other.X, other.Y}, Point{other.X + grid.Width, other.Y + grid.Height}) {
				t.Fatalf("%s covers %s", box.ID, other.ID)
			}
		}
		for _, edge := range layout.Edges {
			for j, point := range edge.Points[1:] {
				before := edge.Points[j]
				if point.Y <= before.Y || hits(box, before, point) {
					from, to := layout.Boxes[edge.From], layout.Boxes[edge.To]
					t.Fatalf("the edge from %s to %s rises, or crosses %s", from.ID, to.ID, box.ID)
				}
			}
		}
	}
}

func TestCyclesAndMissingDepsAreDrawn(t *testing.T) {
	grid := Grid{Columns: 5, Width: 180, Height: 70, Gutter: 30, Gap: 40}
	layout := Lay(view.Deps{Waves: []view.Wave{{Wave: 1, Packages: []view.Node{
		{ID: "A", Deps: []string{"B", "A"}}, {ID: "B", Deps: []string{"A", "gone"}},
	}}}}, grid)
	first := layout.Boxes[0]
	if len(layout.Boxes) != 3 || len(layout.Edges) != 2 || first.ID != "gone" || first.State != view.Missing {
		t.Fatalf("%+v", layout)
	}
	checkNothingOverlaps(t, layout, grid)
}
