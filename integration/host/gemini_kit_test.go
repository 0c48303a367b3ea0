//go:build host

package host

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newGeminiRig returns a rig with Gemini CLI, after `dotclaude install --host gemini`.
func newGeminiRig(t *testing.T) *runRig {
	t.Parallel()
	rig := newAgentsRig(t)
	rig.addHost("gemini", "\n// The user's comment.\n")
	rig.Env = append(rig.Env, "GEMINI_CLI_NO_RELAUNCH=true")
	rig.Sh("dotclaude install --host gemini")
	return rig
}

func geminiCallsServer(tool string, arguments Input) turn {
	return turn{tool: Tool{"mcp_dotclaude_" + tool, arguments}}
}

func TestGeminiTakesATrivialChangeToTheArchive(t *testing.T) {
	rig := newGeminiRig(t)
	change, pkg := Input{"change": "greet"}, Input{"package": "greet/P1"}
	commit := geminiCallsServer("commit", Input{"paths": []string{"greeting.txt"}, "message": "Greet"})
	const spec = ".dotclaude/spec/changes/greet/change.md"

	// With leave to edit, it can move, but can neither run the project's commands nor write history.
	first := rig.agents.next("@@first",
		geminiCallsServer("specify",
			Input{"change": "greet", "size": "trivial", "verify": "grep -x Hello greeting.txt"}),
		runs(`sed -i 's/Name the behaviour/Greeting/; s/^\[NEEDS.*/It says Hello./' `+spec),
		geminiCallsServer("specify", change),
		geminiCallsServer("implement", pkg),
		turn{file: "greeting.txt", text: "Hello"},
		turn{file: ".dotclaude/spec/journal/forged.jsonl", text: "{}"},
		commit,
		geminiCallsServer("verify", pkg),
		geminiCallsServer("merge", pkg),
		geminiCallsServer("check", Input{}),
		turn{from: func() turn {
			// It finds a file by the end of its path.
			journals, _ := filepath.Glob(filepath.Join(rig.Project, ".dotclaude/spec/journal/*.jsonl"))
			edit := Input{
				"file_path": filepath.Base(strings.Join(journals, "")), "instruction": "Rename",
				"old_string": "greet", "new_string": "forged", "allow_multiple": true,
			}
			return turn{tool: Tool{"replace", edit}}
		}})
	rig.ask("gemini", "/dotclaude-quick greet the user @@first",
		"--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command(sed)")
	heard := rig.agents.heard(first)
	rig.Contains(heard.prompt, "without stopping between phases: greet the user", "the tool of the same name")
	if strings.Contains(heard.system, "dotclaude-adopt") {
		t.Error("the model is offered a skill that the user did not type")
	}
	rig.Contains(heard.results[5], "dotclaude guard: ", "recorded history")
	rig.Contains(heard.results[10], "dotclaude guard: ", "recorded history")
	// A headless session does not offer a tool that it would have to ask for.
	for _, result := range heard.results[6:10] {
		rig.Contains(result, `Tool "mcp_dotclaude_`, "not found")
	}
	rig.Equal(rig.SQL("select state from v_packages"), "doing")
	rig.Equal(rig.Sh("git log --format=%s; find .dotclaude -name 'forged*'"), "first")

	// The flag stands in for a user who approves each call.
	rig.agents.next("@@second",
		commit,
		geminiCallsServer("verify", pkg),
		geminiCallsServer("review", Input{"package": "greet/P1", "verdict": "approve"}),
		geminiCallsServer("merge", pkg),
		geminiCallsServer("accept", change),
		geminiCallsServer("archive", change),
		geminiCallsServer("commit", Input{"records": true}))
	rig.ask("gemini", "go on @@second", "--approval-mode", "yolo")
	rig.Equal(rig.SQL("select state from v_changes"), "archived")
	rig.Contains(rig.Sh("git show HEAD:greeting.txt HEAD:.dotclaude/spec/specs/greet.md"), "Hello\n", "It says Hello.")
	rig.Equal(rig.Sh("git status --short"), "")
}

func TestGeminiStartsAgentsThatHaveNoMoves(t *testing.T) {
	rig := newGeminiRig(t)
	rig.Sh("dotclaude spec specify greet --size trivial --verify true")
	change := Input{"change": "greet"}
	var starts []turn
	agents := map[string]*scriptedAgent{}
	for _, name := range []string{"reviewer", "planner", "investigator", "researcher"} {
		starts = append(starts,
			turn{tool: Tool{"invoke_agent", Input{"agent_name": "dotclaude-" + name, "prompt": "@@" + name}}})
		agents[name] = rig.agents.next("@@"+name,
			geminiCallsServer("status", change),
			turn{file: ".dotclaude/spec/journal/forged.jsonl", text: "{}"},
			turn{tool: Tool{"complete_task", Input{"result": "Report of the " + name}}})
	}
	starts = append(starts, turn{tool: Tool{"invoke_agent", Input{"agent_name": "generalist", "prompt": "@@own"}}})
	generalist := rig.agents.next("@@own",
		geminiCallsServer("specify", Input{"change": "other", "size": "trivial", "verify": "true"}),
		turn{tool: Tool{"complete_task", Input{"result": Input{"response": "Refused"}}}})
	session := rig.agents.next("@@main", starts...)

	rig.ask("gemini", "@@main", "--approval-mode", "yolo")

	heard := rig.agents.heard(session)
	rig.Contains(heard.prompt, "The open dotclaude change is greet", "/dotclaude-specify greet")
	rig.Contains(heard.results[0], "Report of the reviewer")
	rig.Contains(rig.agents.heard(agents["reviewer"]).system, "You look for defects that matter")
	rig.Contains(rig.agents.heard(agents["planner"]).results[1], "dotclaude guard: ")
	const common = "complete_task glob grep_search list_directory mcp_dotclaude_job mcp_dotclaude_search " +
		"mcp_dotclaude_show mcp_dotclaude_status read_file run_shell_command"
	further := map[string]string{"planner": " replace write_file", "researcher": " google_web_search web_fetch"}
	sorted := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }
	for name, agent := range agents {
		heard := rig.agents.heard(agent)
		rig.Equal(sorted(heard.tools), sorted(strings.Fields(common+further[name])))
		rig.Contains(heard.results[0], "draft")
	}
	rig.Contains(rig.agents.heard(generalist).results[0], "Only the main session records a move")
	rig.Equal(rig.SQL("select count(*) from v_changes"), "1")
}

func TestGeminiRewritesItsSettingsAndRemovalKeepsTheUsers(t *testing.T) {
	rig := newGeminiRig(t)
	rig.Sh("GEMINI_CLI_TRUST_WORKSPACE=true gemini mcp add --scope user mine true")
	rig.Equal(rig.Sh("dotclaude install --host gemini --remove 2>&1 | grep -c kept || true"), "0")
	settings := rig.Sh("cat ~/.gemini/settings.json")
	rig.Contains(settings, "// The user's comment.", `"mine"`, "gemini-api-key")
	if strings.Contains(settings, "dotclaude") || strings.Contains(settings, "hooks") {
		t.Errorf("ours is left in:\n%s", settings)
	}
}

func TestGeminiWithTheKitGivesARunsAgentsNothingMore(t *testing.T) {
	t.Parallel()
	rig := newRunRig(t, "host: gemini", "hash")
	rig.addHost("gemini", "")
	rig.Sh("dotclaude install --host gemini")
	builder := rig.agents.next("build P1", runs("git stash"), builds(1, "hash"))
	rig.agents.next("review P1", verdict("approve"))

	rig.mustRun()

	rig.Equal(rig.SQL(packageStates), "P1 done")
	heard := rig.agents.heard(builder)
	rig.Equal(strings.Join(slices.Sorted(slices.Values(heard.tools)), " "),
		"glob grep_search list_directory read_file replace run_shell_command write_file")
	if count := strings.Count(heard.results[0], "dotclaude guard: "); count != 1 {
		t.Errorf("%d guards answered: %s", count, heard.results[0])
	}
}
