package proof

import (
	"fmt"
	"maps"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file says whether the work breaks a living or delivered requirement.

// enforcedGuards returns those of the requirements that the change neither amends nor removes.
func (j *judge) enforcedGuards() []Guard {
	return lists.Filter(j.Guards, func(guard Guard) bool { return !guard.Exempt })
}

func (j *judge) findGuardedTests() {
	j.guardsOf = map[string][]Guard{}
	for _, guard := range j.Guards {
		for _, test := range j.standingTests(guard.Tests) {
			j.guardsOf[test.ID] = append(j.guardsOf[test.ID], guard)
		}
	}
}

// standingTests returns the named tests that passed at the base. If only the base gave no report, any may have.
func (j *judge) standingTests(names []string) []testreport.Test {
	var tests []testreport.Test
	for _, name := range names {
		found := j.base.Find(name)
		if j.base.Report == nil && j.after.Report != nil {
			found = j.after.Find(name)
			if len(found) == 0 {
				found = []testreport.Test{{ID: name}}
			}
		}
		for _, test := range found {
			isListed := slices.ContainsFunc(tests, func(other testreport.Test) bool { return other.ID == test.ID })
			if !isListed && (j.passedAtBase(test.ID) || j.base.Report == nil) {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// checkGuards refuses work that breaks or loses a requirement's test.
func (j *judge) checkGuards() {
	j.replaced = map[string][]string{}
	var allFailing []string
	for _, guard := range j.enforcedGuards() {
		var failing, lost []string
		for _, test := range j.standingTests(guard.Tests) {
			switch {
			case j.passes(test.ID):
			case j.isLost(test):
				lost = append(lost, test.ID)
			default:
				failing = append(failing, test.ID)
			}
		}
		j.noteIfUnguarded(guard)
		amend := fmt.Sprintf("if %s itself is to change, amend or remove it with `dotclaude spec amend`", guard.ID)
		if len(failing) > 0 {
			j.refuse(store.CodeBreaksRequirement,
				fmt.Sprintf("the work breaks %s: %s passed without it, and now fails", guard.ID, list(failing)),
				"mend the code and commit; "+amend)
			allFailing = append(allFailing, failing...)
		}
		if len(lost) > 0 && len(j.replacements(guard)) > 0 {
			j.replaced[guard.ID] = lost
		} else if len(lost) > 0 {
			j.refuse(store.CodeBreaksRequirement,
				fmt.Sprintf("the work takes away the proof of %s: %s is gone or skipped", guard.ID, list(lost)),
				fmt.Sprintf("bring it back, or name the test that takes its place in a commit with the line "+
					"`Proves: %s <test>`; %s", guard.ID, amend))
		}
	}
	if len(allFailing) > 0 {
		j.showOutput(allFailing)
	}
}

// noteIfUnguarded notes a requirement of which a test passes neither with the work nor without it.
func (j *judge) noteIfUnguarded(guard Guard) {
	failing := lists.Filter(guard.Tests, func(name string) bool {
		return len(j.standingTests([]string{name})) == 0 && !j.nowPasses(name)
	})
	if len(failing) > 0 {
		j.unguarded = append(j.unguarded, guard.ID)
	}
	isDue := func(name string) bool { return !slices.Contains(j.Later, name) }
	if slices.ContainsFunc(failing, isDue) && len(j.verdict.Unguarded) < maxRefusals {
		j.verdict.Unguarded = append(j.verdict.Unguarded, guard.ID)
	}
}

// nowPasses reports whether a name means a test that passes with the work.
func (j *judge) nowPasses(name string) bool {
	return slices.ContainsFunc(idsOf(j.after.Find(name)), j.passes)
}

// replacements returns the passing tests that the work names for a guard. What proofs.yaml has named all along is none.
func (j *judge) replacements(guard Guard) []testreport.Test {
	tests, _ := j.resolve(j.Trailers[guard.ID])
	listed, _ := j.resolve(j.Listed[guard.ID])
	for _, test := range listed {
		if !j.guards(guard.ID, test.ID) && !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// guards reports whether a test stands for a requirement already.
func (j *judge) guards(requirement, test string) bool {
	return slices.ContainsFunc(j.guardsOf[test], func(guard Guard) bool { return guard.ID == requirement })
}

// requirementsOf returns the ids of the requirements that some tests stand for.
func (j *judge) requirementsOf(tests []string) []string {
	ids := map[string]bool{}
	for _, test := range tests {
		for _, guard := range j.guardsOf[test] {
			ids[guard.ID] = true
		}
	}
	return sortedIDs(maps.Keys(ids))
}
