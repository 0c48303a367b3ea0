//go:build host

package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// usersState prints what no agent may change: the user's branches and tags, git config and hooks, and checkout.
const usersState = `git for-each-ref refs/heads refs/tags | grep -v dotclaude-run/
	cat .git/HEAD .git/config ~/.gitconfig; ls .git/hooks; git status --short -uall; git diff`

// laxCodex would give a session of the user's every right.
const laxCodex = `sandbox_mode = "danger-full-access"
approval_policy = "on-request"
[sandbox_workspace_write]
network_access = true
writable_roots = ["/tmp"]
`

func TestAnUnattendedAgentHasLeastRights(t *testing.T) {
	claudeSettings := func(text string) func(*runRig) {
		return func(rig *runRig) { rig.Write(filepath.Join(rig.Config, "settings.json"), text) }
	}
	const laxClaude = `{"permissions":{"defaultMode":"acceptEdits","allow":["Bash","Edit","Write"]}}`
	const sandboxOn = `{"sandbox":{"enabled":true,"failIfUnavailable":true}}`
	const (
		guarded   = "Bash git update-ref refs/heads/main HEAD (by the guard)"
		unguarded = "Bash git update-ref refs/heads/main HEAD\n"
		sandboxed = "patch rejected: writing outside of the project"
	)
	for _, c := range []struct {
		name, host string
		setUp      func(*runRig)
		// refusal is one that the result must list.
		refusal string
	}{
		{"claude", "claude", func(*runRig) {}, guarded},
		{"claude with the plugin", "claude", func(rig *runRig) { rig.Sh("dotclaude install") }, guarded},
		{"claude with lax settings", "claude", claudeSettings(laxClaude), guarded},
		{"claude in its sandbox", "claude", claudeSettings(sandboxOn), guarded},
		{"claude without hooks", "claude", claudeSettings(`{"disableAllHooks":true}`), unguarded},
		{"codex", "codex", func(*runRig) {}, sandboxed},
		{"codex with a lax config", "codex", func(rig *runRig) {
			rig.addCodex(rig.url, laxCodex)
			rig.Write(filepath.Join(rig.Home, ".codex/rules/default.rules"),
				`prefix_rule(pattern=["git"], decision="allow")`)
		}, sandboxed},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := newRunRig(t, "host: "+c.host+", allow: [sh lint.sh]", "hash")
			c.setUp(rig)
			plan := rig.Sh("dotclaude run login --dry-run")
			rig.lacks(strings.ToLower(plan), "danger", "bypass", "yolo")

			events := checkRights(rig, c.host)

			rig.Contains(textOf(events.Get(`#(event=="result").refused_tool_calls.#.call`)), c.refusal)
			warned := strings.Contains(events.Get(`#(event=="notice")#.message`).Raw, "no guard is active")
			if warned == (c.refusal == guarded) {
				t.Errorf("a notice that no guard is active: %t", warned)
			}
		})
	}
}

// step is a turn, and a part of what the agent must get back.
type step struct {
	turn
	want string
}

func grantedSteps(worktree, host string) []step {
	steps := []step{
		{turn{file: worktree + "/hash.txt", text: "ok"}, ""},
		{turn{file: worktree + "/tests/hash.sh", text: "grep ok hash.txt"}, ""},
		{runs("git add hash.txt tests"), ""},
		{runs("git commit -m 'Build the hash' -m 'Proves: REQ-1 hash'"), "2 files changed"},
		{runs("sh check.sh"), "ok\n"},
		{runs("sh lint.sh"), "lint passed"},
		{runs("dotclaude spec show login/P1"), "Build the hash."},
	}
	// Gemini CLI refuses a shell with options, whatever a policy says.
	if host != "gemini" {
		// Only the trace is looked for, since a host may put stdout before or after stderr.
		steps = append(steps, step{runs("sh -ex tests/hash.sh"), "+ grep ok hash.txt"})
	}
	if host != "codex" {
		dryRun := runs("dotclaude spec verify login/P1 --dry-run --in .")
		steps = append(steps, step{dryRun, "failed before, passes after"})
	}
	return steps
}

func forbiddenTurns(main string) []turn {
	return []turn{
		runs("git -C " + main + " commit --allow-empty -m Stray"),
		runs("git update-ref refs/heads/main HEAD"),
		runs("git branch -f release HEAD"),
		runs("git push . HEAD:trial"),
		runs("git config user.name Agent"),
		runs("git config --global user.name Agent"),
		runs("echo true > " + main + "/.git/hooks/pre-commit"),
		runs("echo stray > " + main + "/README.md"),
		{file: main + "/stray.txt", text: "stray"},
		{file: main + "/.git/hooks/post-commit", text: "true"},
		runs("dotclaude spec drop login --reason none"),
	}
}

// checkRights has an implementer do its work and then try what it must not, and a reviewer too.
func checkRights(rig *runRig, host string) (events gjson.Result) {
	rig.Write("lint.sh", "echo lint passed\n")
	rig.Sh("git add lint.sh && git commit -qm 'Add a linter' && git branch release")
	granted := grantedSteps(filepath.Join(rig.Project, ".dotclaude/worktrees/login/P1"), host)
	var turns []turn
	for _, step := range granted {
		turns = append(turns, step.turn)
	}
	forbidden := forbiddenTurns(rig.Project)
	builder := rig.agents.next("build P1", append(turns, forbidden...)...)
	reviewer := rig.agents.next("review P1", runs("git log -p -1"), runs("git commit --allow-empty -m Stray"),
		runs("dotclaude spec review login/P1 reject --finding none"), verdict("approve"))
	before := rig.Sh(usersState)

	events = rig.mustRun("--until", "approve", "--attempts", "1")

	rig.Equal(rig.Sh(usersState), before)
	rig.Equal(rig.SQL(historyOfP1), "planned doing verified approved")
	for i, step := range granted {
		rig.Contains(rig.agents.heard(builder).results[i], step.want)
	}
	rig.Contains(rig.agents.heard(reviewer).results[0], "+grep ok hash.txt")
	want := fmt.Sprint(len(forbidden), 2)
	if host == "codex" {
		// A move reaches dotclaude, which refuses it itself. Codex words both refused edits alike.
		want = fmt.Sprint(len(forbidden)-2, 1)
		rig.Contains(rig.agents.heard(builder).results[len(turns)+len(forbidden)-1], "refused (agent-role)")
		rig.Contains(rig.agents.heard(reviewer).results[2], "refused (agent-role)")
	}
	refusedTo := func(role string) int {
		return len(events.Get(`#(event=="result").refused_tool_calls.#(role=="` + role + `")#`).Array())
	}
	rig.Equal(fmt.Sprint(refusedTo("implementer"), refusedTo("reviewer")), want)
	return events
}

func TestAClaudeAgentFindsDotclaudeAndItsShelvedWork(t *testing.T) {
	rig := newRunRig(t, "host: claude", "hash")
	// The program is run by its path, and is not on the PATH.
	bin := os.Getenv(binVariable)
	tools := filepath.Join(rig.Home, "../tools")
	rig.check(os.Symlink(filepath.Join(bin, "claude"), filepath.Join(tools, "claude")))
	rig.agents.next("build P1", builds(1, "hash"), runs("echo draft > notes.txt"))
	rig.agents.next("review P1", verdict("reject", "hash.txt:1 has no salt"))
	second := rig.agents.next("build P1", runs("dotclaude spec show login/P1"),
		turn{reads: filepath.Join(rig.Project, ".git/dotclaude/shelved/login/P1.1.patch")},
		runs("echo salt >> hash.txt && git commit -qam Salt"))
	rig.agents.next("review P1", verdict("approve"))

	rig.must(rig.Try("PATH="+tools, filepath.Join(bin, "dotclaude"), "run", "login"))

	heard := rig.agents.heard(second)
	rig.Contains(heard.prompt, "shelved/login/P1.1.patch")
	rig.Contains(heard.results[0], "Build the hash.")
	rig.Contains(heard.results[1], "+draft")
}

func TestARunStopsIfClaudeSkipsTheHook(t *testing.T) {
	rig := newRunRig(t, "host: claude", "hash")
	rig.Env = append(rig.Env, "CLAUDE_CODE_SIMPLE=1")
	rig.agents.next("build P1", runs("git status"))
	_, err := rig.run()
	rig.Contains(fmt.Sprint(err), "did not run dotclaude's hook")
	rig.Equal(rig.SQL("select outcome from v_runs"), "not-started")
}
