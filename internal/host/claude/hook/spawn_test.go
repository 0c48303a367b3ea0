package hook_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

const states = "select state from v_packages"

func TestASpawnClaimsItsPackageAndIsGivenTheStoredBrief(t *testing.T) {
	r := planned(t, 2)
	r.sh("echo 'Never passed the gate.' >> .dotclaude/spec/changes/login/packages/P1.md")
	answer := r.hook("PreToolUse", spawnOf("a", "Dotclaude:Implementer", "Mind the tabs.\nPackage: login/P1"))
	input := answer.Get("hookSpecificOutput.updatedInput")

	prompt := input.Get("prompt").Str
	firstLine, _, _ := strings.Cut(prompt, "\n")
	r.contains(firstLine, "`dotclaude spec prepare login/P1`", r.sh("git rev-parse HEAD")[:12])
	r.contains(prompt, "Build part 1.", "### REQ-1: Part 1", "Part 1 SHALL say ok.", "Mind the tabs.")
	r.lacks(prompt, "REQ-2")
	r.lacks(prompt, "Never passed the gate.")
	r.equal(input.Get("[description,isolation]").Raw, `["Work","worktree"]`)
	r.equal(r.sql(states), "doing\nplanned")
	r.equal(r.sql("select agent, change_id, package_id, outcome from v_runs"), "dotclaude:implementer login P1 running")
	r.contains(r.sh("tail -n 1 .dotclaude/spec/journal/*"), `"state":"doing"`)
}

func TestSixSpawnsAtOnceWithAnAllowanceOfFour(t *testing.T) {
	r := planned(t, 6)
	r.statusLine(r.statusPayload(80, time.Now().Add(time.Hour)))
	denials := make([]string, 6)
	var all sync.WaitGroup
	for n := range denials {
		all.Go(func() { _, denials[n] = r.spawn(fmt.Sprint(n), implementer, fmt.Sprint("Package: login/P", n+1)) })
	}
	all.Wait()

	r.equal(fmt.Sprint(strings.Count(strings.Join(denials, ""), "(no-allowance)")), "2")
	r.equal(r.sql("select state, count(*) from v_packages group by 1"), "doing 4\nplanned 2")
	r.equal(r.sql("select count(*) from v_runs"), "4")
	r.equal(r.run("spec", "runs"), "0")
}

func TestOfManySpawnsForOnePackageOneStarts(t *testing.T) {
	r := planned(t, 1)
	var all sync.WaitGroup
	for n := range 6 {
		all.Go(func() { r.spawn(fmt.Sprint(n), implementer, "Package: login/P1") })
	}
	all.Wait()
	_, denial := r.spawn("late", "dotclaude:debugger", "Package: P1")

	r.contains(denial, "(already-started)")
	r.equal(r.sql("select count(*) from v_runs"), "1")
	r.equal(r.sql("select count(*) from v_events where state = 'doing'"), "1")
}

func TestOnlyOurAgentsAreLimitedByTheAllowance(t *testing.T) {
	r := planned(t, 1)
	resets := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	r.statusLine(r.statusPayload(100, resets))
	for _, name := range strings.Fields("investigator implementer debugger planner researcher reviewer") {
		answer := r.hook("PreToolUse", spawnOf(name, "dotclaude:"+name, "Look around."))
		denial := answer.Get("hookSpecificOutput.permissionDecisionReason").Str
		r.contains(denial, "(no-allowance)", resets.Format("2006-01-02T15:04:05"))
		r.contains(answer.Get("systemMessage").Str, resets.Local().Format("15:04"))
	}
	for _, other := range []string{"Explore", "", "reviewer", "other:implementer"} {
		r.equal(r.hook("PreToolUse", spawnOf("other"+other, other, "Package: login/P1")).Raw, "")
	}
	r.equal(r.sql("select agent from v_runs"), "Explore\ngeneral-purpose\nreviewer\nother:implementer")
	r.equal(r.sql(states), "planned")

	r.late = time.Hour + time.Second
	_, denial := r.spawn("later", implementer, "Package: login/P1")
	r.equal(denial, "")
}

func TestARefusalDeniesTheSpawnWithItsCure(t *testing.T) {
	r := planned(t, 3)
	r.run("spec", "block", "P2", "--note", "waits for legal")
	r.run("spec", "drop", "P3", "--reason", "not needed")
	for prompt, want := range map[string]string{
		"Package: login/P2":                    "(needs-note)",
		"Package: login/P3":                    "(wrong-state)",
		"Package: login/P9":                    "P9",
		"Package: signup/P1":                   "signup",
		"Package: login/P1\nPackage: login/P2": "(ambiguous)",
	} {
		_, denial := r.spawn("a", implementer, prompt)
		r.contains(denial, want)
	}
	r.equal(r.sql(states), "planned\nblocked\ncanceled")
	r.equal(r.sql("select count(*) from v_runs"), "0")
}

func TestAReviewerClaimsNothingAndLeavesTheWorktreeToVerify(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.equal(r.sql(states), "doing")

	r.equal(r.hook("PreToolUse", spawnOf("b", "dotclaude:reviewer", "Package: login/P1")).Raw, "")
	r.run("spec", "verify", "P1")
	r.equal(r.sql("select sha from v_events where state = 'verified'"), commit)
	r.equal(r.sql("select agent, package_id from v_runs where outcome = 'running'"), "dotclaude:reviewer P1")
}

func TestAfterASilentDeathAnotherAgentTakesThePackage(t *testing.T) {
	r := planned(t, 1)
	r.late = -16 * time.Minute
	r.launch("a1")
	commit := r.commit("a1", "half")
	r.sh("echo unsaved > " + r.worktree("a1") + "/1.txt")
	r.late = -2 * time.Minute
	_, denial := r.spawn("early", implementer, "Package: login/P1")
	r.contains(denial, "(already-started)")

	r.late = 0
	r.equal(r.run("spec", "runs"), "20")
	r.contains(r.launch("a2"), "worktree to "+commit[:12], "uncommitted", r.worktree("a1"))
	r.equal(r.sql("select outcome, ended_at is null from v_runs"), "expired 0\nrunning 1")
	r.equal(r.sh("cat "+r.worktree("a1")+"/1.txt"), "unsaved")
}

func TestAfterARejectTheNextAgentStartsFromTheBranchWithTheFindings(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.run("spec", "verify", "P1")
	r.run("spec", "review", "P1", "reject", "--decision", "fix-code",
		"--finding", "1.txt:1 is too short", "--finding", "no test")
	r.sh("git commit -q --allow-empty -m later")

	r.contains(r.launch("a2"), "worktree to "+commit[:12], "1.txt:1 is too short", "no test")
	// That agent ends before it has even reset its worktree, and the first one's is gone.
	r.hook("StopFailure", r.agent("a2"))
	r.sh("git worktree remove " + r.worktree("a1"))
	r.contains(r.launch("a3"), "worktree to "+commit[:12], "1.txt:1 is too short")
}

func TestAfterAFailedVerifyASpawnNeedsADecisionAndIsGivenTheOutput(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "``` boom")
	r.hook("SubagentStop", r.agent("a1"))
	r.try("", "spec", "verify", "P1")

	_, denial := r.spawn("b", implementer, "Package: login/P1")
	r.contains(denial, "(needs-decision)", "dotclaude spec implement login/P1 --decision fix-code")
	r.run("spec", "implement", "P1", "--decision", "fix-code", "--note", "mind the case")
	r.contains(r.launch("a2"), "worktree to "+commit[:12], "exit 1", "````\n``` boom\n````", "mind the case")
}

func TestAfterAMergeConflictTheNextAgentIsToldToMerge(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.run("spec", "verify", "P1")
	r.run("spec", "review", "P1", "approve")
	head := r.sh("echo mine > 1.txt && git add 1.txt && git commit -qm mine && git rev-parse HEAD")
	r.try("", "spec", "merge", "P1")

	r.contains(r.launch("a2"), "worktree to "+commit[:12], "also merges "+head[:12], "conflict in 1.txt")
}

func TestAMergeRemovesTheWorktreesOfEarlierAttempts(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "half")
	r.hook("SubagentStop", r.agent("a1"))
	r.launch("a2")
	r.commit("a2", "a dead end")
	r.hook("SubagentStop", r.agent("a2"))
	r.launch("a3")
	r.sh("git -C " + r.worktree("a3") + " reset -q --hard " + commit)
	r.commit("a3", "ok")
	r.hook("SubagentStop", r.agent("a3"))
	r.run("spec", "verify", "P1")
	r.run("spec", "review", "P1", "approve")
	r.run("spec", "merge", "P1")

	r.equal(r.sh("ls .claude/worktrees; git branch --format='%(refname:short)'"), "agent-a2\nmain\nworktree-agent-a2")
}

func TestAgentsAreToldWhatTheTestsShowed(t *testing.T) {
	r := planned(t, 1)
	r.write(".dotclaude/config.yaml", "proof:\n  tests: grep -qs done 1.txt\n")
	r.launch("a1")
	r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.try("", "spec", "verify", "P1")
	r.run("spec", "implement", "P1", "--decision", "fix-code")
	r.contains(r.launch("a2"), "Refused as ", "REQ-1")

	r.commit("a2", "ok done")
	r.hook("SubagentStop", r.agent("a2"))
	r.run("spec", "verify", "P1")
	prompt, _ := r.spawn("b", "dotclaude:reviewer", "Package: login/P1\nMind the case.")
	r.contains(prompt, "# Evidence", "REQ-1: the tests as a whole failed before", "Mind the case.")
}

func TestTheNoteOfASpawnDoesNotExplainARejectedTree(t *testing.T) {
	r := planned(t, 1)
	r.write(".dotclaude/config.yaml", "proof:\n  tests: grep -qs ok 1.txt\n")
	r.launch("a1")
	commit := r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.run("spec", "verify", "P1")
	r.run("spec", "review", "P1", "reject", "--decision", "fix-code", "--finding", "too short")

	r.launch("a2")
	r.run("-C", r.worktree("a2"), "spec", "prepare", "P1")
	r.equal(r.sh("git -C "+r.worktree("a2")+" rev-parse HEAD"), commit)
	r.hook("SubagentStop", r.agent("a2"))
	_, stderr, _ := r.try("", "spec", "verify", "P1")
	r.contains(stderr, "(unchanged)")
}
