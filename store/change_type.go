package store

import "cmp"

// ChangeType says what a change must show of its work.
type ChangeType string

// The types of change.
const (
	// TypeFeature adds or amends requirements, and each needs a test that failed without the work.
	TypeFeature ChangeType = "feature"
	// TypeFix needs no requirement, and a test that failed without the work.
	TypeFix ChangeType = "fix"
	// TypeChore needs neither, and adds nothing to the living specs.
	TypeChore ChangeType = "chore"
	// TypeAdopt records what the code does already. It needs no commit, and names tests that pass.
	TypeAdopt ChangeType = "adopt"
)

// OrDefault returns the type, or [TypeFeature] for an empty one.
func (t ChangeType) OrDefault() ChangeType { return cmp.Or(t, TypeFeature) }

// ChangeTypes lists the types of change, the default first.
func ChangeTypes() []ChangeType { return []ChangeType{TypeFeature, TypeFix, TypeChore, TypeAdopt} }

// NeedsRequirement reports whether a change of the type must have a requirement to pass the gate.
func (t ChangeType) NeedsRequirement() bool { return t != TypeFix && t != TypeChore }
