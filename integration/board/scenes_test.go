package board

import (
	"fmt"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
)

const failure = "=== RUN   TestBurst\n" +
	"    burst_test.go:41: request 21 of 20 was let through\n" +
	"\x1b[31m--- FAIL: TestBurst (0.02s)\x1b[0m\n" +
	"FAIL\tgateway/src/burst\t0.031s"

// busy is a project in mid-flight, with a package in each state. Its clock ends at the present.
func busy(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-180*time.Minute))
	p.archiveAPIKeys()
	p.planRateLimits()
	p.workOnRateLimits()
	p.rejectKeyExpiry()
	p.draftAuditLog()
	p.recordRateLimitRuns()
	p.recordUsage()
	return p.at(180)
}

func (p *project) archiveAPIKeys() {
	p.draft("api-keys", "auth", "# Sign requests with API keys\n",
		"### REQ-1: A key names its account\n\nA request with a known key runs as that key's account.\n\n"+
			"#### Scenario: Unknown key\n\n"+
			"- **WHEN** the `Authorization` header contains no known key\n- **THEN** the answer is 401\n\n"+
			"### REQ-2: Keys expire\n\nA key stops working 365 days after it was made.\n")
	p.brief("api-keys/P1", "keys", "Look up and expire keys", 1, "", "REQ-1, REQ-2")
	p.plan("api-keys")
	p.at(2).spec("implement", "api-keys/P1")
	p.at(20).verify("api-keys/P1", "keys", "ok")
	p.at(24).spec("review", "api-keys/P1", "approve")
	p.at(25).spec("merge", "api-keys/P1")
	p.spec("accept", "api-keys")
	p.spec("archive", "api-keys")
}

func (p *project) planRateLimits() {
	p.at(40).draft("rate-limits", "limits",
		"# Limit each account's request rate\n\n"+
			"## Why\n\nOne account's retry loop can slow the gateway for all the others.\n",
		"### REQ-3: A steady rate\n\nAn account may make 100 requests a minute, across all servers.\n\n"+
			"### REQ-4: Short bursts\n\nUp to 20 requests may come at once.\n\n"+
			"### REQ-5: A refusal says when to retry\n\n"+
			"A request over the limit gets 429 and a `Retry-After` header.\n\n"+
			"### REQ-6: Limits by plan\n\n| Plan | A minute |\n|---|--:|\n| Free | 100 |\n| Team | 2,000 |\n")
	p.brief("rate-limits/P1", "bucket", "Token bucket", 1, "", "REQ-3")
	p.brief("rate-limits/P2", "config", "Read limits from the configuration", 1, "", "REQ-6")
	p.brief("rate-limits/P3", "shared", "Share counters between servers", 2, "P1", "REQ-3")
	p.brief("rate-limits/P4", "burst", "Allow short bursts", 2, "P1", "REQ-4")
	p.brief("rate-limits/P5", "refuse", "Answer 429 with Retry-After", 2, "P1, P2", "REQ-5")
	p.brief("rate-limits/P6", "plans", "Look up an account's plan", 2, "P2", "REQ-6")
	p.brief("rate-limits/P7", "metrics", "Count refusals in the metrics", 2, "P2", "REQ-5")
	p.brief("rate-limits/P8", "route", "Put the limiter before every route", 3, "P3, P4, P5", "REQ-3")
	p.at(55).plan("rate-limits")
}

func (p *project) workOnRateLimits() {
	p.at(60).spec("implement", "rate-limits/P1")
	p.spec("implement", "rate-limits/P2")
	p.at(78).verify("rate-limits/P1", "bucket", "ok  \tgateway/src/bucket\t0.012s")
	p.at(84).spec("review", "rate-limits/P1", "reject", "--decision", "fix-code",
		"--finding", "bucket.go:37: the refill reads the wall clock, so a clock step gives free tokens")
	p.at(86).verify("rate-limits/P2", "config", "ok")
	p.at(92).spec("review", "rate-limits/P2", "approve")
	p.at(93).spec("merge", "rate-limits/P2")
	p.at(98).verify("rate-limits/P1", "bucket", "ok  \tgateway/src/bucket\t0.014s")
	p.at(104).spec("review", "rate-limits/P1", "approve", "--finding", "bucket.go:12: `cap` shadows the builtin")
	p.at(106).spec("merge", "rate-limits/P1")
	for _, id := range []string{"P3", "P4", "P5", "P6", "P7"} {
		p.at(110).spec("implement", "rate-limits/"+id)
	}
	p.at(124).spec("block", "rate-limits/P6",
		"--note", "The billing service has no endpoint for an account's plan yet.")
	p.at(146).verify("rate-limits/P3", "shared", "ok")
	p.at(156).spec("review", "rate-limits/P3", "approve")
	p.at(162).verify("rate-limits/P4", "burst", failure)
	p.at(171).verify("rate-limits/P5", "refuse", "ok")
}

func (p *project) rejectKeyExpiry() {
	p.at(128).draft("key-expiry", "auth", "# Let keys expire sooner\n", "")
	p.spec("amend", "key-expiry", "REQ-2")
	p.sh("f=.dotclaude/spec/changes/key-expiry/requirements/auth.md; sed s/365/90/ $f > new && mv new $f")
	p.brief("key-expiry/P1", "keys", "Expire keys after 90 days", 1, "", "REQ-2")
	p.at(132).plan("key-expiry")
	p.spec("implement", "key-expiry/P1")
	p.at(150).verify("key-expiry/P1", "keys", "ok again")
	p.at(158).spec("review", "key-expiry/P1", "reject", "--decision", "fix-code",
		"--finding", "Keys older than 90 days stop working on the day of the release.")
}

func (p *project) draftAuditLog() {
	p.at(100).draft("audit-log", "audit", "# 记录管理操作\n\n## Why\n\nNobody can tell who changed a limit.\n",
		"### REQ-7: 记录每次修改\n\n每次修改限额都会留下记录。[NEEDS CLARIFICATION: how long are entries kept?]\n")
}

func (p *project) recordRateLimitRuns() {
	p.record(
		run{"rate-limits/P1", implementer, "sonnet", "", 60, 78, 24, 61_000, runs.Completed},
		run{"rate-limits/P2", implementer, "sonnet", "", 60, 86, 31, 74_000, runs.Completed},
		run{"rate-limits/P1", reviewer, "opus", "", 79, 84, 7, 28_000, runs.Completed},
		run{"rate-limits/P1", implementer, "sonnet", "", 85, 98, 12, 39_000, runs.Completed},
		run{"rate-limits/P2", reviewer, "opus", "", 87, 92, 6, 25_000, runs.Completed},
		run{"rate-limits/P1", reviewer, "opus", "", 99, 104, 5, 22_000, runs.Completed},
		run{"rate-limits/P3", implementer, "sonnet", "", 110, 146, 42, 96_000, runs.Completed},
		run{"rate-limits/P4", implementer, "sonnet", "", 110, 162, 60, 131_000, runs.TurnLimit},
		run{"rate-limits/P5", implementer, "sonnet", "", 110, 171, 48, 102_000, runs.Completed},
		run{"rate-limits/P6", implementer, "sonnet", "", 110, 124, 9, 30_000, runs.Completed},
		run{"rate-limits/P3", reviewer, "opus", "", 148, 156, 9, 33_000, runs.Completed},
		run{"rate-limits/P7", implementer, "sonnet", "", 126, 180, 37, 88_000, ""},
		run{"rate-limits/P5", reviewer, "opus", "", 173, 180, 4, 19_000, ""},
	)
}

// recordUsage takes a sample every ten minutes. The five-hour limit resets at minute 45.
func (p *project) recordUsage() {
	p.must(p.env().WithWorkspace(p.Context(), command.Move, func(w *workspace.Workspace) error {
		for minute := 0; minute <= 180; minute += 10 {
			five := &usage.Window{Used: 70 + float64(minute)/3, ResetsAt: p.minute(45)}
			if minute > 45 {
				five = &usage.Window{Used: float64((minute - 40) * (minute + 40) / 500), ResetsAt: p.minute(345)}
			}
			seven := &usage.Window{Used: float64(24 + minute/20), ResetsAt: p.minute(5000)}
			sample := usage.Sample{At: p.minute(minute), FiveHour: five, SevenDay: seven}
			p.must(usage.Record(p.Context(), w.Store, sample))
		}
		return nil
	}))
}

// script is markup that would run if a page took it for markup.
const script = `<script>document.title='pwned'</script><img src=x onerror="alert(1)">`

// hostile has markup wherever a person, an agent or a command can put text.
func hostile(t testing.TB) *project {
	const links = "\n\n[click](javascript:alert(1)) ![pixel](http://127.0.0.1:1/x.png) <javascript:alert(1)>\n\n"
	p := newProject(t, time.Now().Add(-time.Hour))
	p.write(".dotclaude/spec/specs/old.md",
		head("spec", "capability: old")+"# old\n\n"+script+links+"### REQ-1: "+script+"\n\n"+script+links)
	p.draft("evil", "evil", "# "+script+"\n\n"+script+links, "### REQ-2: "+script+"\n\n"+script+links)
	p.brief("evil/P1", "one", script, 1, "", "REQ-2")
	p.brief("evil/end", "two", "a | b `c` \"] --> x; %%{init}%% \\N &lt; @all", 1, "P1", "REQ-2")
	p.plan("evil")
	p.at(1).spec("implement", "evil/P1", "--note", script)
	p.at(2).verify("evil/P1", "one", "</pre>"+script)
	p.at(3).spec("review", "evil/P1", "reject", "--decision", "fix-code",
		"--finding", script+"\n| x |\n# y")
	p.spec("block", "evil/end", "--note", script)
	p.record(run{"evil/P1", script, script, "", 1, 60, 1, 1, ""})
	return p.at(60)
}

// wide has one change of 200 packages in 20 waves.
func wide(t testing.TB) *project {
	p := newProject(t, time.Now())
	p.draft("port", "port", "# Port every handler\n", "### REQ-1: Same answers\n\nEach handler answers as before.\n")
	for n := 1; n <= 200; n++ {
		deps := ""
		if n > 10 {
			deps = fmt.Sprint("P", n-10)
		}
		if n > 13 && n%4 == 0 {
			deps += fmt.Sprint(", P", n-13)
		}
		title := fmt.Sprint("Port the handlers of resource ", n)
		wave := (n + 9) / 10
		p.brief(fmt.Sprint("port/P", n), fmt.Sprint("h", n), title, wave, deps, "REQ-1")
	}
	p.plan("port")
	p.spec("implement", "port/P2")
	p.spec("block", "port/P64", "--note", "Its tests are flaky.")
	return p
}

// planned has the change `login`, with one package that is ready.
func planned(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Hour))
	p.draftLogin()
	p.briefLogin()
	p.plan("login")
	return p
}

func (p *project) draftLogin() {
	p.draft("login", "auth", "# Lock accounts\n", "### REQ-1: Five tries\n\nThe sixth wrong password locks it.\n")
}

func (p *project) briefLogin() { p.brief("login/P1", "lock", "Count the tries", 1, "", "REQ-1") }
