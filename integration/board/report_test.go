package board

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

// history makes the change `sums`. Times are minutes after 09:00, and the report is read at 200.
//
//	change  draft 0, specified 10, planned 20, implementing 30 until now
//	P1      planned 20, doing 30, verified 50, approved 55, done 60
//	P2      planned 20, doing 30, verify fails 40, claimed again 45, verified 70, rejected 80,
//	        verified 100, approved 110, done 130
//	P3      planned 20, doing 60, blocked 70, doing 120, verified 140, rejected 150, until now
//	P4      planned 20, doing 140, verified 160, approved 170, its merge fails 180, until now
//	P5      planned 20, canceled 100
func history(t *testing.T) *project {
	p := newProject(t, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))
	p.draft("sums", "sums", "# Add numbers\n\n## Why\n\nTotals are wrong.\n\n## Out of scope\n\n<!-- a hint -->\n",
		"### REQ-1: Sum\n\nTwo and two make **four**.\n\n### REQ-2: Carry\n\nIt carries.\n")
	p.at(10).spec("specify", "sums")
	packages := map[string]string{"P1": "REQ-1", "P2": "REQ-1", "P3": "REQ-2", "P4": "REQ-2", "P5": "REQ-2"}
	for id, satisfies := range packages {
		p.brief("sums/"+id, id, "Part "+id, 1, "", satisfies)
	}
	p.at(20).spec("plan", "sums")
	p.at(30).spec("implement", "P1")
	p.at(30).spec("implement", "P2")
	p.at(40).verify("P2", "P2", "FAIL")
	p.at(45).spec("implement", "P2", "--decision", "fix-code")
	p.at(50).verify("P1", "P1", "ok")
	p.at(55).spec("review", "P1", "approve")
	p.at(60).spec("merge", "P1")
	p.at(60).spec("implement", "P3")
	p.at(70).spec("block", "P3", "--note", "waits")
	p.at(70).verify("P2", "P2", "ok")
	p.at(80).spec("review", "P2", "reject", "--finding", "It overflows.", "--decision", "fix-code")
	p.at(100).verify("P2", "P2", "better")
	p.at(100).spec("drop", "P5", "--reason", "Not needed.")
	p.at(110).spec("review", "P2", "approve")
	p.at(120).spec("implement", "P3", "--note", "free")
	p.at(130).spec("merge", "P2")
	p.at(140).verify("P3", "P3", "ok")
	p.at(140).spec("implement", "P4")
	p.at(150).spec("review", "P3", "reject", "--finding", "No test.", "--decision", "fix-code")
	p.at(160).verify("P4", "P4", "ok")
	p.at(170).spec("review", "P4", "approve")
	p.sh("echo 'if' >> check && git commit -qam 'Break the standing check'")
	p.at(180).exits(1, "spec", "merge", "P4")
	p.record(
		run{"sums/P1", implementer, "sonnet", "", 30, 50, 10, 40_000, runs.Completed},
		run{"sums/P2", implementer, "sonnet", "resumed", 30, 40, 20, 50_000, runs.TurnLimit},
		run{"sums/P2", implementer, "sonnet", "resumed", 45, 70, 5, 80_000, runs.Completed},
		run{"sums/P2", reviewer, "opus", "", 72, 80, 4, 15_000, runs.Completed},
		run{"sums/P3", implementer, "opus", "", 120, 140, 8, 30_000, runs.Completed},
		run{"sums/P3", implementer, "opus", "", 151, 151, 0, 0, string(store.AgentNotStarted)},
		run{"sums/P4", debugger, "opus", "", 185, 195, 3, 9_000, ""},
		run{"", "Explore", "haiku", "", 5, 6, 2, 1_000, runs.Completed},
	)
	return p.at(200)
}

// spent is a state's entry, from minutes.
func spent(state string, count int, total, median float64) report.Time {
	return report.Time{State: state, Count: count, Seconds: 60 * total, MedianSeconds: 60 * median}
}

func (p *project) expectReport(want report.Report, args ...string) {
	p.Helper()
	var got report.Report
	output := p.exits(0, append([]string{"report", "--json"}, args...)...)
	p.must(json.Unmarshal([]byte(output), &got))
	if !reflect.DeepEqual(got, want) {
		p.Errorf("report %v\n got %+v\nwant %+v", args, got, want)
	}
}

func TestTheReportsFigures(t *testing.T) {
	p := history(t)
	want := report.Report{
		Change: "sums", Changes: 1, Packages: 5,
		PackageTime: []report.Time{
			// P1 10, P2 10, P3 40, P4 120, P5 80.
			spent("planned", 5, 260, 40),
			// P1 20. P2 40 + 20 = 60. P3 10 + 20 + 50 = 80. P4 20 + 20 = 40. The median lies between 40 and 60.
			spent("doing", 4, 200, 50),
			// P1 5, P2 10 + 10, P3 10, P4 10.
			spent("verified", 4, 45, 10),
			// P1 5, P2 20, P4 10.
			spent("approved", 3, 35, 10),
			spent("blocked", 1, 50, 50),
		},
		ChangeTime: []report.Time{
			spent("draft", 1, 10, 10),
			spent("specified", 1, 10, 10),
			spent("planned", 1, 10, 10),
			spent("implementing", 1, 170, 170),
			spent("accepted", 0, 0, 0),
		},
		// Doing again: P2 from 40 to 70 and from 80 to 100, P3 from 150, P4 from 180.
		// That is 30 + 20 + 50 + 20.
		Rework: report.Rework{Packages: 3, FailedVerifies: 1, Rejections: 2, FailedMerges: 1, Seconds: 120 * 60},
		Agents: []report.Agent{
			// The resumed agent's 80,000 tokens include its first 50,000, so 40,000 + 80,000. 20 + 10 + 25 minutes.
			{
				Agent: implementer, Host: "claude", Model: "sonnet", Runs: 3, Turns: 35,
				Tokens: 120_000, Seconds: 55 * 60,
			},
			// The spawn that never started is no run.
			{Agent: implementer, Host: "claude", Model: "opus", Runs: 1, Turns: 8, Tokens: 30_000, Seconds: 20 * 60},
			{Agent: reviewer, Host: "claude", Model: "opus", Runs: 1, Turns: 4, Tokens: 15_000, Seconds: 8 * 60},
			// It still runs, so from 185 until now.
			{Agent: debugger, Host: "claude", Model: "opus", Runs: 1, Turns: 3, Tokens: 9_000, Seconds: 15 * 60},
		},
	}
	// All but P2 passed their first verify. P1 and P4 passed their first review, and so both. P5 never tried.
	want.FirstTry = report.FirstTry{
		Verify: report.Share{Passed: 3, Of: 4},
		Review: report.Share{Passed: 2, Of: 4},
		Both:   report.Share{Passed: 2, Of: 4},
	}
	p.expectReport(want, "sums")

	// The whole project also has the run that named no package.
	explorer := report.Agent{
		Agent: "Explore", Host: "claude", Model: "haiku", Runs: 1, Turns: 2, Tokens: 1_000, Seconds: 60,
	}
	want.Change = ""
	want.Agents = append(want.Agents, explorer)
	p.expectReport(want)

	// From 105 on, P1 and P5 are over, and each stretch that had begun counts from 105.
	late := report.Report{
		Since: "2026-03-02T10:45:00.000Z", Changes: 1, Packages: 3,
		PackageTime: []report.Time{
			spent("planned", 1, 35, 35),  // P4
			spent("doing", 2, 110, 55),   // P3 20 + 50, P4 20 + 20
			spent("verified", 3, 25, 10), // P2 5, P3 10, P4 10
			spent("approved", 2, 30, 15), // P2 20, P4 10
			spent("blocked", 1, 15, 15),  // P3
		},
		ChangeTime: []report.Time{
			spent("draft", 0, 0, 0),
			spent("specified", 0, 0, 0),
			spent("planned", 0, 0, 0),
			spent("implementing", 1, 95, 95),
			spent("accepted", 0, 0, 0),
		},
		Rework: report.Rework{Packages: 2, Rejections: 1, FailedMerges: 1, Seconds: 70 * 60},
		Agents: []report.Agent{want.Agents[1], want.Agents[3]},
	}
	// P2's approval at 110 was its second review, so only P3 and P4 had first tries.
	late.FirstTry = report.FirstTry{
		Verify: report.Share{Passed: 2, Of: 2},
		Review: report.Share{Passed: 1, Of: 2},
		Both:   report.Share{Passed: 1, Of: 2},
	}
	p.expectReport(late, "--since", "95m")

	has(t, p.exits(0, "report", "sums"), "sums, 5 packages\n",
		"Package state  Packages   Total  Median\nplanned               5  4h 20m     40m\n",
		"verify          3   4    75%\n", "time doing again       2h\n",
		"dotclaude:implementer  sonnet     3     35  120,000   55m\n")
	has(t, p.exits(0, "report", "--markdown", "--since", "2026-03-02"),
		"# Report: 1 change, 5 packages, since 2026-03-02 UTC\n", "| both | 2 | 4 | 50% |\n")
	description := p.exits(0, "report", "sums", "--markdown")
	has(t, description,
		"# Add numbers\n\nThe change `sums` is implementing, with 2 of 4 packages done.",
		"**Why**\n\nTotals are wrong.\n",
		"### REQ-1: Sum\n\nTwo and two make **four**.\n\n*Delivered by P1, P2.*\n",
		"*Not delivered. Planned for P3, P4.*\n",
		"| P1 | Part P1 | done | REQ-1 | `./check src/P1` passed at `", "`; approved by demo; merged at `",
		"| P4 | Part P4 | doing | REQ-2 | none yet |\n| P5 | Part P5 | canceled | REQ-2 | Not needed. |\n",
		"- P2, rejected: It overflows.\n", "## Cost\n", "| doing | 4 | 3h 20m | 50m |\n")
	lacks(t, description, "Out of scope", "a hint")

	// A clone has the same figures, but no runs.
	p.sh("rm .dotclaude/store.db*")
	want.Agents = []report.Agent{}
	p.expectReport(want)
}

// Front matter and folders give states, but neither times nor tries.
func TestHistoryWithoutAJournalHasNoFigures(t *testing.T) {
	p := newProject(t, time.Now())
	for folder, id := range map[string]string{"old": "old", "archive/2024-05-06-older": "older"} {
		dir := ".dotclaude/spec/changes/" + folder
		p.write(dir+"/change.md", head("change", "id: "+id, "size: large", "status: implementing"))
		p.write(dir+"/packages/P1.md", head("package", "id: P1", "status: verified"))
	}
	const want = "2 changes, 2 packages\nNo move or agent run is on record.\n"
	got := p.exits(0, "report")
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	has(t, p.words("/changes/old"), "Unproven: the history of this change, P1 skipped a gate.")
	lacks(t, p.words("/")+p.words("/changes")+p.words("/changes/old/P1"), "1970", "passed")
}
