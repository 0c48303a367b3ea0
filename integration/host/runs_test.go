//go:build host

package host

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// withAndWithoutTheMod runs a test twice, since the workflow must not depend on the mod.
func withAndWithoutTheMod(t *testing.T, test func(*testing.T, *Rig)) {
	t.Run("with the mod", func(t *testing.T) { test(t, newShop(t)) })
	t.Run("without the mod", func(t *testing.T) {
		rig := newShop(t)
		rig.removeMod()
		test(t, rig)
	})
}

func (r *Rig) removeMod() {
	r.Sh(`cd "$CLAUDE_CONFIG_DIR/dotclaude/plugin/hooks" && rm mod.ts && sed -i '/"modules"/d' hooks.json`)
}

// subscribe logs the rig in as a subscriber, whose replies say how much of the five-hour limit is used.
func (r *Rig) subscribe(percent int, resets time.Time) {
	r.Env = slices.DeleteFunc(r.Env, func(entry string) bool { return strings.HasPrefix(entry, "ANTHROPIC_API_KEY=") })
	r.Env = append(r.Env, "CLAUDE_CODE_OAUTH_TOKEN=dummy-token")
	r.Headers(map[string]string{
		"anthropic-ratelimit-unified-status":         "allowed",
		"anthropic-ratelimit-unified-5h-utilization": fmt.Sprint(float64(percent) / 100),
		"anthropic-ratelimit-unified-5h-reset":       fmt.Sprint(resets.Unix()),
	})
}

// untilUsageIsSampled is a command that lasts until the store has what a subscriber's reply said.
const untilUsageIsSampled = "until dotclaude sql 'select max(five_hour_used) from v_usage' | grep -q '[0-9]'; " +
	"do sleep 0.1; done"

const reportNote = "dotclaude report-now note (from"

func TestAnAgentAtItsTurnLimitGotTheNoteAndFreesItsRun(t *testing.T) {
	withAndWithoutTheMod(t, func(t *testing.T, rig *Rig) {
		rig.planLogin("hash")
		rig.Script("endless", slices.Repeat([]Reply{Bash("true")}, 70)...)
		rig.coordinate("main",
			[]Reply{calls(agentFor("implementer", "P1", "endless"))},
			map[string][]Reply{"endless": {Bash("echo free: $(dotclaude spec runs)")}})
		rig.Prompt("@@main", AllowAll)

		requests := rig.Requests("endless")
		if len(requests) != 61 || strings.Count(rig.Sent("endless"), reportNote) != 1 {
			t.Fatalf("%d turns and %d notes", len(requests), strings.Count(rig.Sent("endless"), reportNote))
		}
		rig.Contains(requests[57].Latest(), reportNote, "so 4 are left", "Commit your work")
		rig.Contains(rig.Sent("main"), "free: 20")
		rig.Equal(rig.SQL("select package_id, turns, outcome from v_runs"), "P1|61|turn-limit")
		rig.Equal(rig.SQL("select state from v_packages"), "doing")
	})
}

func TestAReaderPastTheTokenBoundIsNotToldToCommit(t *testing.T) {
	rig := newShop(t)
	rig.planLogin("hash")
	large := fillsContext(90_000)
	rig.Script("reader", Bash("true"), large, large, large)
	rig.Script("main", calls(Spawn("dotclaude:investigator", "@@reader")))
	rig.Prompt("@@main", AllowAll)

	sent := rig.Sent("reader")
	_, note, _ := strings.Cut(rig.Requests("reader")[2].Latest(), reportNote)
	note, _, _ = strings.Cut(note, "\n")
	rig.Contains(note, "90000 tokens, past the bound of 85000")
	if strings.Count(sent, reportNote) != 1 || strings.Contains(strings.ToLower(note), "commit") {
		t.Errorf("%d notes; the one after the first large reply is %q", strings.Count(sent, reportNote), note)
	}
}

func TestEachEndOfARunIsRecorded(t *testing.T) {
	withAndWithoutTheMod(t, func(_ *testing.T, rig *Rig) {
		rig.planLogin("hash", "session", "form", "logout")
		foreground := func(tool Tool) Tool {
			tool.Input["run_in_background"] = false
			return tool
		}
		rig.Script("answers", obeyPrepare(), commits("hash", "ok"))
		rig.Script("fails", Reply{Status: 400})
		rig.Script("hangs", Reply{Delay: patience})
		rig.Script("main",
			calls(agentFor("implementer", "P3", "hangs")),
			Reply{From: func(request *Request) Reply {
				agentID := regexp.MustCompile(`agentId: (\w+)`).FindStringSubmatch(request.Latest())[1]
				return Call("TaskStop", Input{"task_id": agentID})
			}},
			calls(
				foreground(agentFor("implementer", "P2", "fails")),
				foreground(agentFor("implementer", "P1", "answers"))),
			Bash("dotclaude spec verify login/P1; echo free: $(dotclaude spec runs)"),
			calls(agentFor("debugger", "P4", "fails"), Spawn("general-purpose", "@@other")))
		rig.Prompt("@@main", AllowAll)

		rig.Contains(rig.Sent("main"), "free: 20")
		rig.Equal(rig.SQL("select package_id, outcome from v_runs order by 1"),
			"|completed\nP1|completed\nP2|failed\nP3|killed\nP4|failed")
		rig.Equal(rig.SQL(packageStates), "P1 verified, P2 doing, P3 doing, P4 doing")
	})
}

func TestASubagentsStashIsDenied(t *testing.T) {
	rig := newShop(t)
	rig.Write("README.md", "the user's edit\n")
	rig.Script("agent", Bash("ls && git stash"), Bash("git stash list && echo listed"))
	rig.Script("main", calls(Spawn("general-purpose", "@@agent")))
	rig.Prompt("@@main", AllowAll)

	rig.Contains(rig.Sent("agent"), "dotclaude guard: `git stash` uses the stash", "listed\n")
	rig.Equal(rig.Sh("git stash list; cat README.md"), "the user's edit")
}

func TestAtFullUsageNoImplementerStartsAndTheUserIsToldWhen(t *testing.T) {
	rig := newShop(t)
	rig.planLogin("hash")
	resets := time.Now().Add(2 * time.Hour).UTC().Truncate(time.Minute)
	rig.subscribe(100, resets)
	rig.Script("main",
		Bash(untilUsageIsSampled),
		Bash("dotclaude spec runs"),
		calls(agentFor("implementer", "P1", "agent")))
	terminal := rig.Interactive(AllowAll)
	terminal.Type("/dotclaude:implement login @@main")
	terminal.Await("dotclaude held back an agent")
	terminal.Await(resets.Format("15:04"))
	rig.AwaitRequests("main", 4) // the last has the denial

	rig.Contains(rig.Requests("main")[2].Latest(), "0\n"+resets.Format("2006-01-02T15:04:05"))
	rig.Contains(rig.Requests("main")[3].Latest(), "no-allowance", resets.Format("2006-01-02T15:04:05"))
	rig.Equal(fmt.Sprint(len(rig.Requests("agent"))), "0")
	rig.Equal(rig.SQL("select state from v_packages"), "planned")
	rig.Equal(rig.SQL("select count(*) from v_runs"), "0")
	rig.Equal(rig.SQL("select max(five_hour_used) from v_usage"), "100.0")
}

func TestSixSpawnsInOneMessageWithAnAllowanceOfFour(t *testing.T) {
	rig := newShop(t)
	rig.planLogin("a", "b", "c", "d", "e", "f")
	rig.subscribe(80, time.Now().Add(time.Hour))
	var spawns []Tool
	for n := range 6 {
		spawns = append(spawns, agentFor("implementer", fmt.Sprint("P", n+1), "agent"))
	}
	decided := make(chan struct{})
	rig.Script("agent", Reply{From: func(*Request) Reply {
		<-decided
		return Say("done")
	}})
	rig.Script("main", Bash(untilUsageIsSampled), calls(spawns...), Reply{From: func(*Request) Reply {
		close(decided)
		return Say("done")
	}})
	rig.Prompt("@@main", AllowAll)

	rig.Equal(fmt.Sprint(len(rig.Requests("agent")), strings.Count(rig.Sent("main"), "(no-allowance)")), "4 2")
	rig.Equal(rig.SQL("select state, count(*) from v_packages group by 1"), "doing|4\nplanned|2")
}

func TestTheStatusLineShowsInTheHostAndSamplesWithoutTheMod(t *testing.T) {
	rig := newShop(t)
	rig.removeMod()
	rig.planLogin("hash", "session")
	rig.subscribe(42, time.Now().Add(time.Hour))
	rig.Write(".claude/settings.local.json",
		`{"statusLine":{"type":"command","command":"dotclaude statusline --then 'echo my own line'"}}`)
	terminal := rig.Interactive()
	terminal.Await("login planned 0/2")
	terminal.Await("my own line")
	rig.Equal(rig.SQL("select count(*) from v_usage"), "0")
	terminal.Type("@@hello")
	terminal.Await("5h 42%")
	rig.Equal(rig.SQL("select five_hour_used from v_usage"), "42.0")
}
