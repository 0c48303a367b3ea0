package store

import (
	"fmt"
	"strings"

	"dotclaude/internal/sys/lists"
)

// Terms are what a package's work was held to when it was first claimed. A verify compares them with what holds then,
// so that no edit can weaken them unseen. They are recorded only in a project that sets `proof` or `review`.
type Terms struct {
	// Tests, Files and Reports are the settings of `proof`, and Review is that of `review`.
	Tests   string   `json:"tests,omitempty"`
	Files   []string `json:"files,omitempty"`
	Reports []string `json:"reports,omitempty"`
	Review  string   `json:"review,omitempty"`
	// Config is the digest of config.yaml.
	Config string `json:"config,omitempty"`
	// Type and Verify are the change's.
	Type   ChangeType `json:"type,omitempty"`
	Verify string     `json:"verify,omitempty"`
	// Untested has the digests of the change's requirements that were exempt from proof.
	Untested []string `json:"untested,omitempty"`
}

// Proof is what the project's tests showed of a package's work. A verify records it, and so does a merge that they
// refused. Its size does not depend on that of the test suite.
type Proof struct {
	// Command is the `proof.tests` that ran.
	Command string `json:"command"`
	// Passed counts the tests that passed with the work.
	Passed int `json:"passed"`
	// NoReport says that the command named no tests, and was judged by its exit code alone.
	NoReport bool      `json:"no_report,omitempty"`
	Bindings []Binding `json:"bindings,omitempty"`
	// Red has the tests that fail with the work and without it. Flaky has those that failed in one run of two.
	Red   TestSample `json:"red,omitzero"`
	Flaky TestSample `json:"flaky,omitzero"`
	// Unguarded has the ids of the living and delivered requirements of which a test does not pass without the work
	// either, so that it cannot say whether the work breaks them. What was delivered after the work's base is left out.
	Unguarded []string `json:"unguarded,omitempty"`
	// Doubts must be answered by an approval.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Refused has the reasons for which the verify or the merge failed.
	Refused []Refusal `json:"refused,omitempty"`
}

// TestSample names the first few of some tests, and counts them all.
type TestSample struct {
	Count int      `json:"count"`
	IDs   []string `json:"ids"`
}

// String words the tests. Their ids may have commas and spaces, so each stands in quotes.
func (t TestSample) String() string {
	text := strings.Join(lists.Map(t.IDs, func(id string) string { return `"` + id + `"` }), ", ")
	if more := t.Count - len(t.IDs); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// Binding says that a test shows a requirement, or why no test does.
type Binding struct {
	// Requirement is an id such as REQ-7, and Digest that of its wording. Both are empty for the test of a fix
	// that was named for no requirement.
	Requirement string `json:"requirement,omitempty"`
	Digest      string `json:"digest,omitempty"`
	// Test passed with the work. It is empty if Before says that there is none.
	Test   string `json:"test,omitempty"`
	Before Before `json:"before"`
	// Replaces has the requirement's earlier tests that the work removed or skipped.
	Replaces []string `json:"replaces,omitempty"`
	// Kept says that an earlier verify saw Before, and that this one only saw the test pass.
	Kept bool `json:"kept,omitempty"`
}

// Before is what became of a test without the work.
type Before string

// What can be said of a test, from the strongest evidence to the weakest.
const (
	// BeforeFailed: it ran and failed, twice.
	BeforeFailed Before = "failed"
	// BeforeDidNotBuild: its file or package did not build or load, so it might have passed.
	BeforeDidNotBuild Before = "did-not-build"
	// BeforeInSource: it is new and stands in a source file, so it could not be run without the work.
	BeforeInSource Before = "in-source"
	// BeforeAdopted: it passed, and a change of the type adopt records what the code does already.
	BeforeAdopted Before = "adopted"
	// BeforePassed: it was not seen to fail. It guards the requirement, and shows nothing of the work.
	BeforePassed Before = "passed"
)

// Why a binding has no test.
const (
	// BeforeExitCode: the command gave no report. It failed without the work, and passed with it.
	BeforeExitCode Before = "exit-code"
	// BeforeUntested: the requirement's text exempts it.
	BeforeUntested Before = "untested"
	// BeforeDeferred: another package satisfies the requirement too, and it is left to that one.
	BeforeDeferred Before = "deferred"
)

// Doubt is something that honest work may do as well as lazy work, so that a reviewer has to judge it.
type Doubt struct {
	Kind DoubtKind `json:"kind"`
	// Requirements are the ids of those that it touches.
	Requirements []string   `json:"requirements,omitempty"`
	Tests        TestSample `json:"tests,omitzero"`
	Message      string     `json:"message"`
}

// String words the doubt with its requirements and tests.
func (d Doubt) String() string {
	text := d.Message
	if len(d.Requirements) > 0 {
		text = strings.Join(d.Requirements, ", ") + ": " + text
	}
	if d.Tests.Count > 0 {
		text += ": " + d.Tests.String()
	}
	return text
}

// DoubtKind names a kind of [Doubt]. It is stable across releases.
type DoubtKind string

// The kinds of doubt.
const (
	// DoubtTestGone: a test that ran without the work is gone.
	DoubtTestGone DoubtKind = "test-gone"
	// DoubtTestSkipped: a test that ran without the work is skipped.
	DoubtTestSkipped DoubtKind = "test-skipped"
	// DoubtProofReplaced: a requirement's test is gone or skipped, and another takes its place.
	DoubtProofReplaced DoubtKind = "proof-replaced"
	// DoubtEarlierFails: a test, as it was before the work edited it, fails on the new code.
	DoubtEarlierFails DoubtKind = "earlier-version-fails"
	// DoubtEarlierDoesNotBuild: the tests, as they were before the work edited them, no longer build.
	DoubtEarlierDoesNotBuild DoubtKind = "earlier-version-does-not-build"
	// DoubtOldTest: a named test was there already, and only did not build without the work.
	DoubtOldTest DoubtKind = "old-test-did-not-build"
	// DoubtFlaky: a requirement's test passed without the work, and failed in one of two runs with it.
	DoubtFlaky DoubtKind = "flaky"
	// DoubtReworded: a requirement was reworded, its old tests pass, and none failed without the work.
	DoubtReworded DoubtKind = "reworded"
	// DoubtWeakened: the type, an exemption, a verify command or `proof` differs from the package's [Terms], or its
	// base is not what it was at the first claim.
	DoubtWeakened DoubtKind = "weakened"
)
