package integration

import (
	"fmt"
	"maps"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// withProof adds the script commands of transcripts about proof.
func withProof(commands map[string]scriptCommand) map[string]scriptCommand {
	maps.Copy(commands, map[string]scriptCommand{
		"proving": proving, "begin": begin, "proves": proves, "deliver": deliver, "runs": countRuns,
	})
	return commands
}

// shellRunner runs the files tests/*.sh, and prints TAP. In them, `t NAME COMMAND...` is a test and `skip NAME` one
// that is skipped. A file that sources a missing one does not load. Each run adds a line to the file $RUNS.
const shellRunner = `echo run $DOTCLAUDE_TEST_FILES >>"$RUNS"
t() {
	n=$((n + 1)) name=$1
	shift
	if "$@" >/dev/null 2>&1; then echo "ok $n - $name"; else echo "not ok $n - $name" && failed=1; fi
}
skip() { n=$((n + 1)) && echo "ok $n - $1 # SKIP"; }
status=0
for file in tests/*.sh; do
	[ -f "$file" ] || continue
	echo "# file: $file"
	echo "TAP version 13"
	(n=0 failed=0 && . "./$file"; echo "1..$n" && exit $failed) || status=1
done
exit $status
`

// proving is `proving`: `repo`, with shellRunner as `proof.tests` and the test "greets" of src/greet.
func proving(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("RUNS", ts.Getenv("WORK")+"/runs")
	write(ts, "run-tests", shellRunner)
	write(ts, "src/greet", "hello\n")
	write(ts, "tests/greet.sh", "t greets grep -q hello src/greet\n")
	write(ts, ".dotclaude/config.yaml", "proof:\n  tests: sh run-tests\n")
	newRepo(ts, false, nil)
}

// begin is `begin ID TYPE NUMBER...`: a change whose one package P1 satisfies all, and is claimed.
func begin(ts *testscript.TestScript, _ bool, args []string) {
	id, numbers := args[0], args[2:]
	writeChange(ts, false, append([]string{id, "large", "true"}, numbers...))
	replace(ts, false, []string{changes + id + "/change.md", "size:", "type: " + args[1] + `\nsize:`})
	must(ts, "dotclaude", "spec", "specify", id)
	satisfies := "satisfies: []"
	if len(numbers) > 0 {
		satisfies = "satisfies: [REQ-" + strings.Join(numbers, ", REQ-") + "]"
	}
	writeBrief(ts, false, []string{id + "/P1", satisfies})
	must(ts, "dotclaude", "spec", "plan", id)
	must(ts, "dotclaude", "spec", "implement", id+"/P1")
}

// proves is `proves DIR 'REQ-N TEST'...`: an empty commit with those trailers.
func proves(ts *testscript.TestScript, _ bool, args []string) {
	message := "Name the tests\n\nProves: " + strings.Join(args[1:], "\nProves: ")
	must(ts, "git", "-C", args[0], "commit", "-q", "--allow-empty", "-m", message)
}

// deliver is `deliver ID [review flags...]`: it takes a change with a verified P1 to the archive, and commits that.
func deliver(ts *testscript.TestScript, _ bool, args []string) {
	must(ts, "dotclaude", append([]string{"spec", "review", args[0] + "/P1", "approve"}, args[1:]...)...)
	must(ts, "dotclaude", "spec", "merge", args[0]+"/P1")
	must(ts, "dotclaude", "spec", "accept", args[0])
	must(ts, "dotclaude", "spec", "archive", args[0])
	must(ts, "git", "add", ".dotclaude")
	must(ts, "git", "commit", "-qm", "Archive "+args[0])
}

// countRuns is `runs N`: shellRunner has run that often since the last such command. The runs are then on stdout.
func countRuns(ts *testscript.TestScript, _ bool, args []string) {
	seen := ts.ReadFile(ts.Getenv("RUNS"))
	write(ts, ts.Getenv("RUNS"), "")
	if count := fmt.Sprint(strings.Count(seen, "\n")); count != args[0] && args[0] != "any" {
		ts.Fatalf("the tests ran %s times, want %s:\n%s", count, args[0], seen)
	}
	fmt.Fprint(ts.Stdout(), seen)
}
