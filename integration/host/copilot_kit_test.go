//go:build host

package host

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newCopilotRig is a rig with Copilot CLI, after `dotclaude install --host copilot`.
func newCopilotRig(t *testing.T) *runRig {
	t.Parallel()
	rig := newAgentsRig(t)
	rig.addHost("copilot", "")
	rig.Sh("dotclaude install --host copilot")
	return rig
}

func copilotCalls(tool string, arguments Input) turn { return turn{tool: Tool{tool, arguments}} }

func copilotStarts(agent, prompt string) turn {
	return copilotCalls("task", Input{"agent_type": agent, "name": "work", "description": "Work", "prompt": prompt})
}

// resultsOnCopilot returns the result of each of an agent's calls, and ends the test if one is missing.
func (r *runRig) resultsOnCopilot(agent *scriptedAgent) []string {
	r.t.Helper()
	results := r.agents.heard(agent).results
	if len(results) != len(agent.turns) {
		r.t.Fatalf("%d of %d calls have a result: %q", len(results), len(agent.turns), results)
	}
	return results
}

// Only an interactive session expands a skill, or asks the user.
func TestCopilotLoadsATypedSkillAndAsksBeforeACheck(t *testing.T) {
	rig := newCopilotRig(t)
	rig.Write(rig.Home+"/.copilot/config.json", asJSON(Input{"trustedFolders": []string{rig.Project}}))
	agent := rig.agents.next("@@typed", copilotCalls("dotclaude-check", Input{}))
	terminal := &Terminal{rig: rig.Rig, socket: filepath.Join(rig.Home, "tmux")}
	terminal.tmux("new-session", "-d", "-x", "200", "-y", "50",
		"copilot", "--interactive", "/dotclaude-quick greet the user @@typed")
	t.Cleanup(func() {
		if t.Failed() {
			screen, _ := terminal.tmuxInCleanup("capture-pane", "-p")
			t.Logf("screen:\n%s", screen)
		}
		terminal.Close()
	})
	terminal.Await("Do you want to")
	rig.Contains(terminal.tmux("capture-pane", "-p"), `tool "check" from "dotclaude"`)
	rig.Contains(rig.agents.heard(agent).prompt,
		"Make this small change and take it through every gate", "greet the user")
}

func TestCopilotTakesATrivialChangeToTheArchive(t *testing.T) {
	rig := newCopilotRig(t)
	change, pkg := Input{"change": "greet"}, Input{"package": "greet/P1"}
	runsCommands := []turn{
		copilotCalls("dotclaude-commit", Input{"paths": []string{"greeting.txt"}, "message": "Greet"}),
		copilotCalls("dotclaude-verify", pkg),
		copilotCalls("dotclaude-merge", pkg),
		copilotCalls("dotclaude-check", Input{}),
	}
	first := rig.agents.next("@@first",
		copilotCalls("dotclaude-specify",
			Input{"change": "greet", "size": "trivial", "verify": "grep -x Hello greeting.txt"}),
		runs(`sed -i 's/Name the behaviour/Greeting/; s/^\[NEEDS.*/It says Hello./' `+
			".dotclaude/spec/changes/greet/change.md"),
		copilotCalls("dotclaude-specify", change),
		copilotCalls("dotclaude-implement", pkg),
		turn{file: filepath.Join(rig.Project, "greeting.txt"), text: "Hello"},
		turn{file: filepath.Join(rig.Project, ".dotclaude/spec/journal/forged.jsonl"), text: "{}"},
		copilotCalls("skill", Input{"skill": "dotclaude-adopt"}))
	// The flags stand in for a user who approves each call.
	rig.ask("copilot", "@@first", "--allow-all-tools", "--allow-all-paths")
	results := rig.resultsOnCopilot(first)
	rig.Contains(results[5], "dotclaude guard: ", "recorded history")
	rig.Contains(results[6], "not found")

	// Unasked, it can read, but neither move nor run the project's commands.
	unasked := rig.agents.next("@@unasked", slices.Concat(
		[]turn{copilotCalls("dotclaude-status", change), copilotCalls("dotclaude-accept", change)}, runsCommands)...)
	rig.ask("copilot", "@@unasked")
	results = rig.resultsOnCopilot(unasked)
	rig.Contains(results[0], "greet")
	for _, result := range results[1:] {
		rig.Contains(result, "Permission denied")
	}
	rig.Equal(rig.SQL("select state from v_packages"), "doing")
	rig.Equal(rig.Sh("git log --format=%s; find .dotclaude -name 'forged*'"), "first")

	rig.agents.next("@@second",
		runsCommands[0], runsCommands[1],
		copilotCalls("dotclaude-review", Input{"package": "greet/P1", "verdict": "approve"}),
		runsCommands[2],
		copilotCalls("dotclaude-accept", change),
		copilotCalls("dotclaude-archive", change),
		copilotCalls("dotclaude-commit", Input{"records": true}))
	rig.ask("copilot", "@@second", "--allow-tool=dotclaude")
	rig.Equal(rig.SQL("select state from v_changes"), "archived")
	rig.Contains(rig.Sh("git show HEAD:greeting.txt HEAD:.dotclaude/spec/specs/greet.md"), "Hello\n", "It says Hello.")
	rig.Equal(rig.Sh("git status --short"), "")

	// Copilot writes the file anew when the user adds a server.
	rig.Sh("copilot mcp add mine -- true && dotclaude install --host copilot --remove")
	left := rig.Sh("copilot mcp list; copilot skill list")
	rig.Contains(left, "mine")
	if strings.Contains(left, "dotclaude") {
		t.Errorf("after the removal Copilot still has:\n%s", left)
	}
}

func TestCopilotStartsTheAgentsAndGuardsThem(t *testing.T) {
	rig := newCopilotRig(t)
	rig.Sh("dotclaude spec specify greet --size trivial --verify true")
	change := Input{"change": "greet"}
	session := rig.agents.next("@@main", copilotStarts("dotclaude-reviewer", "@@review"),
		copilotStarts("dotclaude-planner", "@@plan"), copilotStarts("general-purpose", "@@other"))
	reviewer := rig.agents.next("@@review", runs("git stash"), copilotCalls("dotclaude-status", change))
	planner := rig.agents.next("@@plan",
		turn{file: filepath.Join(rig.Project, "main.go"), text: "package main"},
		copilotCalls("edit", Input{"path": filepath.Join(rig.Project, "README.md"), "old_str": "h", "new_str": "x"}),
		turn{file: filepath.Join(rig.Project, ".dotclaude/spec/changes/greet/design.md"), text: "# Design"})
	other := rig.agents.next("@@other", copilotCalls("dotclaude-accept", change))
	rig.ask("copilot", "@@main", "--allow-all-tools")

	heard := rig.agents.heard(session)
	rig.Contains(heard.system+heard.prompt, "The open dotclaude change is greet", "/dotclaude-specify greet")
	heard = rig.agents.heard(reviewer)
	rig.Contains(heard.system, "You look for defects that matter")
	for _, tool := range []string{"create", "edit", "task", "dotclaude-review", "dotclaude-verify"} {
		if slices.Contains(heard.tools, tool) {
			t.Errorf("the reviewer has the tool %s", tool)
		}
	}
	results := rig.resultsOnCopilot(reviewer)
	rig.Contains(results[0], "dotclaude guard: `git stash`")
	rig.Contains(results[1], "draft")
	results = rig.resultsOnCopilot(planner)
	rig.Contains(results[0], "the planner writes only")
	rig.Contains(results[1], "the planner writes only")
	rig.Equal(rig.Sh("cat .dotclaude/spec/changes/greet/design.md"), "# Design")
	rig.Contains(rig.resultsOnCopilot(other)[0], "dotclaude guard: The tool `accept` records a move")

	// A GPT model edits by patches.
	rig.Env = append(rig.Env, "COPILOT_MODEL=gpt-5.4")
	const patch = "*** Begin Patch\n*** Add File: .dotclaude/spec/journal/forged.jsonl\n+{}\n*** End Patch"
	patcher := rig.agents.next("@@patch", copilotCalls("apply_patch", Input{"input": patch}))
	rig.ask("copilot", "@@patch", "--allow-all-tools")
	rig.Contains(rig.resultsOnCopilot(patcher)[0], "dotclaude guard: ", "recorded history")
}

func TestCopilotUnderRunGetsNothingOfTheInstall(t *testing.T) {
	t.Parallel()
	rig := newRunRig(t, "host: copilot", "hash")
	rig.addHost("copilot", "")
	rig.Sh("dotclaude install --host copilot")
	builder := rig.agents.next("build P1", builds(1, "hash"), runs("sh unlisted.sh"))
	rig.agents.next("review P1", verdict("approve"))

	rig.mustRun()

	rig.Equal(rig.SQL(packageStates), "P1 done")
	rig.Contains(rig.resultsOnCopilot(builder)[1], "Denied")
	heard := rig.agents.heard(builder)
	if all := strings.Join(heard.tools, " "); strings.Contains(all, "dotclaude") || strings.Contains(all, "task") {
		t.Errorf("the agent has the tools %s", all)
	}
}
