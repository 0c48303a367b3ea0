package view

import (
	"cmp"
	"strings"

	"dotclaude/store"
)

// EventsBySubject has a change's events by subject, each in store.Order.
type EventsBySubject map[string][]store.Event

// GroupEvents groups a change's events, as the store returns them.
func GroupEvents(events []store.Event) EventsBySubject {
	subjects := EventsBySubject{}
	for _, event := range events {
		key := strings.ToLower(event.Package)
		subjects[key] = append(subjects[key], event)
	}
	return subjects
}

// Of returns a package's events, or for "" the change's own.
func (s EventsBySubject) Of(pkg string) []store.Event { return s[strings.ToLower(pkg)] }

// Dated reports whether the event's time is when it happened. One that a build made from a file's
// place or front matter has no actor, and a midnight for its time.
func Dated(event store.Event) bool {
	return event.Actor != "" || !strings.HasSuffix(event.At, "T00:00:00.000Z")
}

// The reasons for rework.
const (
	VerifyFailed = "verify failed"
	Rejected     = "rejected"
	MergeFailed  = "merge failed"
	Revised      = "spec revised"
)

// ReworkReason names how the event sent its package back, or is "" if it did not.
func ReworkReason(event store.Event) string {
	switch {
	case !event.SendsBack():
		return ""
	case event.Is(store.MoveReview):
		return Rejected
	case event.Is(store.MoveMerge):
		return MergeFailed
	case event.Is(store.MoveRevise):
		return Revised
	}
	return VerifyFailed
}

// Outcome is why the event sent its package back, or else the state that it left the package in.
func Outcome(event store.Event) string { return cmp.Or(ReworkReason(event), event.State) }

// InAttempt reports whether a package's event is part of a try at it. Its planning is not, nor is a revision that
// left it where it was.
func InAttempt(event store.Event) bool {
	return !event.In(store.StatePlanned) && (!event.Is(store.MoveRevise) || event.SendsBack())
}

// Attempts cuts a package's events into tries, each of which ends when it is sent back.
func Attempts(events []store.Event) [][]store.Event {
	var attempts [][]store.Event
	ended := true
	for _, event := range events {
		if !InAttempt(event) {
			continue
		}
		if ended || event.Is(store.MoveReopen) {
			attempts = append(attempts, nil)
		}
		last := len(attempts) - 1
		attempts[last] = append(attempts[last], event)
		ended = event.SendsBack()
	}
	return attempts
}

// Label is a package's state or, while it is doing because its work failed or was rejected, that reason.
// events are its own.
func Label(pkg store.Package, events []store.Event) string {
	attempts := Attempts(events)
	if !pkg.In(store.StateDoing) || len(attempts) == 0 {
		return pkg.State
	}
	last := attempts[len(attempts)-1]
	reason := ReworkReason(last[len(last)-1])
	if reason == "" || reason == Revised {
		return pkg.State
	}
	return reason
}
