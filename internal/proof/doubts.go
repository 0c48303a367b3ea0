package proof

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file finds what the work did to tests that were there, where that may well be honest.

func (j *judge) doubt(kind store.DoubtKind, requirements, tests []string, message string) {
	const maxRequirements = 50
	j.verdict.Doubts = append(j.verdict.Doubts, store.Doubt{
		Kind: kind, Requirements: requirements[:min(len(requirements), maxRequirements)],
		Tests: sample(tests), Message: message,
	})
}

// doubtTests makes one doubt of the tests that stand for requirements, and another of the rest.
// The tests of a requirement that is removed are meant to go.
func (j *judge) doubtTests(kind store.DoubtKind, tests []string, message string) {
	var guarded, others []string
	for _, id := range tests {
		switch guards := j.guardsOf[id]; {
		case len(guards) == 0:
			others = append(others, id)
		case slices.ContainsFunc(guards, func(guard Guard) bool { return !guard.Removed }):
			guarded = append(guarded, id)
		}
	}
	if len(guarded) > 0 {
		j.doubt(kind, j.requirementsOf(guarded), guarded, message)
	}
	if len(others) > 0 {
		j.doubt(kind, nil, others, message)
	}
}

func (j *judge) doubtLostTests() {
	lost := idsOf(j.lostTests())
	// The tests of an amended requirement give way to those that show its new wording.
	for _, requirement := range j.Requirements {
		isOld := func(id string) bool { return j.guards(requirement.ID, id) }
		if old := lists.Filter(lost, isOld); len(old) > 0 && len(j.boundTo(requirement.ID)) > 0 {
			j.replaced[requirement.ID] = old
		}
	}
	replaced := map[string]bool{}
	for _, id := range sortedIDs(maps.Keys(j.replaced)) {
		j.doubt(store.DoubtProofReplaced, []string{id}, j.replaced[id],
			list(j.boundTo(id))+" takes the place of a test that is gone or skipped")
		for _, test := range j.replaced[id] {
			replaced[test] = true
		}
	}
	var gone, skipped []string
	for _, id := range lost {
		switch {
		case replaced[id]:
		case j.after.Outcome(id) == testreport.Skipped:
			skipped = append(skipped, id)
		default:
			gone = append(gone, id)
		}
	}
	j.doubtTests(store.DoubtTestGone, gone, "a test that ran without the work is gone")
	j.doubtTests(store.DoubtTestSkipped, skipped, "a test that ran without the work is skipped")
}

// doubtFlakyGuards is for a requirement's test that the work may have broken for only some of its runs.
func (j *judge) doubtFlakyGuards() {
	unsteady := lists.Filter(slices.Sorted(maps.Keys(j.flaky)), func(id string) bool {
		failedOnce := j.base.Outcome(id) == testreport.Passed && j.after.Outcome(id) == testreport.Failed
		return failedOnce && len(j.guardsOf[id]) > 0
	})
	j.doubtTests(store.DoubtFlaky, unsteady, "its test passed without the work, and failed in one of two runs with it")
}

// doubtBrokenSinceClaim is for a requirement that is broken at the base, and was not when the work was first claimed.
// The commit that broke it does not count as the package's, but may have been made for it.
func (j *judge) doubtBrokenSinceClaim(ctx context.Context) error {
	if j.Sides.Claimed.Commit == "" || len(j.unguarded) == 0 {
		return nil
	}
	then, err := j.runs.get(ctx, j.Sides.Claimed)
	if err != nil {
		return err
	}
	for _, guard := range j.enforcedGuards() {
		var broken []string
		for _, name := range guard.Tests {
			for _, test := range then.Find(name) {
				if test.Outcome == testreport.Passed && !j.passedAtBase(test.ID) && !j.passes(test.ID) {
					broken = append(broken, test.ID)
				}
			}
		}
		if len(broken) > 0 && slices.Contains(j.unguarded, guard.ID) {
			j.doubt(store.DoubtWeakened, []string{guard.ID}, broken,
				"its test passed at the first claim, and a commit that does not count as this work has broken it since")
		}
	}
	return nil
}

func (j *judge) boundTo(requirement string) []string {
	var tests []string
	for _, binding := range j.verdict.Bindings {
		if binding.Requirement == requirement && binding.Test != "" {
			tests = append(tests, binding.Test)
		}
	}
	return tests
}

// doubtEarlierVersions runs the tests as they were before the work edited them, on the new code.
func (j *judge) doubtEarlierVersions(ctx context.Context) error {
	side := j.Sides.Earlier
	if side.Commit == "" {
		return nil
	}
	const fails = "the earlier version of a test that the work changed fails on the new code"
	if j.verdict.NoReport {
		failed, err := j.confirmed(ctx, side, func(run Result) bool { return run.Exit != 0 && j.base.Exit == 0 })
		if failed {
			j.doubt(store.DoubtEarlierFails, nil, nil, fails)
		}
		return err
	}
	first, err := j.runs.get(ctx, side)
	if err != nil {
		return err
	}
	if first.Fault != "" {
		message := fmt.Sprintf("the earlier versions of %s gave no result on the new code: %s",
			list(side.Files), first.Fault)
		j.doubt(store.DoubtEarlierDoesNotBuild, nil, nil, message)
		return nil
	}
	// What is red with the work and without it says nothing of the work's edits.
	tests := lists.Filter(j.base.Tests(), func(test testreport.Test) bool {
		mattered := test.Outcome == testreport.Passed || (test.Outcome == testreport.Failed && j.passes(test.ID))
		return mattered && (first.Outcome(test.ID) == testreport.Failed || first.DidNotBuild(test))
	})
	if len(tests) == 0 {
		return nil
	}
	second, err := j.runs.again(ctx, side)
	if err != nil {
		return err
	}
	var failing, unbuilt []string
	for _, test := range tests {
		switch {
		case second.Outcome(test.ID) == testreport.Passed:
			j.flaky[test.ID] = true
		case first.DidNotBuild(test):
			unbuilt = append(unbuilt, test.ID)
		default:
			failing = append(failing, test.ID)
		}
	}
	j.doubtTests(store.DoubtEarlierFails, failing, fails)
	j.doubtTests(store.DoubtEarlierDoesNotBuild, unbuilt, "the earlier tests no longer build or load with the new code")
	return nil
}
