package proof

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

// recorded gives each commit the result that it has.
type recorded map[string]Result

func (r recorded) Run(_ context.Context, side Side) (Result, error) { return r[side.Commit], nil }

// suite reads a report of that many tests, whose lines in TAP come from a function.
func suite(t testing.TB, tests int, line func(n int) string) Result {
	var tap strings.Builder
	tap.WriteString("TAP version 13\n")
	for n := 1; n <= tests; n++ {
		tap.WriteString(line(n) + "\n")
	}
	fmt.Fprintf(&tap, "1..%d\n", tests)
	file := filepath.Join(t.TempDir(), "stdout")
	if err := os.WriteFile(file, []byte(tap.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := testreport.Read(testreport.Source{Stdout: file})
	if err != nil {
		t.Fatal(err)
	}
	return Result{Report: report, Exit: min(1, strings.Count(tap.String(), "not ok"))}
}

// upheaval is work that mends a quarter of the tests, renames a quarter, skips a quarter and leaves the rest red.
func upheaval(t testing.TB, tests int) (Runner, Case) {
	quarters := func(lines ...string) Result {
		return suite(t, tests, func(n int) string { return fmt.Sprintf(lines[n%4], n, n) })
	}
	const passes, fails = "ok %d - test %d", "not ok %d - test %d"
	runner := recorded{
		"base":  quarters(fails, passes, passes, fails),
		"after": quarters(passes, "ok %d - renamed %d", passes+" # SKIP", fails),
	}
	base := Side{Commit: "base"}
	return runner, Case{
		Sides:        Sides{After: Side{Commit: "after"}, Base: base, Before: base, Earlier: base},
		Requirements: []Requirement{{ID: "REQ-1"}},
	}
}

func TestAProofDoesNotGrowWithTheSuite(t *testing.T) {
	sizes := map[int]int{}
	for _, tests := range []int{400, 40_000} {
		runner, c := upheaval(t, tests)
		verdict, err := Judge(t.Context(), runner, c)
		if err != nil || len(verdict.Refused) > 0 {
			t.Fatal(err, verdict.Refused)
		}
		if verdict.Red.Count != tests/4 || len(verdict.Bindings) != maxBound || len(verdict.Doubts) != 3 {
			t.Fatalf("%d tests gave %+v", tests, verdict.Proof)
		}
		sizes[tests] = len(jsonline.String(verdict.Proof))
	}
	// Only the numbers in it are longer.
	if sizes[40_000] > sizes[400]*11/10 {
		t.Errorf("the sizes by the number of tests are %v", sizes)
	}
}

func TestANewCaseIsBoundWithoutTheOldTestThatRunsIt(t *testing.T) {
	lines := func(exit int, lines ...string) Result {
		result := suite(t, len(lines), func(n int) string { return lines[n-1] })
		result.Exit = exit
		return result
	}
	runner := recorded{
		"base":   lines(0, "ok - Table", "ok - Table/old"),
		"before": lines(1, "not ok - Table", "ok - Table/old", "not ok - Table/new", "not ok - New", "not ok - New/a"),
		"after":  lines(0, "ok - Table", "ok - Table/old", "ok - Table/new", "ok - New", "ok - New/a"),
	}
	sides := Sides{After: Side{Commit: "after"}, Base: Side{Commit: "base"}, Before: Side{Commit: "before"}}
	verdict, err := Judge(t.Context(), runner, Case{Sides: sides, Requirements: []Requirement{{ID: "REQ-1"}}})
	bound := lists.Map(verdict.Bindings, func(b store.Binding) string { return b.Test })
	if err != nil || !slices.Equal(bound, []string{"New", "New/a", "Table/new"}) {
		t.Errorf("bound %q: %v", bound, err)
	}
}

func BenchmarkJudge100000Tests(b *testing.B) {
	runner, c := upheaval(b, 100_000)
	for b.Loop() {
		if verdict, err := Judge(b.Context(), runner, c); err != nil || len(verdict.Bindings) == 0 {
			b.Fatal(err, verdict.Refused)
		}
	}
}

func TestTrailersAsPeopleTypeThem(t *testing.T) {
	named, malformed := Trailers("Lock it\r\n\r\nproves: req-007 TestLock\r\n\r\n" +
		"  Proves : REQ-8: locks after five tries, or more \n" +
		"Proves: REQ-7 TestLock\nProves: REQ-9\nIt proves: nothing\n")
	want := bindings.Set{"REQ-7": {"TestLock"}, "REQ-8": {"locks after five tries, or more"}}
	if !reflect.DeepEqual(named, want) || !reflect.DeepEqual(malformed, []string{"Proves: REQ-9"}) {
		t.Errorf("got %q and %q", named, malformed)
	}
}

func TestWhichPathsAreTests(t *testing.T) {
	usual := TestFiles(nil)
	for path, want := range map[string]bool{
		"auth/lock_test.go": true, "auth/testdata/a.json": true, "src/a.test.tsx": true, "src/a.spec.js": true,
		"src/__snapshots__/a.snap": true, "pkg/test_a.py": true, "conftest.py": true, "test.js": true,
		"app/src/test/java/LockTest.java": true, "tests/lock.rs": true,
		"auth/lock.go": false, "internal/spec/lock.go": false, "src/latest.js": false, "src/contest.py": false,
	} {
		if usual(path) != want {
			t.Errorf("%s is a test: %t", path, !want)
		}
	}
	own := TestFiles([]string{"checks/", "*.t", "!keep.t"})
	if !own("a/checks/b") || !own("a.t") || own("keep.t") || own("a_test.go") {
		t.Error("the project's patterns do not replace the usual ones")
	}
}

func TestOnlyAnAddedCheckLeavesAVerifyCommandAsStrong(t *testing.T) {
	for now, want := range map[string]int{
		"make test": 0, "make test && make lint": 0,
		"true": 1, "make test || true": 1, "make test && x || true": 1, "make test && x; true": 1, "make test -n": 1,
	} {
		standing := Standing{Package: store.Package{Brief: store.Brief{Verify: now}}}
		if got := len(weakened(Claimed{Verify: "make test"}, standing)); got != want {
			t.Errorf("%s gave %d doubts", now, got)
		}
	}
}
