package hook

import (
	"context"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/host/claude/transcript"
	"dotclaude/internal/project"
	"dotclaude/store"
)

// updateRuns calls update in one transaction, with the subagent that the event is about, as far as the event shows
// it. Where there is no store it does nothing.
func updateRuns(ctx context.Context, call *Call, update func(runs.Recorder, runs.Agent) error) error {
	access := project.Access{Write: true, Wait: briefly}
	err := call.withStore(ctx, access, func(p *project.Project, s *store.Store) error {
		agent := agentOf(call, p)
		return runs.Update(ctx, s, func(recorder runs.Recorder) error { return update(recorder, agent) })
	})
	return unlessNoStore(err)
}

func agentOf(call *Call, p *project.Project) runs.Agent {
	agent := runs.Agent{ID: call.AgentID, Type: call.AgentType, Session: call.SessionID}
	if call.AgentID == "" {
		return agent
	}
	// Before its first reply there is no transcript, and the agent has 0 tokens.
	reply, _ := transcript.LastReply(transcript.OfAgent(call.TranscriptPath, call.AgentID))
	agent.Tokens = reply.Tokens
	agent.Model = call.Get("model").Str
	if p.Here.Linked() {
		agent.Worktree = p.Here.Root
	}
	return agent
}

func startRun(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" {
		return Answer{}, nil
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, agent runs.Agent) error {
		return recorder.Start(ctx, agent)
	})
}

// endRun handles the events in which an agent ends: SubagentStop, StopFailure and the mod's.
func endRun(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" {
		return Answer{}, nil
	}
	outcome := store.AgentCompleted
	reason := call.Get("reason").Str
	switch {
	case call.Event == "StopFailure" || reason == "error" || reason == "refusal":
		outcome = store.AgentFailed
	case reason == "aborted":
		outcome = store.AgentKilled
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, agent runs.Agent) error {
		return recorder.End(ctx, agent, outcome)
	})
}

// linkSpawn handles the result of a spawn. That comes when a background agent is launched, and when any other ends.
func linkSpawn(ctx context.Context, call *Call) (Answer, error) {
	result := call.Get("tool_response")
	agent := runs.Agent{
		ID:       result.Get("agentId").Str,
		Type:     result.Get("agentType").Str,
		Model:    result.Get("resolvedModel").Str,
		Worktree: result.Get("worktreePath").Str,
		Tokens:   result.Get("totalTokens").Int(),
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		if err := recorder.LinkSpawn(ctx, call.ToolUseID, agent); err != nil {
			return err
		}
		if result.Get("status").Str != "completed" {
			return nil
		}
		if result.Get("turnLimit").Exists() {
			return recorder.End(ctx, agent, store.AgentTurnLimit)
		}
		return recorder.End(ctx, agent, store.AgentCompleted)
	})
}

func endFailedSpawn(ctx context.Context, call *Call) (Answer, error) {
	outcome := store.AgentFailed
	if call.Get("is_interrupt").Bool() {
		outcome = store.AgentKilled
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		return recorder.EndSpawn(ctx, call.ToolUseID, outcome)
	})
}

// releaseSpawns handles the end of a batch of tool calls. No other event follows a spawn that the user or another
// hook turned down.
func releaseSpawns(ctx context.Context, call *Call) (Answer, error) {
	spawns := call.Get(`tool_calls.#(tool_name=="Agent")#.tool_use_id`).Array()
	if len(spawns) == 0 {
		return Answer{}, nil
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		for _, spawn := range spawns {
			if err := recorder.Release(ctx, spawn.Str); err != nil {
				return err
			}
		}
		return nil
	})
}

func endStoppedRun(ctx context.Context, call *Call) (Answer, error) {
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		return recorder.End(ctx, runs.Agent{ID: call.Input("task_id")}, store.AgentKilled)
	})
}

func endSessionRuns(ctx context.Context, call *Call) (Answer, error) {
	if call.Get("reason").Str == "clear" { // background agents go on
		return Answer{}, nil
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		return recorder.EndSession(ctx, call.SessionID)
	})
}
