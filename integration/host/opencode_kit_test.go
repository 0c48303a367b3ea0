//go:build host

package host

import (
	"slices"
	"strings"
	"testing"
)

// installOpenCode gives the rig OpenCode with these settings, and then runs `dotclaude install --host opencode`.
func (r *runRig) installOpenCode(settings string) {
	r.addHost("opencode", settings)
	r.Sh("dotclaude install --host opencode")
}

func callsInOpenCode(tool string, arguments Input) turn { return turn{tool: Tool{tool, arguments}} }

func TestOpenCodeTakesATrivialChangeToTheArchive(t *testing.T) {
	t.Parallel()
	rig := newAgentsRig(t)
	rig.installOpenCode("\n// Mine.\n")
	change, pkg := Input{"change": "greet"}, Input{"package": "greet/P1"}
	commit := callsInOpenCode("dotclaude_commit", Input{"paths": []string{"greeting.txt"}, "message": "Greet"})

	// Unasked, it can move, but can neither commit through the server nor write history.
	first := rig.agents.next("@@first",
		callsInOpenCode("dotclaude_specify",
			Input{"change": "greet", "size": "trivial", "verify": "grep -x Hello greeting.txt"}),
		runs(`sed -i 's/Name the behaviour/Greeting/; s/^\[NEEDS.*/It says Hello./' `+
			".dotclaude/spec/changes/greet/change.md"),
		callsInOpenCode("dotclaude_specify", change),
		callsInOpenCode("dotclaude_implement", pkg),
		turn{file: "greeting.txt", text: "Hello"},
		turn{file: ".dotclaude/spec/journal/forged.jsonl", text: "{}"},
		commit)
	stream := rig.ask("opencode", "@@first", "--command", "dotclaude-quick")
	heard := rig.agents.heard(first)
	rig.Contains(heard.prompt, "take it through every gate, without stopping between phases: @@first")
	rig.lacks(heard.system, "dotclaude-adopt")
	rig.Contains(heard.results[5], "dotclaude guard: ", "recorded history")
	rig.Contains(stream, "The user rejected permission")
	rig.Equal(rig.SQL("select state from v_packages"), "doing")
	rig.Equal(rig.Sh("git log --format=%s; find .dotclaude -name 'forged*'"), "first")

	// The flag stands in for a user who approves each call.
	second := rig.agents.next("@@second",
		commit,
		callsInOpenCode("dotclaude_verify", pkg),
		callsInOpenCode("dotclaude_review", Input{"package": "greet/P1", "verdict": "approve"}),
		callsInOpenCode("dotclaude_merge", pkg),
		callsInOpenCode("dotclaude_accept", change),
		callsInOpenCode("dotclaude_archive", change),
		callsInOpenCode("dotclaude_commit", Input{"records": true}))
	rig.ask("opencode", "@@second", "--auto")
	rig.Contains(rig.agents.heard(second).system, "The open dotclaude change is greet")
	rig.Equal(rig.SQL("select state from v_changes"), "archived")
	rig.Contains(rig.Sh("git show HEAD:greeting.txt HEAD:.dotclaude/spec/specs/greet.md"), "Hello\n", "It says Hello.")
	rig.Equal(rig.Sh("git status --short"), "")

	rig.Sh("dotclaude install --host opencode --remove")
	rig.Equal(rig.Sh("cd ~/.config/opencode; find . -name 'dotclaude*'; grep Mine opencode.json"),
		"// Mine.")
}

func TestOpenCodeGuardsOurAgentsAndAsksDespiteLaxRules(t *testing.T) {
	t.Parallel()
	rig := newAgentsRig(t)
	rig.installOpenCode(`"permission": "allow", "agent": {"build": {"permission":
		{"*": "allow", "dotclaude_m*": "deny", "dotclaude_verify": "allow"}}},`)
	rig.Sh("dotclaude spec specify greet --size trivial --verify true")
	starts := func(agent, prompt string) turn {
		return callsInOpenCode("task", Input{"subagent_type": agent, "prompt": prompt, "description": "Work"})
	}
	main := rig.agents.next("@@main",
		starts("dotclaude-reviewer", "@@review"),
		starts("dotclaude-planner", "@@plan"),
		starts("explore", "@@explore"),
		callsInOpenCode("dotclaude_verify", Input{"package": "greet/P9"}),
		callsInOpenCode("dotclaude_check", Input{}))
	reviewer := rig.agents.next("@@review",
		runs("git stash"),
		callsInOpenCode("dotclaude_accept", Input{"change": "greet"}),
		callsInOpenCode("dotclaude_status", Input{"change": "greet"}))
	planner := rig.agents.next("@@plan", turn{file: "code.txt", text: "code"})
	explorer := rig.agents.next("@@explore")

	stream := rig.ask("opencode", "@@main")

	heard := rig.agents.heard(reviewer)
	rig.Contains(heard.system, "You look for defects that matter")
	rig.lacks(heard.system, "The open dotclaude change")
	rig.Contains(heard.results[0], "dotclaude guard: `git stash`")
	rig.Contains(heard.results[1], "dotclaude guard: The tool `accept` records a move")
	rig.Contains(heard.results[2], "draft")
	if slices.Contains(heard.tools, "write") || slices.Contains(heard.tools, "edit") {
		t.Errorf("the reviewer can edit: %v", heard.tools)
	}
	rig.Contains(rig.agents.heard(planner).results[0], "dotclaude guard: ")
	offered := strings.Join(rig.agents.heard(explorer).tools, " ")
	rig.Contains(offered, "grep")
	rig.lacks(offered, "dotclaude_check")

	// What the user denies stays denied, and a tool is approved only by its whole name.
	heard = rig.agents.heard(main)
	rig.lacks(strings.Join(heard.tools, " "), "dotclaude_merge")
	rig.Contains(heard.results[3], "greet")
	rig.Contains(stream, "The user rejected permission")
}

func TestOpenCodeKeepsItsLeastRightsInARunAfterAnInstall(t *testing.T) {
	t.Parallel()
	rig := newRunRig(t, "host: opencode", "hash")
	rig.installOpenCode("")
	// The installed plugin's hook would leave this file.
	rig.Sh(`sed -i '1s|"hook":"|&touch ~/asked; |' ~/.config/opencode/plugins/dotclaude.js
		grep -q 'touch ~/asked' ~/.config/opencode/plugins/dotclaude.js`)
	builder := rig.agents.next("build P1", runs("git stash"), builds(1, "hash"))
	rig.agents.next("review P1", verdict("approve"))

	rig.mustRun()

	rig.Equal(rig.SQL(packageStates), "P1 done")
	heard := rig.agents.heard(builder)
	rig.Equal(strings.Join(slices.Sorted(slices.Values(heard.tools)), " "), "bash edit glob grep read write")
	rig.Contains(heard.results[0], "Refused: ", "dotclaude guard: ")
	rig.Equal(rig.Sh("test -e ~/asked || echo none"), "none")
}
