package team

import (
	"fmt"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file says which claims of other clones are in a package's way. The moves ask it of a fresh fetch, and the reads
// of the last one.

// Obstacle is another clone's claim that is in a package's way.
type Obstacle struct {
	store.Refusal
	Claim Seen
}

// Obstacles returns what keeps this clone from working on a package that has that history.
func (n News) Obstacles(pkg store.Package, events []store.Event) []Obstacle {
	if obstacle, found := n.rival(pkg, newHistory(events, pkg.ID).reopens); found {
		return []Obstacle{obstacle}
	}
	if claim, found := n.On(pkg); found && claim.State != Free && isHeld(pkg) {
		return nil // it has its paths
	}
	return n.busyPaths(pkg, heldPaths(pkg, n.shared))
}

// Unfinished returns another clone's claim that keeps a change open whose packages are all finished here: on a package
// that was reopened or added there.
func (n News) Unfinished(change store.Change, packages []store.Package) (Seen, bool) {
	return lists.Find(n.Others(), func(c Seen) bool {
		known := slices.ContainsFunc(packages, func(pkg store.Package) bool { return c.isOn(change.Origin, pkg.ID) })
		return c.Origin == change.Origin && c.State == Doing && c.Package != Closing && !c.Lapsed &&
			(c.Reopens > 0 || !known)
	})
}

// rival returns another clone's claim on the package itself. reopens counts those of the package in this clone.
func (n News) rival(pkg store.Package, reopens int) (Obstacle, bool) {
	claim, found := n.On(pkg)
	switch {
	case !found, claim.State == Free, claim.Lapsed, claim.Mine && claim.State == Doing:
		return Obstacle{}, false
	case claim.State == Doing:
		takeOver := cmdline.Spec("implement", pkg.Ref(), `--note "<why you take it over>"`)
		message := fmt.Sprintf("%s is %s", pkg.Ref(), claim.Standing())
		return Obstacle{store.CodeAlreadyStarted.Refusal(message, takeOver), claim}, true
	case claim.Reopens < reopens, claim.Mine && isHeld(pkg):
		// It was reopened since, or our own merge was cut off.
		return Obstacle{}, false
	}
	message := fmt.Sprintf("%s is %s, and this clone lacks that merge", pkg.Ref(), claim.Standing())
	fix := fmt.Sprintf("pull it and run `%s`; if that work is given up, run: %s", cmdline.Sync, claim.release())
	return Obstacle{store.CodeAlreadyStarted.Refusal(message, fix), claim}, true
}

// busyPaths returns the claims of other clones, on other packages, that hold any of the paths.
func (n News) busyPaths(pkg store.Package, paths []string) []Obstacle {
	var obstacles []Obstacle
	for _, claim := range n.Claims {
		if claim.Mine || claim.Lapsed || claim.isOn(pkg.Change.Origin, pkg.ID) {
			continue
		}
		if path, found := claim.overlap(paths); found {
			message := fmt.Sprintf("%s is held by %s, which is %s",
				shortLine(path, maxTextLength), claim.Ref(), claim.Standing())
			fix := fmt.Sprintf("wait for its merge; if that work is given up, run: %s", claim.release())
			obstacles = append(obstacles, Obstacle{store.CodeOwnsBusy.Refusal(message, fix), claim})
		}
	}
	return obstacles
}

// overlap returns one of the claim's paths that is at, above or below one of the others.
func (c Claim) overlap(paths []string) (string, bool) {
	return lists.Find(c.Paths, func(held string) bool {
		liesInHeld := store.Brief{Owns: []string{held}}.Claims
		return store.Brief{Owns: paths}.Claims(held) || slices.ContainsFunc(paths, liesInHeld)
	})
}

// Standing says who has the claim, and since when.
func (c Claim) Standing() string {
	at := c.when()
	switch {
	case c.State == Done:
		return fmt.Sprintf("done by %s at %s", c.Holder, at)
	case c.Stuck:
		return fmt.Sprintf("claimed by %s since %s, and waits for a person there", c.Holder, at)
	}
	return fmt.Sprintf("claimed by %s since %s", c.Holder, at)
}

func (c Claim) release() string { return cmdline.Release(c.Ref()) }

// heldPaths returns the paths that a package holds while it is in flight.
func heldPaths(pkg store.Package, shared project.Shared) []string {
	return lists.Filter(pkg.Owns, func(path string) bool { return !shared.Has(path) })
}

func isHeld(pkg store.Package) bool {
	return pkg.In(store.StateDoing, store.StateVerified, store.StateApproved)
}

func refuse(obstacles []Obstacle) error {
	return store.Refuse(lists.Map(obstacles, func(o Obstacle) store.Refusal { return o.Refusal })...)
}

// history is what a package's events say of its claims.
type history struct {
	events, lineage []store.Event
	// claim is the last implement or reopen in the lineage, or zero.
	claim   store.Event
	reopens int
}

func newHistory(events []store.Event, pkg string) history {
	h := history{events: events, lineage: store.Lineage(events, pkg)}
	for _, event := range h.lineage {
		if event.Is(store.MoveImplement, store.MoveReopen) {
			h.claim = event
		}
		if event.Is(store.MoveReopen) {
			h.reopens++
		}
	}
	return h
}

// follows reports whether the package's state in this clone comes from the claim.
func (h history) follows(claim Claim) bool { return hasEvent(h.lineage, claim.Event) }

// HandedOver reports whether a person's work on the package has come to this clone through git, so that it may be
// reviewed and merged here.
func (c Claim) HandedOver(events []store.Event) bool {
	return c.State == Doing && (c.Lease == 0 || c.Stuck) && newHistory(events, c.Package).follows(c)
}

func hasEvent(events []store.Event, id string) bool {
	return slices.ContainsFunc(events, func(e store.Event) bool { return e.ID == id })
}
