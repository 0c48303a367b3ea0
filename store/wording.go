package store

import (
	"cmp"
	"maps"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
)

// This file says which spec and which brief are in force where clones revised them differently.
//
// Usually that is the last that passed a gate, on either side of a fork. But a verify, a review, a merge and an
// archive stand for the wording that their own clone had, so a subject in such a state keeps the wording of its
// lineage. Only a restatement reaches it from the other side, since that asks for no new work.

// specInForce returns the spec of the change whose own events these are.
func specInForce(change subjectHistory) Spec {
	if !change.last().In(StateArchived) || archivedByFirstRelease(change) {
		return lastSpec(change.events)
	}
	spec := lastSpec(change.lineage)
	for _, event := range change.lost() {
		spec = renamingOf(event).spec(spec)
	}
	return spec
}

// briefInForce returns the brief of a package.
func briefInForce(pkg, change subjectHistory) Brief {
	if !pkg.last().In(StateVerified, StateApproved, StateDone) || archivedByFirstRelease(change) {
		return lastBrief(pkg.events)
	}
	brief := lastBrief(pkg.lineage)
	for _, event := range pkg.lost() {
		// A restatement is one event of the change, and in the same moment a revision of each brief that it rewrites.
		restatement, found := lists.Find(change.events, func(e Event) bool {
			return e.restates() && event.Is(MoveRevise) && e.At == event.At && e.Note == event.Note
		})
		if found {
			brief = renamingOf(restatement).brief(brief)
		}
	}
	return brief
}

// archivedByFirstRelease reports whether the archive was made by a build that did not record lineages. It took the
// last wording on either side, and that is what the living specs have.
func archivedByFirstRelease(change subjectHistory) bool {
	return slices.ContainsFunc(change.lineage, func(e Event) bool { return e.Is(MoveArchive) && e.After == "" })
}

// pinSpec makes a new event carry the spec in force, if that came from the other side of a fork.
func pinSpec(event *Event, change subjectHistory) {
	if event.Spec != nil || !change.forked() {
		return
	}
	spec := specInForce(change)
	if event.Is(MoveArchive) && !sameJSON(spec, lastSpec(change.lineage)) {
		event.Spec = &spec
	}
}

// pinBrief makes a new event carry the brief in force, if after it another clone could take some other for that.
func pinBrief(event *Event, pkg subjectHistory, brief Brief) {
	if event.Brief != nil || !pkg.forked() {
		return
	}
	if !sameJSON(brief, lastBrief(pkg.lineage)) || !sameJSON(brief, lastBrief(pkg.events)) {
		event.Brief = &brief
	}
}

func lastSpec(events []Event) Spec {
	event, found := lists.FindLast(events, func(e Event) bool { return e.Spec != nil })
	if !found {
		return Spec{}
	}
	spec := *event.Spec
	spec.Requirements = slices.Clone(spec.Requirements)
	spec.Digests = maps.Clone(spec.Digests)
	return spec
}

func lastBrief(events []Event) Brief {
	event, found := lists.FindLast(events, func(e Event) bool { return e.Brief != nil })
	if !found {
		return Brief{}
	}
	return *event.Brief
}

func sameJSON[T any](a, b T) bool { return jsonline.String(a) == jsonline.String(b) }

// restates reports whether the event is the change's own record of a [Restatement].
func (e Event) restates() bool { return e.Is(MoveRename, MoveRenumber, MoveRebase) }

// renaming is what a restatement calls by another name: requirement numbers and the digests of texts, old to new.
type renaming struct {
	numbers map[int64]int64
	digests map[string]string
}

func renamingOf(event Event) renaming {
	return renaming{numbers: event.Renumbered, digests: event.Restated}
}

func (r renaming) digest(old string) string { return cmp.Or(r.digests[old], old) }

// spec rewrites a spec in place, and returns it.
func (r renaming) spec(spec Spec) Spec {
	for file, digest := range spec.Digests {
		spec.Digests[file] = r.digest(digest)
	}
	for i := range spec.Requirements {
		requirement := &spec.Requirements[i]
		requirement.Number = cmp.Or(r.numbers[requirement.Number], requirement.Number)
		requirement.Digest = r.digest(requirement.Digest)
	}
	return spec
}

// brief returns the brief so that it covers what it covered.
func (r renaming) brief(old Brief) Brief {
	ids := map[string]string{}
	for from, to := range r.numbers {
		ids[Requirement{Number: from}.ID()] = Requirement{Number: to}.ID()
	}
	brief := old
	brief.Digest = r.digest(old.Digest)
	brief.Satisfies = lists.Map(old.Satisfies, func(id string) string { return cmp.Or(ids[id], id) })
	brief.Covers = map[string]string{}
	for id, digest := range old.Covers {
		brief.Covers[cmp.Or(ids[id], id)] = r.digest(digest)
	}
	return brief
}
