package checkout

import (
	"context"
	"maps"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Rejection returns the newest review that rejected the work at tip, and that still stands. A rejection is lifted by
// changed work, by a revision of what it is about, or by an approval that was given after it in the same history.
// One on the side of a fork that lost counts too: the other side never saw it.
func (k Work) Rejection(ctx context.Context, tip string) (store.Event, bool, error) {
	for _, review := range slices.Backward(k.recent()) {
		if review.Verdict != store.Reject {
			continue
		}
		if stands, err := k.stands(ctx, review, tip); err != nil || stands {
			return review, stands, err
		}
	}
	return store.Event{}, false, nil
}

func (k Work) stands(ctx context.Context, rejection store.Event, tip string) (bool, error) {
	if k.overruled(rejection) {
		return false, nil
	}
	revised, err := k.revisedSince(ctx, rejection)
	if err != nil {
		return false, err
	}
	if revised.terms || (revised.brief && store.Decision(rejection.Decision) == store.DecisionReviseSpec) {
		return false, nil
	}
	return k.Unchanged(ctx, rejection, tip)
}

func (k Work) overruled(rejection store.Event) bool {
	return slices.ContainsFunc(k.events, func(event store.Event) bool {
		return event.Verdict == store.Approve && event.Seq > rejection.Seq && hasEvent(k.lineageOf(event), rejection)
	})
}

// Explained reports whether someone has claimed the package since a rejection, with a note of their own.
func (k Work) Explained(rejection store.Event) bool {
	return slices.ContainsFunc(k.Lineage, func(event store.Event) bool {
		return event.Is(store.MoveImplement) && event.Note != "" && !event.Spawn && event.Seq > rejection.Seq
	})
}

// InLineage reports whether the event is one of those that led to the package's state.
func (k Work) InLineage(event store.Event) bool { return hasEvent(k.Lineage, event) }

func hasEvent(events []store.Event, wanted store.Event) bool {
	return slices.ContainsFunc(events, func(event store.Event) bool { return event.ID == wanted.ID })
}

// lineageOf returns the events that led to one event, and that event, on whichever side of a fork it is.
func (k Work) lineageOf(last store.Event) []store.Event {
	earlier := lists.Filter(k.events, func(event store.Event) bool { return event.Seq < last.Seq && !finishes(event) })
	return store.Lineage(append(earlier, last), k.Package.ID)
}

// finishes reports whether the event ends its package, and so would be the last of any lineage.
func finishes(event store.Event) bool { return event.In(store.StateDone, store.StateCanceled) }

// FailureAnswered reports whether a failed command was put down to the spec: by a claim with that decision, or by
// any revision of the package. later has the events after the failure.
func (k Work) FailureAnswered(ctx context.Context, failure store.Event, later []store.Event) (bool, error) {
	blamesSpec := func(event store.Event) bool {
		return event.Is(store.MoveImplement) && store.Decision(event.Decision) == store.DecisionReviseSpec
	}
	if slices.ContainsFunc(later, blamesSpec) {
		return true, nil
	}
	revised, err := k.revisedSince(ctx, failure)
	return revised.terms || revised.brief, err
}

// revisions says what differs in a package's spec from what it was at some event.
type revisions struct {
	// terms are what the work is held to: the wording of its requirements, and its verify command.
	terms bool
	// brief is the text of its brief.
	brief bool
}

// revisedSince passes over what a rename, a renumber or a rebase rewrote, since those ask for no new work.
func (k Work) revisedSince(ctx context.Context, event store.Event) (revisions, error) {
	gate, found := lists.FindLast(k.lineageOf(event), func(e store.Event) bool { return e.Brief != nil })
	if !found {
		return revisions{}, nil
	}
	then, now := *gate.Brief, k.Package.Brief
	if then.Digest == now.Digest && maps.Equal(then.Covers, now.Covers) {
		return revisions{}, nil
	}
	history, err := k.w.Store.Events(ctx, k.Package.Change)
	if err != nil {
		return revisions{}, err
	}
	then = k.restated(then, history)
	return revisions{
		terms: then.Verify != now.Verify || !maps.Equal(then.Covers, now.Covers),
		brief: then.Digest != now.Digest,
	}, nil
}

// restated returns an earlier brief of the package as the restatements in the change's history have rewritten it.
// Each made a revision of the package in its own moment, so that and the brief before it say what became of what.
func (k Work) restated(brief store.Brief, history []store.Event) store.Brief {
	var before store.Brief
	for _, event := range lists.Filter(k.events, func(e store.Event) bool { return e.Brief != nil }) {
		madeIt := func(e store.Event) bool {
			restates := e.Is(store.MoveRename, store.MoveRenumber, store.MoveRebase)
			return restates && e.At == event.At && e.Note == event.Note
		}
		if event.Is(store.MoveRevise) && slices.ContainsFunc(history, madeIt) {
			if brief.Digest == before.Digest {
				brief.Digest = event.Brief.Digest
			}
			if maps.Equal(brief.Covers, before.Covers) {
				brief.Covers = event.Brief.Covers
			}
		}
		before = *event.Brief
	}
	return brief
}
