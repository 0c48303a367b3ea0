package validate

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// livingIndex is the living specs, ready for one look-up by each change.
type livingIndex struct {
	specfile.Living
	// byNumber has the places in Requirements, ordered by number and then by place.
	byNumber []int
	// capabilities has each name by its lower case.
	capabilities map[string]string
}

func indexLiving(living specfile.Living) livingIndex {
	index := livingIndex{Living: living, capabilities: map[string]string{}}
	for i := range living.Requirements {
		index.byNumber = append(index.byNumber, i)
	}
	slices.SortFunc(index.byNumber, func(a, b int) int {
		return cmp.Or(cmp.Compare(living.Requirements[a].Number, living.Requirements[b].Number), a-b)
	})
	for _, name := range living.Capabilities {
		index.capabilities[strings.ToLower(name)] = name
	}
	return index
}

// places returns where Requirements has the number, in order.
func (l livingIndex) places(number int64) []int {
	numberAt := func(i int) int64 { return l.Requirements[l.byNumber[i]].Number }
	start := sort.Search(len(l.byNumber), func(i int) bool { return numberAt(i) >= number })
	end := sort.Search(len(l.byNumber), func(i int) bool { return numberAt(i) > number })
	return l.byNumber[start:end]
}

// last returns the last requirement with the number.
func (l livingIndex) last(number int64) (r store.Requirement, found bool) {
	places := l.places(number)
	if len(places) == 0 {
		return r, false
	}
	return l.Requirements[places[len(places)-1]], true
}

// bearingOn leaves out the numbers and capabilities that none of the requirements has.
func (l livingIndex) bearingOn(requirements []store.Requirement) specfile.Living {
	living := l.Living
	living.Capabilities = nil
	var places []int
	for _, r := range requirements {
		places = append(places, l.places(r.Number)...)
		if name, found := l.capabilities[strings.ToLower(r.Capability)]; found {
			living.Capabilities = append(living.Capabilities, name)
		}
	}
	slices.Sort(places)
	living.Requirements = lists.Map(slices.Compact(places), func(i int) store.Requirement { return l.Requirements[i] })
	return living
}
