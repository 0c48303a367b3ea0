// Package diagram draws a change's dependency graph: it lays it out for a page, or writes it as Mermaid or DOT.
package diagram

import (
	"cmp"
	"slices"
	"strings"

	"dotclaude/internal/view"
)

// graph is the packages, then the missing deps. A node is known by its index in the three slices.
type graph struct {
	nodes []view.Node
	waves []int64
	deps  [][]int
}

func newGraph(deps view.Deps) graph {
	var g graph
	index := map[string]int{}
	add := func(node view.Node, wave int64) {
		index[strings.ToLower(node.ID)] = len(g.nodes)
		g.nodes = append(g.nodes, node)
		g.waves = append(g.waves, wave)
		g.deps = append(g.deps, nil)
	}
	for _, wave := range deps.Waves {
		for _, node := range wave.Packages {
			add(node, wave.Wave)
		}
	}
	for i, node := range g.nodes {
		for _, id := range node.Deps {
			key := strings.ToLower(id)
			if _, ok := index[key]; !ok {
				add(view.Node{ID: id, State: view.Missing}, g.waves[i])
			}
			g.deps[i] = append(g.deps[i], index[key])
		}
	}
	return g
}

// breakCycles drops each dep that closes a cycle. Only history that skipped the gate has any.
func (g *graph) breakCycles() {
	visited := make([]bool, len(g.nodes))
	onPath := make([]bool, len(g.nodes))
	var visit func(node int)
	visit = func(node int) {
		if visited[node] {
			return
		}
		visited[node] = true
		onPath[node] = true
		g.deps[node] = slices.DeleteFunc(g.deps[node], func(dep int) bool { return onPath[dep] })
		for _, dep := range g.deps[node] {
			visit(dep)
		}
		onPath[node] = false
	}
	for node := range g.nodes {
		visit(node)
	}
}

// followsWaves reports whether there are several waves, and no package waits for one in a later wave.
func (g *graph) followsWaves() bool {
	for node, deps := range g.deps {
		for _, dep := range deps {
			if g.waves[dep] > g.waves[node] {
				return false
			}
		}
	}
	return slices.ContainsFunc(g.waves, func(wave int64) bool { return wave != g.waves[0] })
}

// layers groups the nodes so that each comes after its deps. With byWave, each wave has layers of its own.
func (g *graph) layers(byWave bool) [][]int {
	bands := make([]int64, len(g.nodes))
	if byWave {
		bands = g.waves
	}
	depths := g.depths(bands)
	compare := func(a, b int) int {
		return cmp.Or(cmp.Compare(bands[a], bands[b]), cmp.Compare(depths[a], depths[b]))
	}
	order := make([]int, len(g.nodes))
	for node := range order {
		order[node] = node
	}
	slices.SortStableFunc(order, compare)

	var layers [][]int
	for i, node := range order {
		if i == 0 || compare(order[i-1], node) != 0 {
			layers = append(layers, nil)
		}
		last := len(layers) - 1
		layers[last] = append(layers[last], node)
	}
	return layers
}

// depths returns, for each node, the length of the longest chain of deps in its own band that ends with it.
func (g *graph) depths(bands []int64) []int {
	depths := make([]int, len(g.nodes))
	var visit func(node int)
	visit = func(node int) {
		if depths[node] > 0 {
			return
		}
		depths[node] = 1
		for _, dep := range g.deps[node] {
			if bands[dep] == bands[node] {
				visit(dep)
				depths[node] = max(depths[node], depths[dep]+1)
			}
		}
	}
	for node := range g.nodes {
		visit(node)
	}
	return depths
}
