// Package testreport reads what a test runner reported, and gives each test an id that is the same in every run.
// docs/test-reports.md lists the formats and the ids.
package testreport

import (
	"path"
	"slices"
	"strings"
)

// Outcome is how a test ended.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped" // also a test that is marked as to do, or as expected to fail
	NotRun  Outcome = ""        // the report lacks the test, or the runner never reached it
)

// wholeProject is the unit that stands for all of them, where a compiler stops at the first error.
const wholeProject = "."

// Test is one test of a report. Tests that a runner cannot tell apart are one Test, which passed only if all did.
type Test struct {
	// ID is the same across runs, checkouts and machines. It is one line without control characters.
	ID string
	// Name is the test's own title, without its file, package, class or enclosing blocks.
	Name string
	// Unit is what builds or loads as one: a Go package, a file, a class or a binary. It is empty if unknown.
	Unit string
	// File is the path from the project's root, if the report gives one.
	File    string
	Outcome Outcome
}

// Report is the result of one run of the tests. The zero value is a report of no tests.
// It is safe for concurrent reading.
type Report struct {
	tests   []Test            // sorted by ID
	unbuilt []string          // sorted
	outputs map[string]string // by ID, for failed tests
}

// Tests returns the tests, sorted by their ids, which are unique. The caller must not change the slice.
func (r *Report) Tests() []Test { return slices.Clip(r.tests) }

// Test returns the test with exactly this id.
func (r *Report) Test(id string) (Test, bool) {
	i, found := slices.BinarySearchFunc(r.tests, id, func(t Test, id string) int { return strings.Compare(t.ID, id) })
	if !found {
		return Test{}, false
	}
	return r.tests[i], true
}

// Outcome returns how the test with this id ended, or NotRun if the report lacks it.
func (r *Report) Outcome(id string) Outcome {
	test, _ := r.Test(id)
	return test.Outcome
}

// Find returns the test whose id is name. If there is none, it returns every test whose short name is name,
// or whose id ends in a separator and name. One result means that the name will do in place of the id.
func (r *Report) Find(name string) []Test {
	if test, ok := r.Test(name); ok {
		return []Test{test}
	}
	if name == "" {
		return nil
	}
	var found []Test
	for _, test := range r.tests {
		if test.Name == name || hasTail(test.ID, name) {
			found = append(found, test)
		}
	}
	return found
}

// CanMean reports whether a name, as a person types it, can stand for the test with the id. It is for a caller that has
// no report to [Report.Find] the name in.
func CanMean(name, id string) bool { return name == id || hasTail(id, name) }

func hasTail(id, tail string) bool {
	head, ok := strings.CutSuffix(id, tail)
	if !ok {
		return false
	}
	for _, separator := range []string{" > ", "::", "/", "."} {
		if strings.HasSuffix(head, separator) {
			return true
		}
	}
	return false
}

// Unbuilt returns the units that did not build or load, sorted. They are not among the Tests.
// The unit "." means that nothing built.
func (r *Report) Unbuilt() []string { return slices.Clip(r.unbuilt) }

// DidNotBuild reports whether t, a test from another run's report, is missing from this one because its unit
// did not build or load. If the unit of t is unknown, any such unit counts.
func (r *Report) DidNotBuild(t Test) bool {
	if len(r.unbuilt) == 0 || r.Outcome(t.ID) != NotRun {
		return false
	}
	if t.Unit == "" || r.isUnbuilt(t.Unit) || r.isUnbuilt(wholeProject) {
		return true
	}
	if !strings.HasSuffix(t.Unit, ".py") {
		return false
	}
	// Only pytest fails to load a whole folder. A report without file names spells that folder like a module.
	for dir := path.Dir(t.Unit); dir != path.Dir(dir); dir = path.Dir(dir) {
		if r.isUnbuilt(dir) || r.isUnbuilt(dir+".py") {
			return true
		}
	}
	return false
}

func (r *Report) isUnbuilt(unit string) bool {
	_, found := slices.BinarySearch(r.unbuilt, unit)
	return found
}

// Output returns the start of a failed test's message. It is empty for any other test, and for the later ones
// where thousands failed.
func (r *Report) Output(id string) string { return r.outputs[id] }
