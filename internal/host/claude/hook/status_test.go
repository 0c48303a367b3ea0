package hook_test

import (
	"fmt"
	"testing"
	"time"
)

func farAhead() time.Time { return time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC) }

const samples = "select count(*) from v_usage"

func TestSessionStartSaysWhatIsNext(t *testing.T) {
	briefing := func(r *repo) string {
		return r.hook("SessionStart", fields{"source": "startup"}).Get("hookSpecificOutput.additionalContext").Str
	}
	r := newRepo(t)
	r.equal(briefing(r), "")
	r.run("spec", "specify", "signup")
	r.contains(briefing(r), "signup", "draft", "/dotclaude:specify signup")
	r.run("spec", "drop", "signup", "--reason", "no")
	r.equal(briefing(r), "")

	r = planned(t, 2)
	r.contains(briefing(r), "0 of 2", "/dotclaude:implement login")
	r.launch("a1")
	r.commit("a1", "ok")
	r.run("spec", "verify", "P1")
	r.contains(briefing(r), "/dotclaude:review login", "/dotclaude:implement login")
	r.run("spec", "review", "P1", "approve")
	r.contains(briefing(r), "/dotclaude:merge login/P1")
	r.run("spec", "merge", "P1")
	r.run("spec", "drop", "P2", "--reason", "no")
	r.contains(briefing(r), "1 of 1", "/dotclaude:accept login")
	r.run("spec", "accept", "login")
	r.contains(briefing(r), "/dotclaude:archive login")
	r.sh("rm .dotclaude/store.db*")
	r.contains(briefing(r), "dotclaude spec status")
}

func TestTheStatusLine(t *testing.T) {
	r := planned(t, 3)
	r.launch("a1")
	payload := r.payload("", fields{
		"context_window": fields{"used_percentage": 47, "current_usage": fields{}},
		"rate_limits": fields{
			"five_hour": fields{"used_percentage": 16.4},
			"seven_day": fields{"used_percentage": 99.6},
		},
	})
	const line = "◆ login implementing 0/3 · 1 agent · context 47% · 5h 16% · 7d 99%"
	r.equal(r.statusLine(payload), line)
	r.equal(r.statusLine(payload, "--then", "grep -o '\"session_id\":\"[a-z]*'"), `"session_id":"session`+"\n"+line)
	out, _, exit := r.try(payload, "statusline", "--then", "echo mine; exit 3")
	r.equal(fmt.Sprint(exit, " ", out), "0 mine\n"+line)
	r.contains(r.statusLine(payload, "--json"), `"change":"login"`, `"agents":1`)
	r.equal(newRepo(t).statusLine(`{"context_window":{"used_percentage":5}}`), "context 5%")
}

func TestASampleIsTakenWhenTheFiguresChangeOrTheLastIsOld(t *testing.T) {
	r := planned(t, 1)
	r.statusLine(r.payload("", fields{"context_window": fields{"current_usage": nil, "used_percentage": nil}}))
	r.hook("ModMeasure", fields{"usage": fields{"context": fields{"window": 1000}, "rateLimits": []fields{}}})
	r.equal(r.sql(samples), "0")

	for _, step := range []struct {
		late time.Duration
		used float64
		want string
	}{
		{0, 10, "1"},
		{4 * time.Minute, 10, "1"},
		{4 * time.Minute, 10.5, "2"},
		{8 * time.Minute, 10.5, "2"},
		{9*time.Minute + time.Second, 10.5, "3"},
	} {
		r.late = step.late
		r.statusLine(r.statusPayload(step.used, farAhead()))
		r.equal(r.sql(samples), step.want)
	}
	// The mod gives the same figures in another form.
	limit := fields{"kind": "five_hour", "percentUsed": 10.5, "resetsAt": "2100-01-01T00:00:00.000Z"}
	r.hook("ModMeasure", fields{"usage": fields{"rateLimits": []fields{limit}}})
	r.equal(r.sql(samples), "3")

	r.late = time.Hour
	r.equal(r.run("spec", "runs"), "1")
	r.contains(r.run("usage"), "over 10 minutes old")
	// A reply with no limits, as with an API key, lifts the bound.
	r.statusLine(r.payload("", fields{"context_window": fields{"current_usage": fields{}}}))
	r.equal(r.run("spec", "runs"), "20")
}

func TestUsageShowsTheAllowanceWithItsReason(t *testing.T) {
	r := planned(t, 1)
	r.env["CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"] = "10"
	r.statusLine(r.statusPayload(50, farAhead()))
	r.launch("a1")
	r.contains(r.run("usage"), "Allowance: 5 of 10", "five-hour", "login/P1", "4 more can start", "50%")
	r.contains(r.run("usage", "--json"), `"free":4`, `"five_hour":{"used":50`)
	r.contains(r.run("usage", "--json", "--samples", "0"), `"allowance":5`, `"samples":[]`)
	_, errOut, exit := r.try("", "usage", "--samples", "-1")
	r.contains(fmt.Sprint(exit, " ", errOut), "2 dotclaude: --samples must be 0 or more")

	r = newRepo(t)
	r.contains(r.run("usage"), "Allowance: 20 of 20")
	r.equal(r.sh("ls -A"), ".git")
}
