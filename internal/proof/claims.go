package proof

import (
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Forerunners returns the dropped packages that a package stands in for. What they were held to counts for it too, or
// a drop would hide that the terms were weakened. packages are all of its change's.
func Forerunners(pkg store.Package, packages []store.Package) []store.Package {
	satisfies := func(id string) bool { return slices.Contains(pkg.Satisfies, id) }
	return lists.Filter(packages, func(other store.Package) bool {
		isRelated := len(pkg.Satisfies) == 0 || slices.ContainsFunc(other.Satisfies, satisfies)
		return other.In(store.StateCanceled) && isRelated
	})
}

// Weakened returns the doubts about what has changed since the package or a forerunner was first claimed.
func (f Facts) Weakened(now Standing) []store.Doubt {
	doubts := weakened(ClaimOf(store.Lineage(f.Events, f.Package.ID)), now)
	for _, pkg := range Forerunners(f.Package, f.Packages) {
		lineage := store.Lineage(f.Events, pkg.ID)
		then := ClaimOf(lineage)
		if !slices.ContainsFunc(lineage, store.Event.Failed) {
			then.Verify = "" // another package may well have another command
		}
		for _, doubt := range weakened(then, now) {
			if !slices.ContainsFunc(doubts, func(d store.Doubt) bool { return d.String() == doubt.String() }) {
				doubts = append(doubts, doubt)
			}
		}
	}
	return doubts
}

// FirstStart returns the commit at which the package or a forerunner was first claimed, since its last reopen.
func (f Facts) FirstStart() string {
	start := ""
	forerunners := lists.Map(Forerunners(f.Package, f.Packages), func(pkg store.Package) string { return pkg.ID })
	for _, event := range f.Events {
		isOwn := event.Package == f.Package.ID
		if isOwn && event.Is(store.MoveReopen) {
			start = ""
		}
		if start == "" && (isOwn || slices.Contains(forerunners, event.Package)) {
			start = event.Start
		}
	}
	return start
}
