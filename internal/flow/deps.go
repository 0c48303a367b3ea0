package flow

import (
	"context"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
	"dotclaude/store/db"
)

// graph holds a change's packages by lower-case id.
type graph map[string]store.Package

func newGraph(packages []store.Package) graph {
	g := make(graph, len(packages))
	for _, pkg := range packages {
		g[strings.ToLower(pkg.ID)] = pkg
	}
	return g
}

// find returns the zero package for a dep that is missing.
func (g graph) find(id string) store.Package { return g[strings.ToLower(id)] }

// Deps is how a change's packages depend on each other.
type Deps struct {
	Waves []Wave `json:"waves"`
	// Blocked holds, for each package that waits for a blocked one, the chain that leads there.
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

// Deps reads the change's graph.
func (f *Flow) Deps(ctx context.Context, change store.Change) (Deps, error) {
	packages, err := f.Store.Packages(ctx, change)
	if err != nil {
		return Deps{}, err
	}
	g := newGraph(packages)
	deps := Deps{Waves: []Wave{}, Blocked: g.blockedChains(packages), Overlaps: [][2]string{}, Missing: [][2]string{}, Cycles: []string{}}
	for _, pkg := range packages {
		if len(deps.Waves) == 0 || deps.Waves[len(deps.Waves)-1].Wave != pkg.Wave {
			deps.Waves = append(deps.Waves, Wave{Wave: pkg.Wave})
		}
		wave := &deps.Waves[len(deps.Waves)-1]
		wave.Packages = append(wave.Packages, Node{ID: pkg.ID, State: pkg.State, Deps: append([]string{}, pkg.Deps...), Title: pkg.Title})
		for _, id := range pkg.Deps {
			if g.find(id).ID == "" {
				deps.Missing = append(deps.Missing, [2]string{pkg.ID, id})
			}
		}
	}
	return deps, f.Store.View(ctx, func(q *db.Queries) error {
		overlaps, err := q.OwnsOverlaps(ctx, change.Key)
		if err != nil {
			return err
		}
		for _, row := range overlaps {
			deps.Overlaps = append(deps.Overlaps, [2]string{row.One, row.Two})
		}
		cycles, err := q.DependencyCycles(ctx, change.Key)
		onCycle := map[string]bool{}
		for _, row := range cycles {
			if !onCycle[row.Package] {
				maps.Copy(onCycle, g.cycleOf(row.Package))
			}
		}
		deps.Cycles = IDs(lists.Filter(packages, func(p store.Package) bool { return onCycle[p.ID] }))
		return err
	})
}

// cycleOf returns the ids of the packages that one waits for and that wait for it.
func (g graph) cycleOf(id string) map[string]bool {
	dependents := map[string][]string{}
	g.reach(id, func(id string) []string {
		for _, dep := range g.find(id).Deps {
			dependents[g.find(dep).ID] = append(dependents[g.find(dep).ID], id)
		}
		return g.find(id).Deps
	})
	return g.reach(id, func(id string) []string { return dependents[id] })
}

// reach returns the ids of all packages to which next leads from one.
func (g graph) reach(id string, next func(id string) []string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(next(id)); len(queue) > 0; queue = queue[1:] {
		if pkg := g.find(queue[0]); pkg.ID != "" && !reached[pkg.ID] {
			reached[pkg.ID], queue = true, append(queue, next(pkg.ID)...)
		}
	}
	return reached
}

func (g graph) blockedChains(packages []store.Package) [][]string {
	dependents := map[string][]string{}
	var queue []string
	for _, pkg := range lists.Filter(packages, store.Package.Open) {
		if pkg.State == store.Blocked {
			queue = append(queue, pkg.ID)
			continue
		}
		for _, id := range pkg.Deps {
			dependents[g.find(id).ID] = append(dependents[g.find(id).ID], pkg.ID)
		}
	}
	toward := map[string]string{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, id := range dependents[queue[0]] {
			if toward[id] == "" {
				toward[id], queue = queue[0], append(queue, id)
			}
		}
	}
	chains := [][]string{}
	for _, pkg := range packages {
		var chain []string
		for id := pkg.ID; id != ""; id = toward[id] {
			chain = append(chain, id)
		}
		if len(chain) > 1 {
			chains = append(chains, chain)
		}
	}
	return chains
}
