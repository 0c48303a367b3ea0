package depgraph

import (
	"cmp"
	"maps"
	"math/big"
	"path"
	"slices"
)

// maxOverlaps bounds the report: 5,000 packages that all own one path make 12 million pairs.
const maxOverlaps = 200

// Overlap is two open packages of one wave that own the same path, while neither waits for the other.
type Overlap struct{ First, Second, Path string }

// Overlaps returns the overlaps, up to 200. An owned path that isShared makes none.
func (g Graph) Overlaps(isShared func(path string) bool) []Overlap {
	type place struct {
		wave int64
		path string
	}
	owners := map[place][]int{}
	for i, pkg := range g.packages {
		for _, owned := range pkg.Owns {
			if pkg.Open && !isShared(owned) {
				at := place{pkg.Wave, Clean(owned)}
				owners[at] = append(owners[at], i)
			}
		}
	}
	waits := reachability{Graph: g, known: make([]*big.Int, len(g.packages))}
	common := map[[2]int]string{}
	for i, pkg := range g.packages {
		if !pkg.Open {
			continue
		}
		for _, covering := range Covering(slices.DeleteFunc(slices.Clone(pkg.Owns), isShared)) {
			for _, other := range owners[place{pkg.Wave, covering}] {
				if len(common) == maxOverlaps || other == i || waits.reaches(i, other) || waits.reaches(other, i) {
					continue
				}
				pair := [2]int{min(i, other), max(i, other)}
				common[pair] = min(cmp.Or(common[pair], covering), covering)
			}
		}
	}
	var overlaps []Overlap
	for _, pair := range slices.SortedFunc(maps.Keys(common), comparePairs) {
		overlaps = append(overlaps, Overlap{g.packages[pair[0]].ID, g.packages[pair[1]].ID, common[pair]})
	}
	return overlaps
}

func comparePairs(a, b [2]int) int { return slices.Compare(a[:], b[:]) }

// Covering returns each of the paths, cleaned, with every folder above it.
func Covering(paths []string) []string {
	var covering []string
	for _, owned := range paths {
		for at := Clean(owned); at != "." && at != "/"; at = path.Dir(at) {
			covering = append(covering, at)
		}
	}
	return covering
}

// reachability remembers, as a set of bits for each package, all that it waits for.
type reachability struct {
	Graph
	known []*big.Int
}

func (r reachability) reaches(from, to int) bool {
	if r.known[from] == nil {
		r.known[from] = r.walk(from)
	}
	return r.known[from].Bit(to) == 1
}

func (r reachability) walk(from int) *big.Int {
	reached := new(big.Int)
	for queue := slices.Clone(r.deps[from]); len(queue) > 0; queue = queue[1:] {
		pkg := queue[0]
		if reached.Bit(pkg) == 1 {
			continue
		}
		reached.SetBit(reached, pkg, 1)
		if r.known[pkg] != nil {
			reached.Or(reached, r.known[pkg])
		} else {
			queue = append(queue, r.deps[pkg]...)
		}
	}
	return reached
}
