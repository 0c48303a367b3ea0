package journal

import (
	"cmp"
	"fmt"
	"time"

	"dotclaude/store"
)

// Epoch is the time of an event whose files name none.
const Epoch = "1970-01-01T00:00:00.000Z"

// maxSeq is the highest integer that every reader of JSON represents exactly.
const maxSeq = 1 << 53

// check rejects an event that the store could not take, or that has an unsafe name. It puts the time in the store's
// form.
func check(event *store.Event) error {
	if MoveTo(*event) == "" {
		subject := "package"
		if event.Package == "" {
			subject = "change"
		}
		return fmt.Errorf("%q is no state of a %s", event.State, subject)
	}
	at, err := time.Parse(time.RFC3339Nano, cmp.Or(event.At, Epoch))
	if err != nil {
		return fmt.Errorf("`at` is %q, which is no RFC 3339 time", event.At)
	}
	event.At = at.UTC().Format(store.TimeFormat)
	if event.Seq < 0 || event.Seq > maxSeq {
		return fmt.Errorf("`seq` is %d, which is out of range", event.Seq)
	}
	return event.CheckNames()
}

// MoveTo names the move that an event's state and evidence imply. It is empty if its subject has no such state.
func MoveTo(event store.Event) store.Move {
	if event.Package == "" {
		return changeMoveTo(store.State(event.State))
	}
	return packageMoveTo(event)
}

func changeMoveTo(state store.State) store.Move {
	switch state {
	case store.StateDraft, store.StateSpecified:
		return store.MoveSpecify
	case store.StatePlanned:
		return store.MovePlan
	case store.StateImplementing:
		return store.MoveImplement
	case store.StateAccepted:
		return store.MoveAccept
	case store.StateArchived:
		return store.MoveArchive
	case store.StateCanceled:
		return store.MoveDrop
	}
	return ""
}

func packageMoveTo(event store.Event) store.Move {
	switch store.State(event.State) {
	case store.StatePlanned:
		return store.MovePlan
	case store.StateDoing:
		// A failed verify and a reject also lead to doing.
		if event.Verify != nil {
			return store.MoveVerify
		}
		if event.Verdict != "" {
			return store.MoveReview
		}
		return store.MoveImplement
	case store.StateVerified:
		return store.MoveVerify
	case store.StateApproved:
		return store.MoveReview
	case store.StateDone:
		return store.MoveMerge
	case store.StateBlocked:
		return store.MoveBlock
	case store.StateCanceled:
		return store.MoveDrop
	}
	return ""
}
