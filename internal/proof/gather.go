package proof

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Facts are what the store, the spec files and the commits say of a package.
type Facts struct {
	Package store.Package
	// Packages and Events are all of its change's, and Spec has the texts of the requirements.
	Packages []store.Package
	Events   []store.Event
	Spec     store.Spec
	// Living has the living proofs, and Pending what done packages have bound since.
	Living  bindings.Set
	Pending []store.Binding
	// LivingDigest returns the digest of a requirement in the living specs.
	LivingDigest func(id string) (digest string, found bool)
	// Listed is the change's proofs.yaml, and Messages are those of the work's commits.
	Listed   bindings.Set
	Messages []Message
}

// Message is a commit's, and Written the time at which it was authored.
type Message struct {
	Text    string
	Written time.Time
}

// Case works out what the package must show and must leave standing. The caller adds the command and the sides.
func (f Facts) Case() (c Case, warnings []string) {
	c = Case{Type: f.Spec.Type.OrDefault(), Guards: f.guards(), Listed: f.Listed, Living: f.digestOf}
	c.Trailers, warnings = f.trailers()
	kept := f.kept()
	proofs := store.Proofs(f.Events)
	for _, r := range f.Spec.Requirements {
		if f.Package.Covers[r.ID()] == "" || r.Removes || !c.Type.Archives(r) {
			continue
		}
		isOfWording := func(b store.Binding) bool { return b.Requirement == r.ID() && b.Digest == r.Digest }
		c.Requirements = append(c.Requirements, Requirement{
			ID: r.ID(), Digest: r.Digest, Untested: specfile.Untested(r.Text) != "",
			Shared: f.isShared(r.ID(), r.Digest, proofs), Old: oldTests(c.Guards, r.ID()),
			Kept: lists.Filter(kept, isOfWording),
		})
	}
	if c.Type == store.TypeFix {
		own := lists.Filter(kept, func(b store.Binding) bool { return b.Requirement == "" })
		c.Fix = &Requirement{Shared: f.isShared("", "", proofs), Kept: own}
	}
	c.Kept = lists.Filter(kept, func(b store.Binding) bool {
		return b.Requirement != "" && f.Package.Covers[b.Requirement] == "" && b.Test != ""
	})
	return c, warnings
}

func (f Facts) requirement(id string) (store.Requirement, bool) {
	return lists.Find(f.Spec.Requirements, func(r store.Requirement) bool { return r.ID() == id })
}

func (f Facts) isDelivered(r store.Requirement) bool {
	return slices.ContainsFunc(f.Packages, func(p store.Package) bool { return p.Delivers(r) })
}

// digestOf returns the newest wording of a living or delivered requirement.
func (f Facts) digestOf(id string) (string, bool) {
	if r, found := f.requirement(id); found && f.isDelivered(r) {
		return r.Digest, !r.Removes
	}
	if pending, found := lists.FindLast(f.Pending, func(b store.Binding) bool { return b.Requirement == id }); found {
		return pending.Digest, true
	}
	return f.LivingDigest(id)
}

// guards has up to two for a requirement that the change restates: an exempt one with the tests of its earlier
// wordings, and one with those that have been delivered for the present.
func (f Facts) guards() []Guard {
	standing, exempt := bindings.Set{}, bindings.Set{}
	for id, tests := range f.Living {
		if r, found := f.requirement(id); found && r.Base != "" {
			exempt.Add(id, tests...)
		} else {
			standing.Add(id, tests...)
		}
	}
	for _, binding := range f.Pending {
		if r, found := f.requirement(binding.Requirement); found && r.Digest != binding.Digest {
			exempt.Add(binding.Requirement, binding.Test)
		} else {
			standing.Add(binding.Requirement, binding.Test)
		}
	}
	var guards []Guard
	for _, id := range sortedIDs(maps.Keys(standing)) {
		guards = append(guards, Guard{ID: id, Tests: standing[id]})
	}
	for _, id := range sortedIDs(maps.Keys(exempt)) {
		r, _ := f.requirement(id)
		removed := r.Removes && (f.Package.Covers[id] != "" || f.isDelivered(r))
		guards = append(guards, Guard{ID: id, Tests: exempt[id], Exempt: true, Removed: removed})
	}
	return guards
}

func oldTests(guards []Guard, id string) []string {
	guard, _ := lists.Find(guards, func(g Guard) bool { return g.ID == id && g.Exempt })
	return guard.Tests
}

// isShared reports whether another package has shown a requirement, or has yet to be verified for it.
// An empty id stands for the test of a fix.
func (f Facts) isShared(id, digest string, proofs []store.PackageProof) bool {
	shows := func(b store.Binding) bool {
		if id == "" {
			return showsFix(b)
		}
		return b.Requirement == id && b.Digest == digest
	}
	defers := func(b store.Binding) bool { return b.Requirement == id && b.Before == store.BeforeDeferred }
	return slices.ContainsFunc(f.Packages, func(other store.Package) bool {
		if other.Key == f.Package.Key || (id != "" && other.Covers[id] != digest) {
			return false
		}
		if proof, found := lists.Find(proofs, func(p store.PackageProof) bool { return p.Package == other.ID }); found {
			return slices.ContainsFunc(proof.Bindings, shows) && !slices.ContainsFunc(proof.Bindings, defers)
		}
		return other.In(store.StatePlanned, store.StateDoing, store.StateBlocked)
	})
}

// kept returns what the package had shown when it was last reopened.
func (f Facts) kept() []store.Binding {
	lineage := store.Lineage(f.Events, f.Package.ID)
	reopen, found := lists.FindLast(lineage, func(e store.Event) bool { return e.Is(store.MoveReopen) })
	if !found {
		return nil
	}
	isEarlier := func(e store.Event) bool { return e.Package != reopen.Package || e.Seq < reopen.Seq }
	isOwn := func(p store.PackageProof) bool { return p.Package == reopen.Package }
	proof, _ := lists.Find(store.Proofs(lists.Filter(f.Events, isEarlier)), isOwn)
	return lists.Filter(proof.Bindings, func(binding store.Binding) bool {
		return !slices.ContainsFunc(proof.Bindings, func(b store.Binding) bool {
			unshown := b.Before == store.BeforeDeferred || b.Before == store.BeforeUntested
			return b.Requirement == binding.Requirement && unshown
		})
	})
}

// trailers returns what the commits name. A message keeps the number that a requirement had when it was written.
func (f Facts) trailers() (bindings.Set, []string) {
	var warnings []string
	named := bindings.Set{}
	for _, message := range f.Messages {
		written, malformed := Trailers(message.Text)
		for _, line := range malformed {
			warning := fmt.Sprintf("the line %q names no test; write `Proves: REQ-7 <test>`", shorten(line))
			warnings = append(warnings, warning)
		}
		for _, id := range sortedIDs(maps.Keys(written)) {
			named.Add(f.renumbered(id, message.Written), written[id]...)
		}
	}
	for _, id := range sortedIDs(maps.Keys(named)) {
		_, isOwn := f.requirement(id)
		if _, isLiving := f.digestOf(id); !isOwn && !isLiving {
			warnings = append(warnings, "a `Proves:` line names "+id+", which is no requirement here")
		}
	}
	return named, warnings
}

func (f Facts) renumbered(id string, written time.Time) string {
	number, _ := specfile.Number(id)
	for _, event := range f.Events {
		if next, found := event.Renumbered[number]; found && !event.Time().Before(written) {
			number = next
		}
	}
	if now := (store.Requirement{Number: number}).ID(); f.Package.Covers[now] != "" && f.Package.Covers[id] == "" {
		return now
	}
	return id
}
