package hook

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/host/claude/transcript"
	"dotclaude/internal/project"
	"dotclaude/store"
	"dotclaude/store/db"
)

// record makes one entry about runs. It is given the subagent that the event is about, as far as the event shows it.
func record(ctx context.Context, call *Call, write func(runs.Ledger, runs.Agent) error) (Answer, error) {
	return Answer{}, unlessNoStore(call.withStore(ctx, project.Access{Write: true, Wait: briefly}, func(p *project.Project, s *store.Store) error {
		agent := runs.Agent{ID: call.AgentID, Type: call.AgentType, Session: call.SessionID}
		if call.AgentID != "" {
			reply, _ := transcript.LastReply(transcript.OfAgent(call.TranscriptPath, call.AgentID)) // there is none before its first reply
			agent.Model, agent.Tokens = call.Get("model").Str, reply.Tokens
			if p.Here.Linked() {
				agent.Worktree = p.Here.Root
			}
		}
		return s.Update(ctx, func(q *db.Queries, now time.Time) error { return write(runs.In(q, now), agent) })
	}))
}

func startRun(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" {
		return Answer{}, nil
	}
	return record(ctx, call, func(ledger runs.Ledger, agent runs.Agent) error { return ledger.Start(ctx, agent) })
}

// endRun hears the events in which an agent ends: SubagentStop, StopFailure and the mod's.
func endRun(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" {
		return Answer{}, nil
	}
	outcome := runs.Completed
	switch reason := call.Get("reason").Str; {
	case call.Event == "StopFailure" || reason == "error" || reason == "refusal":
		outcome = runs.Failed
	case reason == "aborted":
		outcome = runs.Killed
	}
	return record(ctx, call, func(ledger runs.Ledger, agent runs.Agent) error { return ledger.End(ctx, agent, outcome) })
}

// tieRun hears the result of a spawn: at its launch for a background agent, else at its end.
func tieRun(ctx context.Context, call *Call) (Answer, error) {
	result := call.Get("tool_response")
	agent := runs.Agent{
		ID: result.Get("agentId").Str, Type: result.Get("agentType").Str, Model: result.Get("resolvedModel").Str,
		Worktree: result.Get("worktreePath").Str, Tokens: result.Get("totalTokens").Int(),
	}
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) error {
		if err := ledger.Tie(ctx, call.ToolUseID, agent); err != nil || result.Get("status").Str != "completed" {
			return err
		}
		if result.Get("turnLimit").Exists() {
			return ledger.End(ctx, agent, runs.TurnLimit)
		}
		return ledger.End(ctx, agent, runs.Completed)
	})
}

func endFailedSpawn(ctx context.Context, call *Call) (Answer, error) {
	outcome := runs.Failed
	if call.Get("is_interrupt").Bool() {
		outcome = runs.Killed
	}
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) error { return ledger.EndSpawn(ctx, call.ToolUseID, outcome) })
}

// releaseSpawns hears the end of a batch of tool calls. A spawn that the user or another hook turned down has no other sign.
func releaseSpawns(ctx context.Context, call *Call) (Answer, error) {
	spawns := call.Get(`tool_calls.#(tool_name=="Agent")#.tool_use_id`).Array()
	if len(spawns) == 0 {
		return Answer{}, nil
	}
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) (err error) {
		for _, spawn := range spawns {
			err = errors.Join(err, ledger.Release(ctx, spawn.Str))
		}
		return err
	})
}

func endStoppedRun(ctx context.Context, call *Call) (Answer, error) {
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) error {
		return ledger.End(ctx, runs.Agent{ID: call.Input("task_id")}, runs.Killed)
	})
}

func endSessionRuns(ctx context.Context, call *Call) (Answer, error) {
	if call.Get("reason").Str == "clear" { // background agents go on
		return Answer{}, nil
	}
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) error { return ledger.EndSession(ctx, call.SessionID) })
}

// endNotifiedRuns hears the prompt in which the host tells the model that background agents have ended.
func endNotifiedRuns(ctx context.Context, call *Call) (Answer, error) {
	const opening = "<task-notification>"
	notifications, ok := strings.CutPrefix(call.Get("prompt").Str, opening)
	if !ok {
		return Answer{}, nil
	}
	return record(ctx, call, func(ledger runs.Ledger, _ runs.Agent) (err error) {
		for text := range strings.SplitSeq(notifications, "</task-notification>\n"+opening) {
			if toolUse, agent, outcome := readNotification(text); outcome != "" {
				err = errors.Join(err, ledger.Tie(ctx, toolUse, agent), ledger.End(ctx, agent, outcome))
			}
		}
		return err
	})
}

func readNotification(text string) (toolUse string, agent runs.Agent, outcome string) {
	// The agent's own report stands in the middle, and may hold anything.
	head, tail, _ := strings.Cut(text, "<result>")
	if end := strings.LastIndex(tail, "</result>"); end >= 0 {
		text = head + tail[end:]
	}
	tag := func(name string) string {
		_, rest, _ := strings.Cut(text, "<"+name+">")
		value, _, _ := strings.Cut(rest, "</"+name+">")
		return value
	}
	agent = runs.Agent{ID: tag("task-id"), Worktree: tag("worktreePath")}
	agent.Tokens, _ = strconv.ParseInt(tag("subagent_tokens"), 10, 64) // a failed run has none
	outcome = map[string]string{"completed": runs.Completed, "failed": runs.Failed, "killed": runs.Killed}[tag("status")]
	// The summary opens with the task's description, in quotes.
	if summary := tag("summary"); outcome == runs.Completed && strings.Contains(summary[strings.LastIndex(summary, `"`)+1:], "-turn limit") {
		outcome = runs.TurnLimit
	}
	return tag("tool-use-id"), agent, outcome
}
