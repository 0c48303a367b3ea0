//go:build host

package host

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	packageStates = "select group_concat(id || ' ' || state, ', ') from v_packages"
	historyOfP1   = "select group_concat(state, ' ') from v_events where package_id = 'P1'"
)

// The phases without agents get no permission but their skill's own.
func TestTypedCommandsTakeALargeChangeToTheArchive(t *testing.T) {
	withAndWithoutTheMod(t, takeALargeChangeToTheArchive)
}

func takeALargeChangeToTheArchive(_ *testing.T, rig *Rig) {
	rig.Script("specify", slices.Concat(
		[]Reply{Bash("dotclaude spec list"), Bash("dotclaude spec specify login --size large --verify 'sh check.sh'")},
		rig.writes("login", true, loginSpec("hash", "session", "form")...),
		[]Reply{Bash("dotclaude spec specify login")})...)
	rig.Prompt("/dotclaude:specify login large @@specify")
	rig.Contains(rig.Sent("specify"), "The user typed: login large", "Find what is unsaid")
	rig.Equal(rig.SQL("select state from v_changes"), "specified")

	briefs := []specFile{briefFile(1, "hash", ""), briefFile(2, "session", ""), briefFile(3, "form", "P1, P2")}
	rig.Script("plan", append(rig.writes("login", false, briefs...), Bash("dotclaude spec plan login"))...)
	rig.Prompt("/dotclaude:plan login @@plan")
	rig.Equal(rig.SQL(packageStates), "P1 planned, P2 planned, P3 planned")

	implementTwoAtOnce(rig)
	rejectAndRework(rig)

	rig.Script("merge", Bash("dotclaude spec merge login/P1"), Bash("dotclaude spec merge login/P2"))
	rig.Prompt("/dotclaude:merge login @@merge")
	rig.Equal(rig.SQL(packageStates), "P1 done, P2 done, P3 planned")

	rig.Script("form", obeyPrepare(), Bash("cat hash.txt session.txt"), commits("form", "ok"))
	rig.coordinateOne("last", "implementer", "P3", "form", "dotclaude spec verify login/P3")
	rig.Prompt("/dotclaude:implement login @@last", AllowAll)
	rig.Contains(rig.Sent("form"), "ok and salted\nok")
	review(rig, "P3", "approve")
	for _, phase := range []string{"merge login/P3", "accept login", "archive login"} {
		rig.Script("phase", Bash("dotclaude spec "+phase))
		rig.Prompt("/dotclaude:" + phase + " @@phase")
	}

	rig.Contains(rig.Sent("reviewer"), "+ok and salted")
	rig.noToolFailed("specify", "plan", "merge", "review", "phase")
	rig.Equal(rig.SQL("select state, proven from v_changes"), "archived|1")
	rig.Equal(rig.SQL(historyOfP1), "planned doing verified doing doing verified approved done")
	rig.Equal(rig.SQL("select count(*), sum(outcome = 'completed'), sum(tokens > 0) from v_runs"), "9|9|9")
	rig.Equal(rig.SQL("select distinct agent, model from v_runs order by 1"),
		"dotclaude:implementer|claude-sonnet-5-5\ndotclaude:reviewer|claude-opus-5-5")
	rig.Equal(rig.Sh("sh check.sh >/dev/null && cat hash.txt session.txt form.txt"), "ok and salted\nok\nok")
	rig.Equal(rig.Sh("git rev-list --merges --count HEAD"), "3")
	rig.Equal(rig.Sh("git branch --format='%(refname:short)'"), "main")
	rig.Equal(rig.Sh("git worktree list | wc -l"), "1")
	rig.Contains(rig.Sh("cat .dotclaude/spec/specs/login.md; dotclaude spec validate"), "### REQ-3: The form", "Valid.")
}

// coordinateOne scripts a main session that starts one agent on a package, and runs a command when it ends.
func (r *Rig) coordinateOne(name, role, pkg, script, command string) {
	r.coordinate(name, []Reply{calls(agentFor(role, pkg, script))}, map[string][]Reply{script: {Bash(command)}})
}

// implementTwoAtOnce leaves P1 and P2 verified, P2 at its second attempt.
func implementTwoAtOnce(rig *Rig) {
	// Neither agent gets on until both are at work.
	var bothAtWork sync.WaitGroup
	bothAtWork.Add(2)
	var live string
	countLive := sync.OnceFunc(func() {
		const query = `select count(distinct worktree) from v_runs
			where outcome = 'running' and worktree like '%/.claude/worktrees/%'`
		// This runs on the server's goroutine, which must not end the test. A failure shows as a wrong count.
		live, _ = rig.Try("sqlite3", "-cmd", ".timeout 10000", ".dotclaude/store.db", query)
	})
	meet := Reply{From: func(*Request) Reply {
		bothAtWork.Done()
		bothAtWork.Wait()
		countLive()
		return Bash("test -f check.sh && echo at the right commit")
	}}
	rig.Script("hash", obeyPrepare(), meet, commits("hash", "ok"))
	rig.Script("session", obeyPrepare(), meet, commits("session", "bad"))
	rig.Script("session-again", obeyPrepare(), Bash("cat session.txt"), commits("session", "ok"),
		Bash("dotclaude spec verify login/P2 --dry-run --in . && echo dry run passed"))
	rig.coordinate("implement",
		[]Reply{
			Bash("dotclaude spec steps login"),
			calls(agentFor("implementer", "P1", "hash"), agentFor("implementer", "P2", "session")),
		},
		map[string][]Reply{
			"hash": {Bash("dotclaude spec verify login/P1")},
			"session": {
				Bash("dotclaude spec verify login/P2"),
				Bash("dotclaude spec implement login/P2 --decision fix-code"),
				calls(agentFor("implementer", "P2", "session-again")),
			},
			"session-again": {Bash("dotclaude spec verify login/P2")},
		})
	rig.Prompt("/dotclaude:implement login @@implement", AllowAll)

	rig.Equal(live, "2")
	rig.Contains(rig.Sent("hash"),
		"Build the hash.", "The hash SHALL say ok.", "Please take this one.", "at the right commit\n")
	if strings.Contains(rig.Sent("hash"), "The session SHALL") {
		rig.t.Error("P1's agent was given a requirement of P2")
	}
	rig.Contains(rig.Sent("session-again"), "+ grep ok session.txt", "bad\n", "dry run passed\n")
	const verifyExitCodes = "select package_id, group_concat(exit_code) from v_events where move = 'verify' group by 1"
	rig.Equal(rig.SQL(verifyExitCodes), "P1|0\nP2|1,0")
	rig.Equal(rig.SQL(packageStates), "P1 verified, P2 verified, P3 planned")
}

// rejectAndRework leaves P1 and P2 approved, P1 after a reject.
func rejectAndRework(rig *Rig) {
	review(rig, "P2", "approve")
	review(rig, "P1", "reject --decision fix-code --finding 'hash.txt:1 has no salt'")
	rejected := rig.SQL("select sha from v_events where verdict = 'reject'")

	rig.Script("hash-again", obeyPrepare(), commits("hash", "ok and salted"))
	rig.coordinateOne("rework", "implementer", "P1", "hash-again", "dotclaude spec verify login/P1")
	rig.Prompt("/dotclaude:implement login @@rework", AllowAll)
	rig.Contains(rig.Sent("hash-again"), "worktree to "+rejected[:12], "hash.txt:1 has no salt")
	review(rig, "P1", "approve")
}

func review(rig *Rig, pkg, verdict string) {
	commit := rig.SQL("select sha from v_events where state = 'verified' and package_id = '" + pkg + "' " +
		"order by seq desc limit 1")
	rig.Script("reviewer", Bash("git diff HEAD..."+commit), Say(verdict))
	rig.coordinateOne("review", "reviewer", pkg, "reviewer", "dotclaude spec review login/"+pkg+" "+verdict)
	rig.Prompt("/dotclaude:review login @@review", "--allowedTools=Bash(dotclaude spec *)")
}

// Only the edit of the code needs more than the skill pre-approves.
func TestQuickTakesATrivialChangeToTheArchive(t *testing.T) {
	rig := newShop(t)
	rig.Script("quick", slices.Concat(
		[]Reply{Bash("git status --short"), Bash("dotclaude spec specify greet --size trivial --verify 'sh check.sh'")},
		rig.writes("greet", true, changeFile("greet", "trivial", "### REQ-1: Greeting\n\nThe greeting is hi.")),
		[]Reply{
			Bash("dotclaude spec specify greet"), Bash("dotclaude spec implement greet/P1"),
			Call("Write", Input{"file_path": rig.Project + "/greeting.txt", "content": "hi\n"}),
			Bash("git add greeting.txt"), Bash("git commit -m 'Greet'"), Bash("dotclaude spec verify greet/P1"),
			Bash("git diff HEAD~1...HEAD"), Bash("dotclaude spec review greet/P1 approve"),
			Bash("dotclaude spec merge greet/P1"),
			Bash("dotclaude spec accept greet"), Bash("dotclaude spec archive greet"),
		})...)
	rig.Prompt("/dotclaude:quick say hi @@quick", "--allowedTools=Edit(greeting.txt)")

	rig.noToolFailed("quick")
	rig.Equal(rig.SQL("select state, proven from v_changes"), "archived|1")
	rig.Equal(rig.SQL(historyOfP1), "planned doing verified approved done")
	rig.Equal(rig.Sh("git show HEAD:greeting.txt"), "hi")
	rig.Contains(rig.Sh("cat .dotclaude/spec/specs/greet.md"), "The greeting is hi.")
}

func TestASkillGrantsNoOtherPhasesCommand(t *testing.T) {
	rig := newShop(t)
	rig.planLogin("hash")
	rig.Script("overreach", Bash("dotclaude spec drop login --reason none"))
	rig.Prompt("/dotclaude:accept login @@overreach")
	rig.Contains(rig.Sent("overreach"), "requires approval")
	rig.Equal(rig.SQL("select state from v_changes"), "planned")
}

// noToolFailed fails the test if a call in one of the scripts failed, or was not permitted.
func (r *Rig) noToolFailed(scripts ...string) {
	for _, request := range r.Requests(scripts...) {
		failed := request.Body.Get(`messages.#.content.#(is_error==true)|@flatten`).Array()
		if len(failed) > 0 {
			r.t.Errorf("@@%s: %s", request.Script, failed[0])
		}
	}
}

func TestASessionIsToldOfTheOpenChange(t *testing.T) {
	rig := newShop(t)
	rig.Prompt("@@before")
	rig.Sh("test ! -e .dotclaude")
	rig.planLogin("hash")
	rig.Prompt("@@after")
	rig.Contains(rig.Sent("after"), "The open dotclaude change is login", "/dotclaude:implement login")
	if strings.Contains(rig.Sent("before"), "dotclaude change") {
		t.Error("a project without dotclaude was told of it")
	}
}
