package hook_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"
)

func with(base, more fields) fields {
	maps.Copy(base, more)
	return base
}

func notification(id, status, summary, result string) fields {
	return fields{"prompt": fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<tool-use-id>spawn-%[1]s</tool-use-id>\n<status>%s</status>\n<summary>%s</summary>\n"+
		"<result>%s</result>\n<usage><subagent_tokens>110</subagent_tokens></usage>\n</task-notification>", id, status, summary, result)}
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
		{"UserPromptSubmit", func(id string) fields { return notification(id, "killed", "", "") }, "killed"},
		{"UserPromptSubmit", func(id string) fields { return notification(id, "failed", "", "") }, "failed"},
		{"UserPromptSubmit", func(id string) fields {
			return notification(id, "completed", `Agent "Work" stopped at its 3-turn limit`, "")
		}, "turn-limit"},
		{"UserPromptSubmit", func(id string) fields {
			return notification(id, "completed", `Agent "Fix the 3-turn limit" finished`, "<status>failed</status></result>")
		}, "completed"},
		{"PostToolUse", func(id string) fields {
			return fields{"tool_name": "Agent", "tool_use_id": "spawn-" + id, "tool_response": fields{"status": "completed", "agentId": id, "turnLimit": fields{"turns": 3}}}
		}, "turn-limit"},
		{"PostToolUse", func(id string) fields { return fields{"tool_name": "TaskStop", "tool_input": fields{"task_id": id}} }, "killed"},
		{"PostToolUseFailure", func(id string) fields {
			return fields{"tool_name": "Agent", "tool_use_id": "spawn-" + id, "is_interrupt": true}
		}, "killed"},
		{"SessionEnd", func(string) fields { return fields{"reason": "other"} }, "killed"},
	} {
		id := fmt.Sprint("a", n)
		r.launch(id)
		r.equal(r.run("spec", "runs"), "19")
		r.hook(test.event, test.fields(id))
		r.equal(r.sql("select outcome, model, worktree from v_runs where agent_id = '"+id+"'"), test.outcome+" claude-sonnet-5-5 "+r.worktree(id))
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
	r.hook("UserPromptSubmit", notification("a-shell-task", "completed", "", ""))
	r.hook("PostToolBatch", fields{"tool_calls": []fields{{"tool_name": "Agent", "tool_use_id": "spawn-a1"}}})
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
	r.hook("PostToolBatch", fields{"tool_calls": []fields{{"tool_name": "Agent", "tool_use_id": "declined"}}})
	r.equal(r.sql("select outcome from v_runs"), "not-started")

	// The host's own cap refuses the first of two spawns after the second's agent has begun.
	r.spawn("refused", implementer, "Package: login/P1")
	r.spawn("started", implementer, "Package: login/P2")
	r.hook("SubagentStart", r.agent("a2"))
	r.hook("PostToolUseFailure", fields{"tool_name": "Agent", "tool_use_id": "refused"})
	r.equal(r.sql("select package_id, agent_id, outcome from v_runs where id > 1 order by 1"), "P1  not-started\nP2 a2 running")
}

// Each agent's start and the event that ties it to its spawn come in any order.
func TestAgentsAreTiedToTheirOwnPackagesInEveryOrder(t *testing.T) {
	r := planned(t, 2)
	round := 0
	var permute func(done, rest []string)
	permute = func(done, rest []string) {
		for i, next := range rest {
			permute(append(done[:len(done):len(done)], next), append(rest[:i:i], rest[i+1:]...))
		}
		if len(rest) > 0 {
			return
		}
		round++
		id := func(n string) string { return fmt.Sprint("r", round, "-", n) }
		r.spawn(id("1"), implementer, "Package: login/P1")
		r.spawn(id("2"), implementer, "Package: login/P2")
		for _, step := range done {
			if what, n, _ := strings.Cut(step, " "); what == "tie" {
				r.launched(id(n), id(n))
			} else {
				r.hook("SubagentStart", r.agent(id(n)))
				r.hook("PostToolBatch", r.agent(id(n)))
			}
		}
		if got, want := r.sql("select package_id, agent_id, turns from v_runs where outcome = 'running' order by 1"), "P1 "+id("1")+" 1\nP2 "+id("2")+" 1"; got != want {
			t.Errorf("%v: got\n%s", done, got)
		}
		r.hook("SessionEnd", nil)
	}
	permute(nil, []string{"start 1", "start 2", "tie 1", "tie 2"})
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
			if note := r.hook("PostToolBatch", own).Get("hookSpecificOutput.additionalContext").Str; note != "" {
				turns = append(turns, turn)
				r.contains(note, "from the dotclaude plugin's hook", "4 are left", want.says)
			}
		}
		r.equal(fmt.Sprint(turns), want.turns)
	}
}

func TestTheNoteComesOncePastTheTokenBound(t *testing.T) {
	r := planned(t, 1)
	for model, bound := range map[string]int{"claude-opus-5-5": 100_000, "claude-haiku-5-5": 85_000} {
		var noted []int
		for _, over := range []int{0, 1, 2} {
			r.write(".git/session/subagents/agent-"+model+".jsonl", fmt.Sprintf(`{"type":"assistant","message":{"usage":{"input_tokens":%d,"cache_read_input_tokens":%d}}}`, over, bound))
			if r.hook("PostToolBatch", with(r.agent(model), fields{"model": model})).Exists() {
				noted = append(noted, over)
			}
		}
		r.equal(fmt.Sprint(noted), "[1]")
		r.equal(r.sql("select turns, tokens from v_runs where model = '"+model+"'"), fmt.Sprint("3 ", bound+2))
	}
}
