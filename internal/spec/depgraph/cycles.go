package depgraph

import "slices"

// Cycle is a group of open packages of which each waits, directly or not, for every other.
type Cycle struct {
	Members []string
	// Via is a member that the first member names in its deps.
	Via string
}

// Cycles returns every cycle.
func (g Graph) Cycles() []Cycle {
	search := componentSearch{Graph: g, number: make([]int, len(g.packages)), stacked: make([]bool, len(g.packages))}
	for i, pkg := range g.packages {
		if pkg.Open && search.number[i] == 0 {
			search.visit(i)
		}
	}
	slices.SortFunc(search.components, slices.Compare)
	var cycles []Cycle
	for _, members := range search.components {
		deps := g.deps[members[0]]
		via := slices.IndexFunc(deps, func(dep int) bool { return slices.Contains(members, dep) })
		if via < 0 {
			continue // one package that does not wait for itself
		}
		cycle := Cycle{Via: g.packages[deps[via]].ID}
		for _, member := range members {
			cycle.Members = append(cycle.Members, g.packages[member].ID)
		}
		cycles = append(cycles, cycle)
	}
	return cycles
}

// componentSearch is Tarjan's search for strongly connected components.
type componentSearch struct {
	Graph
	// number counts the packages in the order of their visits, from 1.
	number     []int
	visits     int
	stack      []int
	stacked    []bool
	components [][]int
}

// visit returns the lowest number on the stack that the package leads to.
func (s *componentSearch) visit(pkg int) int {
	s.visits++
	s.number[pkg] = s.visits
	lowest := s.visits
	depth := len(s.stack)
	s.stack = append(s.stack, pkg)
	s.stacked[pkg] = true
	for _, dep := range s.deps[pkg] {
		switch {
		case !s.packages[dep].Open:
		case s.number[dep] == 0:
			lowest = min(lowest, s.visit(dep))
		case s.stacked[dep]:
			lowest = min(lowest, s.number[dep])
		}
	}
	if lowest == s.number[pkg] {
		members := slices.Clone(s.stack[depth:])
		s.stack = s.stack[:depth]
		for _, member := range members {
			s.stacked[member] = false
		}
		slices.Sort(members)
		s.components = append(s.components, members)
	}
	return lowest
}
