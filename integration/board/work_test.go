package board

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
)

// noisy has a package whose verify command has three lines, prints 140 KB with links, and fails.
func noisy(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Hour))
	p.draft("noise", "noise", "# Make noise\n", "### REQ-1: Loud\n\nIt is loud.\n")
	p.brief("noise/P1", "noise", "Print a lot", 1, "", "REQ-1")
	p.sh(`f=.dotclaude/spec/changes/noise/packages/P1.md
		sed 's/^verify: .*/verify: "set -e\\ntest -d src\\n.\/check src\/noise"/' $f > new && mv new $f`)
	p.plan("noise")
	p.spec("implement", "noise/P1")
	const line = "\x1b]8;;https://example.com/rules/no-noise\x1b\\no-noise\x1b]8;;\x1b\\ in " +
		"\x1b]8;;file:///a\aa.js\x1b]8;;\a\n"
	p.at(10).verify("noise/P1", "noise", "the first line\n"+strings.Repeat(line, 140_000/len(line))+"FAIL")
	return p
}

func TestAVerifyKeepsItsLinesAndSaysWhatWasCut(t *testing.T) {
	p := noisy(t)
	const command = "<code class=\"lines\">set -e\ntest -d src\n./check src/noise</code>"
	page := p.get("/changes/noise/P1", http.StatusOK)
	has(t, page, command, "only the last 64 KiB are kept",
		"<pre>no-noise in a.js\nno-noise in a.js\n", "FAIL</pre>", command)
	lacks(t, page, "the first line", "8;;", "example.com", "␛")
	has(t, p.get("/", http.StatusOK), "Needs a person", command)

	p.spec("implement", "noise/P1", "--decision", "fix-code")
	p.verify("noise/P1", "noise", "ok")
	latest, _, _ := strings.Cut(p.get("/changes/noise/P1", http.StatusOK), `id="attempt-1"`)
	lacks(t, latest, "are kept")
	has(t, p.get("/changes/noise", http.StatusOK), command)
}

func TestAFailedPackageIsNotCalledDoing(t *testing.T) {
	p := noisy(t)
	has(t, p.words("/changes/noise/P1"), "P1 Print a lot verify failed Next")
	has(t, p.words("/changes/noise"), "verify failed P1 Print a lot")
	has(t, p.words("/requirements/REQ-1"), "verify failed P1 Print a lot")
	p.spec("implement", "noise/P1", "--decision", "fix-code")
	has(t, p.words("/changes/noise/P1"), "P1 Print a lot doing Next")
}

// mostlyByHand has eight packages with long ids. An agent built the last, and one reviewed the third.
func mostlyByHand(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-2*time.Hour))
	p.draft("move", "move", "# Move to the new store\n", "### REQ-1: Same data\n\nNothing is lost.\n")
	ids := []string{
		"migrate-the-customer-tables", "WWWWWWWWWWWWWWWWWWWW", "rewrite-reports", "ORDERS-ARCHIVE",
		"trim-first-rrrrrrrrrrrrrrrrrrrr", "P6", "20261231-0007", "switch-over",
	}
	for i, id := range ids {
		p.brief("move/"+id, fmt.Sprint("part", i), fmt.Sprint("Move part ", i+1), 1, "", "REQ-1")
	}
	p.plan("move")
	for i, id := range ids[:7] {
		p.at(10*i).spec("implement", "move/"+id)
		p.at(10*i+i).finish("move/"+id, fmt.Sprint("part", i))
	}
	p.at(70).spec("implement", "move/switch-over")
	p.at(90).verify("move/switch-over", "part7", "ok")
	p.spec("review", "move/switch-over", "approve")
	p.record(
		run{"move/rewrite-reports", reviewer, "opus", "", 22, 25, 2, 9000, runs.Completed},
		run{"move/switch-over", implementer, "sonnet", "", 70, 90, 20, 50_000, runs.Completed},
	)
	return p.at(120)
}

func TestTheTimelineHasARowForEachPackageThatWasWorkedOn(t *testing.T) {
	p := mostlyByHand(t)
	_, timeline, _ := strings.Cut(p.get("/changes/move", http.StatusOK), `id="move::timeline"`)
	if rows := strings.Count(timeline, "<li>"); rows != 8 {
		t.Errorf("it has %d rows", rows)
	}
	has(t, p.words("/changes/move"), "Timeline At most 1 agent at a time",
		"migrate-the-customer-tables", "no agent", "5m no agent, reviewer",
		"switch-over", "20m implementer A filled bar")
}

func canceled(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Hour))
	p.planRateLimits()
	p.spec("drop", "rate-limits", "--reason", "The load balancer will limit rates instead.")
	p.draft("idea", "idea", "# An idea\n", "")
	p.spec("drop", "idea", "--reason", "Nobody asked for it.")
	return p.at(60)
}

func TestACanceledChangeShowsItsReason(t *testing.T) {
	p := canceled(t)
	page := p.words("/changes/rate-limits")
	has(t, page, "Canceled by demo 5m ago The load balancer will limit rates instead.", "Canceled packages")
	lacks(t, page, "0 of 0")
	has(t, p.words("/changes/idea"), "Canceled by demo", "Nobody asked for it.")
	has(t, p.words("/changes"), "Nobody asked for it.", "The load balancer will")
}
