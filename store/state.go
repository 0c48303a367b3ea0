package store

import "slices"

// State is where a change or a package stands. The State fields of [Change], [Package] and [Event] have one as a
// string; their In methods compare it.
type State string

// A change goes from draft through specified, planned, implementing and accepted to archived. A package goes from
// planned through doing, verified and approved to done, and can be blocked on the way. Either can be canceled.
const (
	// StateDraft is a change whose requirements have not passed the gate.
	StateDraft State = Draft
	// StateSpecified is a large change that has requirements and no packages.
	StateSpecified State = Specified
	// StatePlanned is a change or a package on which no work has begun.
	StatePlanned State = Planned
	// StateImplementing is a change of which some package has been claimed.
	StateImplementing State = Implementing
	// StateAccepted is a change whose work is closed.
	StateAccepted State = Accepted
	// StateArchived is a change whose delivered requirements are in the living specs.
	StateArchived State = Archived
	// StateDoing is a package that is claimed, or was sent back.
	StateDoing State = Doing
	// StateVerified is a package whose command passed on its commit.
	StateVerified State = Verified
	// StateApproved is a package whose verified commit passed a review.
	StateApproved State = Approved
	// StateDone is a package that is merged.
	StateDone State = Done
	// StateBlocked is a package that is set aside.
	StateBlocked State = Blocked
	// StateCanceled is a change or a package that was dropped.
	StateCanceled State = Canceled
)

// The states as untyped constants, which can be assigned to a string field.
const (
	Draft        = "draft"
	Specified    = "specified"
	Planned      = "planned"
	Implementing = "implementing"
	Accepted     = "accepted"
	Archived     = "archived"
	Doing        = "doing"
	Verified     = "verified"
	Approved     = "approved"
	Done         = "done"
	Blocked      = "blocked"
	Canceled     = "canceled"
)

// In reports whether the change is in one of the states.
func (c Change) In(states ...State) bool { return slices.Contains(states, State(c.State)) }

// In reports whether the package is in one of the states.
func (p Package) In(states ...State) bool { return slices.Contains(states, State(p.State)) }

// In reports whether the event left its subject in one of the states.
func (e Event) In(states ...State) bool { return slices.Contains(states, State(e.State)) }
