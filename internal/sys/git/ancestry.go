package git

import (
	"math/big"
	"math/bits"
	"slices"
)

// Ancestry says which of some chosen commits each commit of a graph has in its history, itself included.
type Ancestry struct {
	// bits numbers the chosen commits, and chosen has them by that number.
	bits   map[string]int
	chosen []string
	of     map[string]ancestors
}

// ancestors has the numbers of the chosen commits in one commit's history, and in its line of first parents.
type ancestors struct{ all, byFirstParents *big.Int }

// Ancestry walks the graph once, however many commits are chosen.
func (g *Graph) Ancestry(chosen []string) *Ancestry {
	a := &Ancestry{bits: map[string]int{}, of: make(map[string]ancestors, len(g.listed))}
	for _, commit := range chosen {
		if _, numbered := a.bits[commit]; !numbered {
			a.bits[commit] = len(a.bits)
			a.chosen = append(a.chosen, commit)
		}
	}
	// The oldest commits are on top. Where clocks were wrong, a parent is not done yet, and goes above its child.
	lacksSets := func(commit string) bool { return a.of[commit].all == nil }
	for stack := slices.Clone(g.listed); len(stack) > 0; {
		commit := stack[len(stack)-1]
		parents := g.Parents[commit]
		if at := slices.IndexFunc(parents, lacksSets); at >= 0 {
			a.add(commit, nil) // for now, so that the walk ends even where grafts make a cycle
			stack = append(stack, parents[at])
			continue
		}
		a.add(commit, parents)
		stack = stack[:len(stack)-1]
	}
	return a
}

// add gives a commit its sets. Most share those of their parent, so no set is changed once it is made.
func (a *Ancestry) add(commit string, parents []string) {
	var sets ancestors
	if len(parents) == 0 {
		sets = ancestors{all: new(big.Int), byFirstParents: new(big.Int)}
	}
	for i, parent := range parents {
		if i == 0 {
			sets = a.of[parent]
		} else {
			sets.all = new(big.Int).Or(sets.all, a.of[parent].all)
		}
	}
	if bit, chosen := a.bits[commit]; chosen {
		sets.all = new(big.Int).SetBit(sets.all, bit, 1)
		sets.byFirstParents = new(big.Int).SetBit(sets.byFirstParents, bit, 1)
	}
	a.of[commit] = sets
}

// Contains reports whether the history of a commit has a chosen one. A commit that the graph lacks has none.
func (a *Ancestry) Contains(commit, chosen string) bool { return a.has(a.of[commit].all, chosen) }

// LeadsTo reports whether a commit's line of first parents has a chosen one.
func (a *Ancestry) LeadsTo(commit, chosen string) bool {
	return a.has(a.of[commit].byFirstParents, chosen)
}

// Between returns the chosen commits that the history of end has, and that of start lacks.
func (a *Ancestry) Between(start, end string) []string {
	set := a.of[end].all
	if set == nil {
		return nil
	}
	if before := a.of[start].all; before != nil {
		set = new(big.Int).AndNot(set, before)
	}
	var commits []string
	for i, word := range set.Bits() {
		for ; word != 0; word &= word - 1 {
			commits = append(commits, a.chosen[i*bits.UintSize+bits.TrailingZeros(uint(word))])
		}
	}
	return commits
}

func (a *Ancestry) has(set *big.Int, chosen string) bool {
	bit, numbered := a.bits[chosen]
	return numbered && set != nil && set.Bit(bit) == 1
}
