package integration

import (
	"maps"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// withAgents adds the script commands of transcripts about `dotclaude run`.
func withAgents(commands map[string]scriptCommand) map[string]scriptCommand {
	maps.Copy(commands, map[string]scriptCommand{
		"unattended": unattended, "agent": scriptAgent, "outcomes": outcomes, "await": await,
	})
	return commands
}

// shellAgent is an agent of the host `command`. The nth builder of a package runs the nth line of
// $WORK/lines/<P>.build, and its nth reviewer that of <P>.review. Without such a line they do the work, and approve it.
// Each leaves its prompt in $WORK/prompts/<P>.<build|review>.<n>.
const shellAgent = `P=${DOTCLAUDE_PACKAGE#*/} job=build fallback=work
[ "$DOTCLAUDE_ROLE" = reviewer ] && job=review fallback=approve
mkdir -p "$WORK/prompts"
n=$(($(ls "$WORK/prompts" | grep -c "^$P\.$job\.") + 1))
cat >"$WORK/prompts/$P.$job.$n"
save() { git add -A && git commit -q --no-edit -m "${1:-Work}"; }
work() {
	echo "$P $n" >"src/$P"
	echo "t works-$P grep -q $P src/$P" >"tests/$P.sh"
	save "$(printf 'Build %s\n\nProves: REQ-%s works-%s' "$P" "${P#P}" "$P")"
}
approve() { echo "{\"verdict\":\"approve\",\"reason\":\"$1\"}" >"$DOTCLAUDE_VERDICT"; }
reject() { echo "{\"verdict\":\"reject\",\"findings\":[\"$1\"],\"decision\":\"$2\"}" >"$DOTCLAUDE_VERDICT"; }
limit() { [ -z "$1" ] || echo "$1" >"$DOTCLAUDE_RETRY_AFTER"; exit 75; }
hang() { sleep 600 & echo $! >"$WORK/$P.pid" && touch "$WORK/$P.hangs" && wait; }
after() { until [ -e "$WORK/$1" ]; do sleep 0.05; done; }
line=$(sed -n "${n}p" "$WORK/lines/$P.$job" 2>/dev/null)
eval "${line:-$fallback}"
`

// unattended is `unattended ID N...`: `proving`, with shellAgent as the host, and a planned change in which each
// package PN owns src/PN and tests/PN.sh, and satisfies REQ-N.
func unattended(ts *testscript.TestScript, _ bool, args []string) {
	id := args[0]
	write(ts, ts.Getenv("WORK")+"/agent.sh", shellAgent)
	proving(ts, false, nil)
	const config = "proof:\n  tests: sh run-tests\nrun:\n  host: command\n  command: sh \"$WORK/agent.sh\""
	commit(ts, false, []string{".", ".dotclaude/config.yaml=" + config})
	writeChange(ts, false, append([]string{id, "large", "true"}, args[1:]...))
	must(ts, "dotclaude", "spec", "specify", id)
	for _, n := range args[1:] {
		writeBrief(ts, false, []string{
			id + "/P" + n, "satisfies: [REQ-" + n + "]", "owns: [src/P" + n + ", tests/P" + n + ".sh]",
		})
	}
	must(ts, "dotclaude", "spec", "plan", id)
}

// scriptAgent is `agent P.build|P.review LINE...`.
func scriptAgent(ts *testscript.TestScript, _ bool, args []string) {
	write(ts, ts.Getenv("WORK")+"/lines/"+args[0], strings.Join(args[1:], "\n")+"\n")
}

// outcomes is `outcomes P ROLE:OUTCOME...`: these are all the runs on that package.
func outcomes(ts *testscript.TestScript, _ bool, args []string) {
	query := "SELECT substr(agent, 11) || ':' || outcome FROM v_runs WHERE package_id = '" + args[0] + "' ORDER BY id"
	_, rows, _ := strings.Cut(must(ts, "dotclaude", "sql", "--csv", query), "\n")
	if got, want := strings.Join(strings.Fields(rows), " "), strings.Join(args[1:], " "); got != want {
		ts.Fatalf("the runs of %s are %q, want %q", args[0], got, want)
	}
}

// await is `await SCRIPT`: it waits until the shell script succeeds.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); ts.Exec("sh", "-c", args[0]) != nil; {
		if time.Now().After(deadline) {
			ts.Fatalf("still false: %s", args[0])
		}
		time.Sleep(50 * time.Millisecond)
	}
}
