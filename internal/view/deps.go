package view

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/spec/depgraph"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// packageIndex has a change's packages by lower-case id.
type packageIndex map[string]store.Package

func indexByID(packages []store.Package) packageIndex {
	index := make(packageIndex, len(packages))
	for _, pkg := range packages {
		index[strings.ToLower(pkg.ID)] = pkg
	}
	return index
}

// find returns the zero package for a dep that is missing.
func (p packageIndex) find(id string) store.Package { return p[strings.ToLower(id)] }

// Deps is how a change's packages depend on each other.
type Deps struct {
	Waves []Wave `json:"waves"`
	// Blocked has, for each package that waits for a blocked one, the chain that leads there.
	Blocked [][]string `json:"blocked"`
	// Overlaps, Missing and Cycles are faults, which only history from the files can have.
	Overlaps [][2]string `json:"overlaps"`
	Missing  [][2]string `json:"missing"`
	Cycles   []string    `json:"cycles"`
}

// Wave is the packages of one wave.
type Wave struct {
	Wave     int64  `json:"wave"`
	Packages []Node `json:"packages"`
}

// Node is one package of the graph.
type Node struct {
	ID    string   `json:"id"`
	State string   `json:"state"`
	Deps  []string `json:"deps"`
	Title string   `json:"title"`
}

// ReadDeps reads the change's graph.
func ReadDeps(ctx context.Context, w *workspace.Workspace, change store.Change) (Deps, error) {
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return Deps{}, err
	}
	graph := depgraph.New(lists.Map(packages, func(pkg store.Package) depgraph.Package {
		return depgraph.Package{
			ID: pkg.ID, Wave: pkg.Wave, Deps: pkg.Deps, Owns: pkg.Owns,
			Open: pkg.Open(), Blocked: pkg.In(store.StateBlocked),
		}
	}))
	var onCycles []string
	for _, cycle := range graph.Cycles() {
		onCycles = append(onCycles, cycle.Members...)
	}
	pairOf := func(o depgraph.Overlap) [2]string { return [2]string{o.First, o.Second} }
	return Deps{
		Waves:    wavesOf(packages),
		Blocked:  graph.BlockedChains(),
		Overlaps: lists.Map(graph.Overlaps(), pairOf),
		Missing:  missingDeps(packages),
		Cycles:   IDs(lists.Filter(packages, func(p store.Package) bool { return slices.Contains(onCycles, p.ID) })),
	}, nil
}

func wavesOf(packages []store.Package) []Wave {
	waves := []Wave{}
	for _, pkg := range packages {
		if len(waves) == 0 || waves[len(waves)-1].Wave != pkg.Wave {
			waves = append(waves, Wave{Wave: pkg.Wave})
		}
		wave := &waves[len(waves)-1]
		node := Node{ID: pkg.ID, State: pkg.State, Deps: append([]string{}, pkg.Deps...), Title: pkg.Title}
		wave.Packages = append(wave.Packages, node)
	}
	return waves
}

func missingDeps(packages []store.Package) [][2]string {
	index := indexByID(packages)
	missing := [][2]string{}
	for _, pkg := range packages {
		for _, id := range pkg.Deps {
			if index.find(id).ID == "" {
				missing = append(missing, [2]string{pkg.ID, id})
			}
		}
	}
	return missing
}
