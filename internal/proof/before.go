package proof

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/proof/testreport"
	"dotclaude/store"
)

// This file says what became of a test without the work.

// before is for a test that passes with the work. A failure counts only if a second run has it too.
func (j *judge) before(ctx context.Context, test testreport.Test) (store.Before, error) {
	first, err := j.runs.get(ctx, j.Sides.Before)
	if err != nil {
		return "", err
	}
	failed := func(run Result) bool { return run.Outcome(test.ID) == testreport.Failed }
	side, way, holds := j.Sides.Before, store.BeforeFailed, failed
	switch {
	case failed(first):
	case first.Outcome(test.ID) != testreport.NotRun:
		return store.BeforePassed, nil
	case j.standsInSource(test):
		return store.BeforeInSource, nil
	case first.DidNotBuild(test):
		way = store.BeforeDidNotBuild
		holds = func(run Result) bool { return run.DidNotBuild(test) }
	case failed(j.base) && leftOut(first, test):
		side = j.Sides.Base
	default:
		return store.BeforePassed, nil // it was never reached
	}
	confirmed, err := j.confirmed(ctx, side, holds)
	if err != nil || confirmed {
		return way, err
	}
	j.flaky[test.ID] = true
	return store.BeforePassed, nil
}

// confirmed reports whether something is true of two runs of a side.
func (j *judge) confirmed(ctx context.Context, side Side, holds func(Result) bool) (bool, error) {
	first, err := j.runs.get(ctx, side)
	if err != nil || !holds(first) {
		return false, err
	}
	second, err := j.runs.again(ctx, side)
	return err == nil && holds(second), err
}

// standsInSource reports whether a test is new, and was written in a file that is no test file.
func (j *judge) standsInSource(test testreport.Test) bool {
	return j.isNew(test) && mentions(j.Sides.AddedToCode, test) && !mentions(j.Sides.AddedToTests, test)
}

// leftOut reports whether a run was narrowed to other files than that of a test.
func leftOut(run Result, test testreport.Test) bool {
	inUnit := func(other testreport.Test) bool { return other.Unit == test.Unit }
	return run.Report != nil && !slices.ContainsFunc(run.Tests(), inUnit)
}

// qualifying returns the tests that show the work without being named, by what became of them without it.
// Of the many that a failed build takes with it, only the new ones do.
func (j *judge) qualifying(ctx context.Context) (map[store.Before][]testreport.Test, error) {
	first, err := j.runs.get(ctx, j.Sides.Before)
	if err != nil {
		return nil, err
	}
	// A test that did not run is looked for in all of the work's lines. No requirement is given that many.
	const maxExamined = 1000
	examined := 0
	found := map[store.Before][]testreport.Test{}
	for _, test := range j.after.Tests() {
		outcome := first.Outcome(test.ID)
		if outcome == testreport.NotRun && examined >= maxExamined {
			continue
		}
		wasRed := j.base.Outcome(test.ID) == testreport.Failed
		mayQualify := outcome == testreport.Failed || (outcome == testreport.NotRun && (wasRed || j.isNew(test)))
		if test.Outcome != testreport.Passed || !mayQualify {
			continue
		}
		if outcome == testreport.NotRun {
			examined++
		}
		before, err := j.before(ctx, test)
		if err != nil {
			return nil, err
		}
		if before == store.BeforeFailed || (before != store.BeforePassed && j.isNew(test)) {
			found[before] = append(found[before], test)
		}
	}
	found[store.BeforeFailed] = j.withoutOldParents(found[store.BeforeFailed])
	return found, nil
}

// withoutOldParents leaves out a test that was there already and failed along with a subtest. It stands for many other
// cases too, and would still pass if that one were gone.
func (j *judge) withoutOldParents(tests []testreport.Test) []testreport.Test {
	parents := map[string]bool{}
	for _, test := range tests {
		for at := range len(test.ID) {
			if test.ID[at] == '/' || strings.HasPrefix(test.ID[at:], " > ") {
				parents[test.ID[:at]] = true
			}
		}
	}
	return slices.DeleteFunc(tests, func(test testreport.Test) bool { return parents[test.ID] && !j.isNew(test) })
}
