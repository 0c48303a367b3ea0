package proof

import (
	"cmp"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Describe words a proof for people and for agents: a line for each binding, then the notes, then the doubts.
func Describe(proof store.Proof) []string {
	var lines []string
	for _, binding := range proof.Bindings {
		lines = append(lines, cmp.Or(binding.Requirement, "the fix")+": "+DescribeBinding(binding))
	}
	switch {
	case len(lines) > 0 || len(proof.Refused) > 0:
	case proof.NoReport:
		lines = append(lines, "the tests give no report, and were judged by their exit code alone")
	default:
		lines = append(lines, phrase.Count(proof.Passed, "test")+" passed, and none had to fail without the work")
	}
	lines = append(lines, sharedTestNotes(proof.Bindings)...)
	if proof.Red.Count > 0 {
		lines = append(lines, "note: red without the work too: "+proof.Red.String())
	}
	if len(proof.Unguarded) > 0 {
		lines = append(lines, "note: a test of "+strings.Join(proof.Unguarded, ", ")+
			" fails or is missing even without this work, so it could not check the work; that needs no --reason")
	}
	if proof.Flaky.Count > 0 {
		lines = append(lines, "note: flaky, and so no evidence: "+proof.Flaky.String())
	}
	for _, doubt := range proof.Doubts {
		lines = append(lines, "doubt: "+doubt.String())
	}
	return lines
}

// DescribeForReview is Describe for work that is yet to be reviewed.
func DescribeForReview(proof store.Proof) []string {
	if len(proof.Doubts) == 0 {
		return Describe(proof)
	}
	return append(Describe(proof), `an approval needs a --reason that answers each "doubt:" line; a "note:" needs none`)
}

// sharedTestNotes has a note for each test that several requirements share, if it is all that one of them has.
func sharedTestNotes(bindings []store.Binding) []string {
	var tests []string
	requirementsOf := map[string][]string{}
	testCount := map[string]int{}
	for _, binding := range bindings {
		if binding.Test == "" || binding.Requirement == "" {
			continue
		}
		if requirementsOf[binding.Test] == nil {
			tests = append(tests, binding.Test)
		}
		requirementsOf[binding.Test] = append(requirementsOf[binding.Test], binding.Requirement)
		testCount[binding.Requirement]++
	}
	var notes []string
	for _, test := range tests {
		sharing := requirementsOf[test]
		alone := lists.Filter(sharing, func(requirement string) bool { return testCount[requirement] == 1 })
		if len(sharing) < 2 || len(alone) == 0 {
			continue
		}
		note := "note: " + phrase.List(sharing) + ` share "` + test + `"`
		if len(alone) == len(sharing) {
			note += " as their only test"
		} else {
			note += ", the only test of " + phrase.List(alone)
		}
		notes = append(notes, note+"; that is allowed, and nothing needs doing")
	}
	return notes
}

// DescribeBinding says what a binding shows, and no more.
func DescribeBinding(binding store.Binding) string {
	var text string
	switch binding.Before {
	case store.BeforeFailed:
		text = "failed before, passes after"
	case store.BeforeDidNotBuild:
		text = "did-not-build before, passes after (usual for a new file or function; weaker evidence)"
	case store.BeforeInSource:
		text = "is new in a source file, so it ran only with the work (weaker evidence)"
	case store.BeforeAdopted:
		text = "is adopted: it passes on the code as it was"
	case store.BeforePassed:
		text = "passes, and was not seen to fail"
	case store.BeforeExitCode:
		text = "the tests as a whole failed before and pass after, by exit code alone (weaker evidence)"
	case store.BeforeUntested:
		text = "untested, as its text says"
	case store.BeforeDeferred:
		text = "left to another package"
	default:
		text = string(binding.Before)
	}
	if binding.Test != "" {
		text = `"` + binding.Test + `" ` + text
	}
	if binding.Kept {
		text += ", as seen before the reopen"
	}
	return text
}
