package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/proof"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

// State is what became of a named test in one run. It is stable across releases.
type State string

// The states of a test that is a [Problem].
const (
	Failed      State = "failed"
	DidNotBuild State = "did-not-build"
	Skipped     State = "skipped"
	// NotFound: the run has no test of that name. It is gone, or the runner never reached it.
	NotFound State = "not-found"
	// Ambiguous: the run has several.
	Ambiguous State = "ambiguous"
)

const (
	passed State = "passed"
	// unknown is the state of every test in a run that gave no report.
	unknown State = "unknown"
)

// Problem is a test that keeps a requirement from holding.
type Problem struct {
	Test  string `json:"test"`
	State State  `json:"state"`
	// Message is a sentence that starts with the test, and Output the start of what a failed one printed.
	Message string `json:"message"`
	Output  string `json:"output,omitempty"`
}

// judge gives a requirement its status. A test counts as passed if it did so in any of the runs.
func (r *Requirement) judge(runs []proof.Result) {
	names := r.Tests
	r.Tests = []string{}
	for _, name := range names {
		seen := lists.Map(runs, func(run proof.Result) Problem { return observe(run, name) })
		problems := lists.Filter(seen, func(p Problem) bool { return p.State != passed })
		pass, didPass := lists.Find(seen, func(p Problem) bool { return p.State == passed })
		test := seen[0].Test
		if didPass {
			test = pass.Test
		}
		if slices.Contains(r.Tests, test) {
			continue
		}
		r.Tests = append(r.Tests, test)
		if !didPass {
			r.Problems = append(r.Problems, problems[0])
		} else if len(problems) > 0 {
			r.Flaky = append(r.Flaky, test)
		}
	}
	switch {
	case slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.State == Failed || p.State == DidNotBuild }):
		r.Status = Broken
	case len(r.Problems) > 0:
		r.Status = Missing
	case len(r.Tests) > 0:
		r.Status = Holds
	}
}

// observe returns what a run says of the test with a name.
func observe(run proof.Result, name string) Problem {
	if run.Report == nil || run.Fault != "" {
		return Problem{Test: name, State: unknown}
	}
	found := run.Find(name)
	if len(found) > 1 {
		ids := lists.Map(found, func(test testreport.Test) string { return test.ID })
		message := fmt.Sprintf("%s is the name of %d tests; write the id of one: %s", name, len(ids), phrase.List(ids))
		return Problem{Test: name, State: Ambiguous, Message: message}
	}
	if len(found) == 0 {
		return observeAbsent(run, name)
	}
	id := found[0].ID
	switch found[0].Outcome {
	case testreport.Passed:
		return Problem{Test: id, State: passed}
	case testreport.Failed:
		return Problem{Test: id, State: Failed, Message: id + " fails", Output: run.Report.Output(id)}
	case testreport.Skipped:
		return Problem{Test: id, State: Skipped, Message: id + " is skipped"}
	default:
		return observeAbsent(run, id)
	}
}

// observeAbsent tells a test that does not build from one that is gone. A report names neither.
func observeAbsent(run proof.Result, name string) Problem {
	unbuilt := run.Unbuilt()
	if unit, found := lists.Find(unbuilt, func(unit string) bool { return liesIn(name, unit) }); found {
		message := name + " did not run: " + unit + " does not build or load"
		return Problem{Test: name, State: DidNotBuild, Message: message}
	}
	if len(unbuilt) > 0 && unitIn(name) == "" {
		message := name + " did not run, and may be in what does not build or load: " + phrase.List(unbuilt)
		return Problem{Test: name, State: DidNotBuild, Message: message}
	}
	message := name + " is not among the tests that ran"
	failedNearby := func(test testreport.Test) bool {
		return test.Outcome == testreport.Failed && liesIn(name, test.Unit)
	}
	if test, found := lists.Find(run.Tests(), failedNearby); found {
		message += "; it is gone, or the runner stopped after " + test.ID + " failed"
	}
	return Problem{Test: name, State: NotFound, Message: message}
}

// liesIn reports whether a test's name starts with a package, file or class, or with the end of its path.
func liesIn(name, unit string) bool {
	for _, separator := range []string{" > ", "::", "."} {
		if unit != "" && strings.HasPrefix(name, unit+separator) {
			return true
		}
	}
	where := unitIn(name)
	return where != "" && (unit == where || strings.HasSuffix(unit, "/"+where))
}

// unitIn returns the file or the Go package that a name starts with. A short name has none, nor do the ids of
// some runners.
func unitIn(name string) string {
	for _, separator := range []string{" > ", "::"} {
		if file, _, found := strings.Cut(name, separator); found && path.Ext(file) != "" {
			return file
		}
	}
	for _, function := range []string{".Test", ".Example", ".Fuzz"} {
		if pkg, _, found := strings.Cut(name, function); found {
			return pkg
		}
	}
	return ""
}
