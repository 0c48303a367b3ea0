// Package depgraph walks the dependencies between the packages of one change: it finds cycles, packages that could
// write the same path at once, and the chains that lead to a blocked package.
package depgraph

import "strings"

// Package is what the walks need to know of one package.
type Package struct {
	ID         string
	Wave       int64
	Deps, Owns []string
	// Open is false for one that is done or canceled.
	Open, Blocked bool
}

// Graph is the packages of one change. Every result follows the order in which they were given.
type Graph struct {
	packages []Package
	// deps has, for each package, the indexes of those that it waits for. Missing ones are left out.
	deps [][]int
}

// New returns the graph of the packages. Ids match whatever their case.
func New(packages []Package) Graph {
	index := make(map[string]int, len(packages))
	for i, pkg := range packages {
		index[strings.ToLower(pkg.ID)] = i
	}
	deps := make([][]int, len(packages))
	for i, pkg := range packages {
		for _, id := range pkg.Deps {
			if dep, ok := index[strings.ToLower(id)]; ok {
				deps[i] = append(deps[i], dep)
			}
		}
	}
	return Graph{packages: packages, deps: deps}
}

// BlockedChains returns, for each open package that waits for a blocked one, the shortest chain of ids that leads
// there.
func (g Graph) BlockedChains() [][]string {
	dependents := make([][]int, len(g.packages))
	var queue []int
	for i, pkg := range g.packages {
		switch {
		case pkg.Blocked:
			queue = append(queue, i)
		case pkg.Open:
			for _, dep := range g.deps[i] {
				dependents[dep] = append(dependents[dep], i)
			}
		}
	}
	toward := map[int]int{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, dependent := range dependents[queue[0]] {
			if _, seen := toward[dependent]; !seen {
				toward[dependent] = queue[0]
				queue = append(queue, dependent)
			}
		}
	}
	chains := [][]string{}
	for i, pkg := range g.packages {
		chain := []string{pkg.ID}
		for next, ok := toward[i]; ok; next, ok = toward[next] {
			chain = append(chain, g.packages[next].ID)
		}
		if len(chain) > 1 {
			chains = append(chains, chain)
		}
	}
	return chains
}
