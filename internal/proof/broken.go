package proof

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file says whether the work broke a test.

// checkNothingBroke compares the work with its base. wanted are tests whose failure would refuse the move even if they
// were red already.
func (j *judge) checkNothingBroke(ctx context.Context, wanted []string) (err error) {
	j.base, err = j.runs.get(ctx, j.Sides.Base)
	if err == nil && j.base.Unprepared {
		// An install that the network broke would hide all that the work breaks.
		j.base, err = j.runs.again(ctx, j.Sides.Base)
	}
	if err != nil {
		return err
	}
	if j.base.Fault != "" && !j.base.Unprepared {
		j.warn("the tests gave no result without the work, so it is not known which of them it broke: %s", j.base.Fault)
	}
	j.verdict.NoReport = j.after.Report == nil && j.base.Report == nil
	if err := j.confirmFailures(ctx, wanted); err != nil {
		return err
	}
	j.sortOutcomes()
	j.findGuardedTests()
	j.checkGuards()
	j.checkOtherTests()
	j.checkTestsRun()
	return nil
}

// passedAtBase reports whether a test passed without the work, if only in the second run.
func (j *judge) passedAtBase(id string) bool {
	return j.base.Outcome(id) == testreport.Passed || j.secondBase.Outcome(id) == testreport.Passed
}

// checkTestsRun is about a command that fails without naming any test, with the work and without it.
func (j *judge) checkTestsRun() {
	if j.refused() || !j.runsNoTest() {
		return
	}
	message := fmt.Sprintf("`%s` fails with exit %d in the scratch checkout, and reports no test",
		j.Command, j.after.Exit)
	if len(j.Guards) == 0 {
		j.warn("%s; it is the same without the work", message)
		return
	}
	j.refuseSetup(message + ", so the living requirements cannot be checked")
	j.verdict.Output = j.after.Output
}

func (j *judge) runsNoTest() bool {
	return len(j.after.Tests()) == 0 && j.second.Exit != 0 && j.base.Exit != 0
}

// confirmFailures runs a side again if a failure there decides something.
func (j *judge) confirmFailures(ctx context.Context, wanted []string) (err error) {
	j.secondBase = j.base
	j.unsure = map[string]bool{}
	for _, unit := range j.base.Unbuilt() {
		j.unsure[unit] = true
	}
	excuses := false
	for _, test := range j.base.Tests() {
		if test.Outcome == testreport.Failed {
			j.unsure[test.Unit] = true // the failure may have been a crash
			excuses = excuses || !j.passes(test.ID)
		}
	}
	if excuses {
		j.secondBase, err = j.runs.again(ctx, j.Sides.Base)
	}
	if err == nil && j.needsSecondRun(wanted) {
		j.second, err = j.runs.again(ctx, j.Sides.After)
	}
	return err
}

func (j *judge) needsSecondRun(wanted []string) bool {
	failed := func(id string) bool { return j.after.Outcome(id) == testreport.Failed }
	if len(j.brokenIn(j.after)) > 0 || len(j.newlyUnbuilt(j.after)) > 0 || slices.ContainsFunc(wanted, failed) {
		return true
	}
	// A crash leaves tests unreached.
	return j.after.Exit != 0 && (j.base.Exit == 0 || slices.ContainsFunc(j.base.Tests(), j.wasLost))
}

// brokenIn returns the tests that fail in a run of the work, or no longer build there, and were not red already.
func (j *judge) brokenIn(run Result) []string {
	var ids []string
	for _, test := range run.Tests() {
		if test.Outcome == testreport.Failed && !j.wasRed(test) {
			ids = append(ids, test.ID)
		}
	}
	if run.Report != nil && len(run.Unbuilt()) == 0 {
		return ids
	}
	for _, test := range j.base.Tests() {
		if test.Outcome == testreport.Passed && run.DidNotBuild(test) {
			ids = append(ids, test.ID)
		}
	}
	return ids
}

// wasRed reports whether a test failed at the base, or was there and gave no result.
func (j *judge) wasRed(test testreport.Test) bool {
	outcome := j.base.Outcome(test.ID)
	if j.passedAtBase(test.ID) {
		return false
	}
	return outcome == testreport.Failed || (outcome == testreport.NotRun && !j.isNew(test))
}

// newlyUnbuilt returns the packages and files that do not build in a run of the work, unless they did not at the base.
func (j *judge) newlyUnbuilt(run Result) []string {
	if j.base.Report == nil {
		return nil
	}
	return lists.Filter(run.Unbuilt(), func(unit string) bool { return !slices.Contains(j.base.Unbuilt(), unit) })
}

// sortOutcomes counts the tests that pass with the work, and notes those that are flaky or were red already.
func (j *judge) sortOutcomes() {
	var red []string
	for _, test := range j.after.Tests() {
		switch {
		case test.Outcome == testreport.Passed:
			j.verdict.Passed++
		case test.Outcome != testreport.Failed:
		case j.passes(test.ID):
			j.flaky[test.ID] = true
		case j.wasRed(test):
			red = append(red, test.ID)
		}
	}
	newlyUnbuilt := j.newlyUnbuilt(j.after)
	for _, unit := range j.after.Unbuilt() {
		if !slices.Contains(newlyUnbuilt, unit) {
			red = append(red, unit)
		}
	}
	j.verdict.Red = sample(red)
}

// broken returns the tests that the work broke, and that did not pass in the second run either.
func (j *judge) broken() []string { return slices.DeleteFunc(j.brokenIn(j.after), j.passes) }

// lostTests returns the tests that ran at the base, and that are gone or skipped with the work.
func (j *judge) lostTests() []testreport.Test { return lists.Filter(j.base.Tests(), j.wasLost) }

func (j *judge) wasLost(atBase testreport.Test) bool {
	return atBase.Outcome != testreport.Skipped && j.isLost(atBase)
}

func (j *judge) isLost(test testreport.Test) bool {
	switch j.after.Outcome(test.ID) {
	case testreport.Passed, testreport.Failed:
		return false
	case testreport.NotRun:
		if j.after.DidNotBuild(test) {
			return false
		}
	}
	return j.second.Outcome(test.ID) != testreport.Passed
}

// checkOtherTests refuses work that breaks a test of no requirement, the build, or the command as a whole.
func (j *judge) checkOtherTests() {
	const fix = "mend that and commit"
	broken := lists.Filter(j.broken(), func(id string) bool {
		return !slices.ContainsFunc(j.guardsOf[id], func(guard Guard) bool { return !guard.Exempt })
	})
	unbuilt := lists.Filter(j.newlyUnbuilt(j.after), func(unit string) bool {
		return slices.Contains(j.second.Unbuilt(), unit)
	})
	failsAsWhole := j.after.Exit != 0 && j.second.Exit != 0
	switch {
	case len(unbuilt) > 0:
		j.refuse(store.CodeVerifyFailed, "with the work, these tests do not build or load: "+list(unbuilt), fix)
	case len(broken) > 0 && j.after.Report != nil:
		j.refuse(store.CodeVerifyFailed, "these tests fail with the work, and did not without it: "+list(broken), fix)
	case j.refused() && len(broken) == 0:
		return
	case failsAsWhole && (len(broken) > 0 || (j.base.Exit == 0 && !j.onlyFlakes())):
		message := fmt.Sprintf("`%s` fails with exit %d, and passed without the work", j.Command, j.after.Exit)
		j.refuse(store.CodeVerifyFailed, message, fix)
	default:
		return
	}
	j.showOutput(broken)
}

// onlyFlakes reports whether tests failed with the work, and each passed in the other run.
func (j *judge) onlyFlakes() bool {
	for _, test := range j.second.Tests() {
		if test.Outcome == testreport.Failed && j.passes(test.ID) {
			j.flaky[test.ID] = true
		}
	}
	return len(j.flaky) > 0
}
