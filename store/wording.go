package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// This file says which spec and which brief are in force where clones revised them differently.
//
// Usually that is the last that passed a gate, on either side of a fork. But a verify, a review, a merge and an
// archive stand for the wording that their own clone had, so a subject in such a state keeps the wording of its
// lineage. Only a restatement reaches it from the other side, since that asks for no new work.
//
// The first release drops Event.After when it imports an event, and keeps its spec and its brief. So an event whose
// wording could be mistaken carries that wording.

// unknownWording stands in [Brief.Covers] where the events do not tell which text a package was built for.
// No text has that digest, so the requirement is undelivered.
const unknownWording = "unknown"

// readSpecInForce returns the spec of the change whose own events these are. Only after a fork does it read more.
func readSpecInForce(ctx context.Context, q *db.Queries, change int64, own subjectHistory) (Spec, error) {
	if !own.forked() {
		return lastSpec(own.events), nil
	}
	subjects, err := readSubjects(ctx, q, change)
	return specInForce(subjects), err
}

func readSubjects(ctx context.Context, q *db.Queries, change int64) (map[string]subjectHistory, error) {
	rows, err := q.EventsOfChange(ctx, change)
	return subjectHistories(lists.Map(rows, eventFrom)), err
}

// specInForce returns the spec of the change with these subjects.
func specInForce(subjects map[string]subjectHistory) Spec {
	change := subjects[""]
	// A reopened change starts from the wording that it had in the archive.
	newest, _ := lists.FindLast(change.events, hasSpec)
	if !change.forked() || (!change.last().In(StateArchived) && !newest.In(StateArchived)) {
		return lastSpec(change.events)
	}
	own, _ := lists.FindLast(change.lineage, hasSpec)
	if own.In(StateArchived) {
		return restatedSpec(own, change)
	}
	// An archive of the first release does not say which side it had seen. The spec that was built is the likeliest.
	var best Spec
	mostDelivered := 0
	lost := change.lost()
	for _, event := range lists.Filter(change.events, hasSpec) {
		if event.ID != own.ID && !containsEvent(lost, event) {
			continue
		}
		spec := restatedSpec(event, change)
		if delivered := countDelivered(spec, subjects); delivered >= mostDelivered {
			best = spec
			mostDelivered = delivered
		}
	}
	return best
}

// restatedSpec returns the event's spec after the restatements on the side that lost.
func restatedSpec(event Event, change subjectHistory) Spec {
	spec := lastSpec([]Event{event})
	for _, restatement := range lists.Filter(change.lost(), Event.restates) {
		spec = renamingOf(restatement, change).spec(spec)
	}
	return spec
}

func countDelivered(spec Spec, subjects map[string]subjectHistory) int {
	delivered := map[string]bool{}
	for _, pkg := range subjects {
		if !pkg.last().In(StateDone) {
			continue
		}
		covers := briefInForce(pkg, subjects[""]).Covers
		for _, requirement := range spec.Requirements {
			if covers[requirement.ID()] == requirement.Digest {
				delivered[requirement.ID()] = true
			}
		}
	}
	return len(delivered)
}

// briefInForce returns the brief of a package.
func briefInForce(pkg, change subjectHistory) Brief {
	if !pkg.forked() {
		return lastBrief(pkg.events)
	}
	if !pkg.last().standsForWork() {
		return lastRevisedBrief(pkg.events)
	}
	own, found := lists.FindLast(pkg.lineage, hasBrief)
	if !found {
		return Brief{}
	}
	brief := restatedBrief(own, pkg, change)
	brief.Covers = maps.Clone(brief.Covers)
	for _, possible := range pkg.nearest(pkg.last(), hasBrief) {
		covers := restatedBrief(possible, pkg, change).Covers
		for id, digest := range brief.Covers {
			if covers[id] != digest {
				brief.Covers[id] = unknownWording
			}
		}
	}
	return brief
}

// restatedBrief returns the event's brief after the restatements that its clone had not seen.
func restatedBrief(event Event, pkg, change subjectHistory) Brief {
	brief := *event.Brief
	lineage := pkg.lineageOf(event)
	for _, revision := range pkg.events {
		restatement, found := restatementOf(revision, change)
		if !found || containsEvent(lineage, revision) || overruled(revision, lineage) {
			continue
		}
		renaming := renamingOf(restatement, change)
		if before := pkg.nearestBefore(revision, hasBrief); len(before) == 1 {
			renaming.files[before[0].Brief.Digest] = revision.Brief.Digest
		}
		brief = renaming.brief(brief)
	}
	return brief
}

// restatementOf finds the restatement that made a package's event. A restatement is one event of the change, and in
// the same moment a revision of each brief that it rewrites.
func restatementOf(revision Event, change subjectHistory) (restatement Event, found bool) {
	if !revision.Is(MoveRevise) || !hasBrief(revision) {
		return Event{}, false
	}
	return lists.Find(change.events, func(e Event) bool {
		return e.restates() && e.At == revision.At && e.Note == revision.Note
	})
}

// overruled reports whether the lineage gave the package other work after a restatement's revision. That may have
// been meant to undo it.
func overruled(revision Event, lineage []Event) bool {
	return slices.ContainsFunc(lineage, func(e Event) bool {
		return e.Is(MoveRevise) && strings.HasPrefix(e.Note, revisedKeys) && e.Seq > revision.Seq && e.At >= revision.At
	})
}

// standsForWork reports whether the event's state vouches for work on one wording.
func (e Event) standsForWork() bool { return e.In(StateVerified, StateApproved, StateDone) }

// pinBrief makes a new event carry the package's brief, if after it a clone could take some other for that.
func pinBrief(event *Event, pkg subjectHistory, brief Brief) {
	if hasBrief(*event) {
		return
	}
	revised := slices.ContainsFunc(pkg.events, func(e Event) bool { return e.Is(MoveRevise) })
	mistakable := pkg.forked() &&
		(!sameJSON(brief, lastBrief(pkg.lineage)) || !sameJSON(brief, lastRevisedBrief(pkg.events)))
	if mistakable || (revised && event.standsForWork()) {
		event.Brief = &brief
	}
}

func hasSpec(event Event) bool  { return event.Spec != nil }
func hasBrief(event Event) bool { return event.Brief != nil }

func lastSpec(events []Event) Spec {
	event, found := lists.FindLast(events, hasSpec)
	if !found {
		return Spec{}
	}
	spec := *event.Spec
	spec.Requirements = slices.Clone(spec.Requirements)
	spec.Digests = maps.Clone(spec.Digests)
	return spec
}

func lastBrief(events []Event) Brief {
	event, _ := lists.FindLast(events, hasBrief)
	return *cmp.Or(event.Brief, &Brief{})
}

// lastRevisedBrief is lastBrief without the copies that only say what a verify, a review or a merge stood for.
func lastRevisedBrief(events []Event) Brief {
	return lastBrief(lists.Filter(events, func(e Event) bool {
		return e.Seq == 1 || e.Is(MoveRevise) || !e.standsForWork()
	}))
}

func sameJSON[T any](a, b T) bool { return jsonline.String(a) == jsonline.String(b) }
