package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
)

// The events and tools that the hooks ask for.
const (
	startEvent = "SessionStart"
	callEvent  = "PreToolUse"

	shellTool    = "Bash"
	editTool     = "apply_patch"
	serverPrefix = "mcp__" + mcptool.Server + "__"
)

func readEvent(payload gjson.Result) kit.Event {
	name := payload.Get("hook_event_name").Str
	event := kit.Event{
		Start:    name == startEvent,
		Dir:      payload.Get("cwd").Str,
		Subagent: payload.Get("agent_id").Str != "",
		Agent:    payload.Get("agent_type").Str,
	}
	if name != callEvent {
		return event
	}
	tool, input := payload.Get("tool_name").Str, payload.Get("tool_input")
	switch {
	case tool == editTool:
		event.Writes = grant.PatchedFiles(input.Get("command").Str)
	case tool == shellTool:
		event.Command = input.Get("command").Str
		// The shell has the edit tool as a command too.
		if strings.Contains(event.Command, editTool) {
			event.Writes = grant.PatchedFiles(event.Command)
		}
	case strings.HasPrefix(tool, serverPrefix):
		event.Tool, event.Arguments = strings.TrimPrefix(tool, serverPrefix), input
	}
	return event
}

func writeAnswer(answer kit.Answer) any {
	var output kit.Object
	switch {
	case answer.Deny != "":
		output = kit.Object{
			"hookEventName": callEvent, "permissionDecision": "deny", "permissionDecisionReason": answer.Deny,
		}
	case answer.Context != "":
		output = kit.Object{"hookEventName": startEvent, "additionalContext": answer.Context}
	default:
		return nil
	}
	return kit.Object{"hookSpecificOutput": output}
}
