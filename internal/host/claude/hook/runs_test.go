package hook_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

func with(base, more fields) fields {
	maps.Copy(base, more)
	return base
}

func notified(id, status, summary, result string) fields {
	const prompt = "<task-notification>\n<task-id>%s</task-id>\n<tool-use-id>spawn-%[1]s</tool-use-id>\n" +
		"<status>%s</status>\n<summary>%s</summary>\n<result>%s</result>\n" +
		"<usage><subagent_tokens>110</subagent_tokens></usage>\n</task-notification>"
	return fields{"prompt": fmt.Sprintf(prompt, id, status, summary, result)}
}

func TestEachSignOfAnEndFreesTheRun(t *testing.T) {
	r := planned(t, 1)
	for n, test := range []struct {
		event   string
		fields  func(id string) fields
		outcome string
	}{
		{"SubagentStop", r.agent, "completed"},
		{"StopFailure", r.agent, "failed"},
		{"ModTurnComplete", func(id string) fields { return fields{"agent_id": id, "reason": "answer"} }, "completed"},
		{"ModTurnComplete", func(id string) fields { return fields{"agent_id": id, "reason": "error"} }, "failed"},
		{"ModTurnComplete", func(id string) fields { return fields{"agent_id": id, "reason": "aborted"} }, "killed"},
		{"UserPromptSubmit", func(id string) fields { return notified(id, "killed", "", "") }, "killed"},
		{"UserPromptSubmit", func(id string) fields { return notified(id, "failed", "", "") }, "failed"},
		{"UserPromptSubmit", func(id string) fields {
			return notified(id, "completed", `Agent "Work" stopped at its 3-turn limit`, "")
		}, "turn-limit"},
		{"UserPromptSubmit", func(id string) fields {
			const misleading = "<status>failed</status></result>"
			return notified(id, "completed", `Agent "Fix the 3-turn limit" finished`, misleading)
		}, "completed"},
		{"PostToolUse", func(id string) fields {
			response := fields{"status": "completed", "agentId": id, "turnLimit": fields{"turns": 3}}
			return spawnResult("spawn-"+id, response)
		}, "turn-limit"},
		{"PostToolUse", func(id string) fields { return toolCall("TaskStop", "task_id", id) }, "killed"},
		{"PostToolUseFailure", func(id string) fields {
			return fields{"tool_name": "Agent", "tool_use_id": "spawn-" + id, "is_interrupt": true}
		}, "killed"},
		{"SessionEnd", func(string) fields { return fields{"reason": "other"} }, "killed"},
	} {
		id := fmt.Sprint("a", n)
		r.launch(id)
		r.equal(r.run("spec", "runs"), "19")
		r.hook(test.event, test.fields(id))
		got := r.sql("select outcome, model, worktree from v_runs where agent_id = '" + id + "'")
		r.equal(got, test.outcome+" claude-sonnet-5-5 "+r.worktree(id))
	}
	r.equal(r.run("spec", "runs"), "20")
	r.equal(r.sql(states), "doing")
}

func TestWhatIsNoEndLeavesTheRunAlone(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	r.hook("SessionEnd", fields{"reason": "clear"})
	r.hook("SessionEnd", fields{"reason": "other", "session_id": "another"})
	r.hook("SubagentStop", fields{"agent_id": "compaction", "agent_type": ""})
	r.hook("StopFailure", nil)
	r.hook("UserPromptSubmit", notified("a-shell-task", "completed", "", ""))
	r.hook("PostToolBatch", batchOf("spawn-a1"))
	r.equal(r.sql("select outcome from v_runs"), "running")
}

func TestEachTurnPutsOffTheExpiry(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	r.late = 14 * time.Minute
	r.hook("PostToolBatch", r.agent("a1"))
	r.late = 28 * time.Minute
	r.equal(r.run("spec", "runs"), "19")
}

func TestASpawnThatIsTurnedDownFreesItsPlace(t *testing.T) {
	r := planned(t, 2)
	r.spawn("declined", implementer, "Package: login/P1")
	r.hook("PostToolBatch", batchOf("declined"))
	r.equal(r.sql("select outcome from v_runs"), "not-started")

	// The host's own cap refuses the first of two spawns after the second's agent has begun.
	r.spawn("refused", implementer, "Package: login/P1")
	r.spawn("started", implementer, "Package: login/P2")
	r.hook("SubagentStart", r.agent("a2"))
	r.hook("PostToolUseFailure", fields{"tool_name": "Agent", "tool_use_id": "refused"})
	got := r.sql("select package_id, agent_id, outcome from v_runs where id > 1 order by 1")
	r.equal(got, "P1  not-started\nP2 a2 running")
}

// permutations returns the items in every order.
func permutations(items []string) [][]string {
	if len(items) <= 1 {
		return [][]string{items}
	}
	var all [][]string
	for i, first := range items {
		for _, rest := range permutations(slices.Concat(items[:i], items[i+1:])) {
			all = append(all, append([]string{first}, rest...))
		}
	}
	return all
}

// Each agent's start and the event that links it to its spawn come in any order.
func TestAgentsAreLinkedToTheirOwnPackagesInEveryOrder(t *testing.T) {
	r := planned(t, 2)
	for round, order := range permutations([]string{"start 1", "start 2", "link 1", "link 2"}) {
		id := func(n string) string { return fmt.Sprint("r", round, "-", n) }
		r.spawn(id("1"), implementer, "Package: login/P1")
		r.spawn(id("2"), implementer, "Package: login/P2")
		for _, event := range order {
			what, n, _ := strings.Cut(event, " ")
			if what == "link" {
				r.launched(id(n), id(n))
			} else {
				r.hook("SubagentStart", r.agent(id(n)))
				r.hook("PostToolBatch", r.agent(id(n)))
			}
		}
		got := r.sql("select package_id, agent_id, turns from v_runs where outcome = 'running' order by 1")
		if got != "P1 "+id("1")+" 1\nP2 "+id("2")+" 1" {
			t.Errorf("%v: got\n%s", order, got)
		}
		r.hook("SessionEnd", nil)
	}
	r.equal(r.sql("select count(*) from v_runs"), "48")
}

func TestAResumedAgentGetsANewRunOnTheSamePackage(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	r.hook("PostToolBatch", r.agent("a1"))
	r.hook("SubagentStop", r.agent("a1"))
	r.hook("SubagentStart", r.agent("a1"))
	r.equal(r.sql("select package_id, turns, outcome from v_runs"), "P1 1 completed\nP1 0 running")
	_, denial := r.spawn("b", implementer, "Package: login/P1")
	r.contains(denial, "(already-started)")
}

func TestTheNoteComesOnceAtFourTurnsLeft(t *testing.T) {
	r := planned(t, 1)
	for agent, want := range map[string]struct{ turns, says string }{
		"dotclaude:investigator": {"[27]", "Start nothing new. Then give your report"},
		"dotclaude:planner":      {"[37]", "Save what you have"},
		"dotclaude:debugger":     {"[57]", "Commit your work"},
		"Explore":                {"[]", ""},
	} {
		own := fields{"agent_id": agent, "agent_type": agent}
		r.hook("SubagentStart", own)
		var turns []int
		for turn := 1; turn <= 60; turn++ {
			note := r.hook("PostToolBatch", own).Get("hookSpecificOutput.additionalContext").Str
			if note != "" {
				turns = append(turns, turn)
				r.contains(note, "from the dotclaude plugin's hook", "4 are left", want.says)
			}
		}
		r.equal(fmt.Sprint(turns), want.turns)
	}
}

func TestTheNoteComesOncePastTheTokenBound(t *testing.T) {
	r := planned(t, 1)
	const reply = `{"type":"assistant","message":{"usage":{"input_tokens":%d,"cache_read_input_tokens":%d}}}`
	for model, bound := range map[string]int{"claude-opus-5-5": 100_000, "claude-haiku-5-5": 85_000} {
		var noted []int
		for _, over := range []int{0, 1, 2} {
			r.write(".git/session/subagents/agent-"+model+".jsonl", fmt.Sprintf(reply, over, bound))
			if r.hook("PostToolBatch", with(r.agent(model), fields{"model": model})).Exists() {
				noted = append(noted, over)
			}
		}
		r.equal(fmt.Sprint(noted), "[1]")
		r.equal(r.sql("select turns, tokens from v_runs where model = '"+model+"'"), fmt.Sprint("3 ", bound+2))
	}
}
