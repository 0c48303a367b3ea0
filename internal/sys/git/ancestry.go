package git

import "math/big"

// Ancestry says which of some chosen commits each commit of a graph has in its history, itself included.
type Ancestry struct {
	// bits numbers the chosen commits. all and byFirstParents have a set of those numbers for each commit.
	bits                map[string]int
	all, byFirstParents map[string]*big.Int
}

// Ancestry walks the graph once, however many commits are chosen.
func (g *Graph) Ancestry(chosen []string) *Ancestry {
	a := &Ancestry{bits: map[string]int{}, all: map[string]*big.Int{}, byFirstParents: map[string]*big.Int{}}
	for _, commit := range chosen {
		if _, numbered := a.bits[commit]; !numbered {
			a.bits[commit] = len(a.bits)
		}
	}
	var ready []string
	for commit, parents := range g.Parents {
		if len(parents) == 0 {
			ready = append(ready, commit)
		}
	}
	parentsDone := map[string]int{}
	for i := 0; i < len(ready); i++ {
		a.add(ready[i], g.Parents[ready[i]])
		for _, child := range g.children[ready[i]] {
			parentsDone[child]++
			if parentsDone[child] == len(g.Parents[child]) {
				ready = append(ready, child)
			}
		}
	}
	return a
}

// add gives a commit its sets. Most share those of their parent, so no set is changed once it is made.
func (a *Ancestry) add(commit string, parents []string) {
	all, byFirstParents := new(big.Int), new(big.Int)
	for i, parent := range parents {
		if i == 0 {
			all, byFirstParents = a.all[parent], a.byFirstParents[parent]
		} else {
			all = new(big.Int).Or(all, a.all[parent])
		}
	}
	if bit, chosen := a.bits[commit]; chosen {
		all = new(big.Int).SetBit(all, bit, 1)
		byFirstParents = new(big.Int).SetBit(byFirstParents, bit, 1)
	}
	a.all[commit], a.byFirstParents[commit] = all, byFirstParents
}

// Contains reports whether the history of a commit has a chosen one. A commit that the graph lacks has none.
func (a *Ancestry) Contains(commit, chosen string) bool { return a.has(a.all[commit], chosen) }

// LeadsTo reports whether a commit's line of first parents has a chosen one.
func (a *Ancestry) LeadsTo(commit, chosen string) bool {
	return a.has(a.byFirstParents[commit], chosen)
}

func (a *Ancestry) has(set *big.Int, chosen string) bool {
	bit, numbered := a.bits[chosen]
	return numbered && set != nil && set.Bit(bit) == 1
}
