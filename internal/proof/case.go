package proof

import (
	"dotclaude/internal/spec/bindings"
	"dotclaude/store"
)

// Case is a package's work, and all that it is judged against.
type Case struct {
	// Command is the `proof.tests` that the runner runs.
	Command string
	Type    store.ChangeType
	Sides   Sides
	// Requirements are those that the package must show.
	Requirements []Requirement
	// Fix is set for a package of a fix, which must show that some test failed without the work. It has no id.
	Fix *Requirement
	// Guards are the living and delivered requirements that have tests.
	Guards []Guard
	// Later has the tests of packages that were merged after the base. The merge is the first to have both works.
	Later []string
	// Trailers has the tests that the work's commits name, and Listed those that the change's proofs.yaml names.
	Trailers, Listed bindings.Set
	// Kept has what the package bound to the requirements of others before it was reopened.
	Kept []store.Binding
	// Living returns the digest of a living or delivered requirement, and whether there is one with the id.
	Living func(id string) (digest string, found bool)
}

// Sides are the trees on which the tests run.
type Sides struct {
	// After is the work, and Base the same tree without the package's own changes.
	After, Base Side
	// Before is the base with the work's test files laid over it.
	Before Side
	// Earlier is the work with the base's test files laid over it. It has no commit unless the work edits or
	// deletes a test file.
	Earlier Side
	// Claimed is where the work was first claimed. It has no commit if the base can only differ from it by what others
	// have merged.
	Claimed Side
	// AddedToTests and AddedToCode are the lines that the work adds to test files and to other files.
	AddedToTests, AddedToCode string
}

// Requirement is one that the package adds or amends.
type Requirement struct {
	ID, Digest string
	// Untested says that its text exempts it.
	Untested bool
	// Shared says that another package has shown it, or can still do so.
	Shared bool
	// Old has the tests of its earlier wording.
	Old []string
	// Kept has what the package showed of this wording before it was reopened.
	Kept []store.Binding
}

// Guard is a requirement whose tests the work must leave standing.
type Guard struct {
	ID string
	// Tests has their ids or short names.
	Tests []string
	// Exempt says that the change amends or removes it, and Removed that this package or a done one removes it.
	Exempt, Removed bool
}

// Verdict is the outcome of a case.
type Verdict struct {
	store.Proof
	// Exit is that of the tests on the work, and Output the end of what they said of a failure.
	Exit   int
	Output string
	// Cause says whose fault a refusal is.
	Cause    store.Cause
	Warnings []string
}
