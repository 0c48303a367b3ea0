// Package proof judges a package's work by the project's tests: which of them failed without it, which it broke, and
// what a reviewer has to look at. It compares results and runs nothing itself. docs/proof.md has the rules.
package proof

import (
	"context"

	"dotclaude/internal/proof/testreport"
)

// Runner runs `proof.tests` on a commit, in a checkout that is prepared for that commit.
type Runner interface {
	Run(ctx context.Context, side Side) (Result, error)
}

// Side is one run of the tests.
type Side struct {
	// Name ends the sentence "running the tests ...", such as "without the work".
	Name   string
	Commit string
	// Files are the test files that were laid over the commit, for a command that narrows its run to them.
	Files []string
	// Again asks for a second run, to confirm the first. Each of the two is reused for itself.
	Again bool
	// Fresh runs the tests even if a result could be reused.
	Fresh bool
	// Trial runs them too, and keeps no result: the machine may still lack what the command needs.
	Trial bool
}

// Result is how one run of the tests ended.
type Result struct {
	// Report is nil if the command gave none, or none that could be used.
	Report *testreport.Report
	Exit   int
	// Output is the end of what the command printed, apart from a report.
	Output string
	// Fault says why the run tells nothing of the code, and is empty if it does. Unprepared says that the fault is
	// a failure of `prepare`.
	Fault      string
	Unprepared bool
	// Reused says that an earlier run of the same code gave this result.
	Reused bool
}

// Outcome returns how a test ended. Without a report, none ran.
func (r Result) Outcome(id string) testreport.Outcome {
	if r.Report == nil {
		return testreport.NotRun
	}
	return r.Report.Outcome(id)
}

// Tests returns the report's tests, if there is one.
func (r Result) Tests() []testreport.Test {
	if r.Report == nil {
		return nil
	}
	return r.Report.Tests()
}

// Find returns the tests that a name can mean; see [testreport.Report.Find].
func (r Result) Find(name string) []testreport.Test {
	if r.Report == nil {
		return nil
	}
	return r.Report.Find(name)
}

// Unbuilt names the packages and files that did not build or load.
func (r Result) Unbuilt() []string {
	if r.Report == nil {
		return nil
	}
	return r.Report.Unbuilt()
}

// DidNotBuild reports whether a test of another run is missing from this one because it did not build or load.
// Runners that compile first, such as Cargo and Maven, then fail without any report.
func (r Result) DidNotBuild(test testreport.Test) bool {
	if r.Report == nil {
		return r.Unprepared || (r.Exit != 0 && r.Fault == "")
	}
	return r.Report.DidNotBuild(test)
}
