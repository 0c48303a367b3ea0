package store

import "slices"

// Move is what made an event: the verb of a command, or a revision. [Event.Move] has one as a string.
type Move string

// The moves.
const (
	// MoveSpecify begins a change, or takes its requirements through the gate.
	MoveSpecify Move = "specify"
	// MovePlan takes a change's briefs through the gate. It is also the first event of each package.
	MovePlan Move = "plan"
	// MoveRevise records a later edit of a spec or a brief.
	MoveRevise Move = "revise"
	// MoveImplement claims a package.
	MoveImplement Move = "implement"
	// MoveVerify records a run of a package's command, passed or failed.
	MoveVerify Move = "verify"
	// MoveReview records a verdict.
	MoveReview Move = "review"
	// MoveMerge records a merge, passed or failed.
	MoveMerge Move = "merge"
	// MoveReopen takes a done package back to work, or an archived change out of the archive.
	MoveReopen Move = "reopen"
	// MoveAccept closes the work of a change.
	MoveAccept Move = "accept"
	// MoveArchive writes a change into the living specs.
	MoveArchive Move = "archive"
	// MoveBlock sets a package aside.
	MoveBlock Move = "block"
	// MoveDrop cancels a change or a package.
	MoveDrop Move = "drop"
	// MoveRename gives a change another name.
	MoveRename Move = "rename"
	// MoveRenumber gives some of a change's requirements other numbers.
	MoveRenumber Move = "renumber"
	// MoveRebase merges a change's amendments with living texts that have changed.
	MoveRebase Move = "rebase"
)

// Is reports whether one of the moves made the event.
func (e Event) Is(moves ...Move) bool { return slices.Contains(moves, Move(e.Move)) }

// Decision says what mends a failed verify or a rejected review. The Decision fields of [Claim], [Verdict] and
// [Event] have one as a string.
type Decision string

// The decisions.
const (
	// DecisionFixCode says that the spec is right and the code is wrong.
	DecisionFixCode Decision = FixCode
	// DecisionReviseSpec says that the spec has to change.
	DecisionReviseSpec Decision = ReviseSpec
)

// The decisions as untyped constants, which can be assigned to a string field.
const (
	FixCode    = "fix-code"
	ReviseSpec = "revise-spec"
)

// Cause says where the fault behind a failed command lies. [Detail.Cause] and [Refusal.Cause] hold one.
type Cause string

// The causes.
const (
	// CauseCode: the package's work.
	CauseCode Cause = "code"
	// CauseSetup: the checkout in which the command ran was not made ready.
	CauseSetup Cause = "setup"
	// CauseBase: the change's verify command fails without the work too.
	CauseBase Cause = "base"
)

// The values of [Event.Verdict].
const (
	Approve = "approve"
	Reject  = "reject"
)
