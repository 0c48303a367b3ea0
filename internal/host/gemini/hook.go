package gemini

import (
	"github.com/tidwall/gjson"

	"dotclaude/internal/host/kit"
)

// The events and tools that the hooks ask for.
const (
	startEvent = "SessionStart"
	callEvent  = "BeforeTool"

	shellTool = "run_shell_command"
	writeTool = "write_file"
	editTool  = "replace"
)

// readEvent never finds a subagent: its calls look like the session's.
func readEvent(payload gjson.Result) kit.Event {
	name := payload.Get("hook_event_name").Str
	event := kit.Event{Start: name == startEvent, Dir: payload.Get("cwd").Str}
	if name != callEvent {
		return event
	}
	input := payload.Get("tool_input")
	switch payload.Get("tool_name").Str {
	case shellTool:
		event.Command, event.WorkDir = input.Get("command").Str, input.Get("dir_path").Str
	case writeTool, editTool:
		event.Writes = []string{input.Get("file_path").Str}
	}
	return event
}

func writeAnswer(answer kit.Answer) any {
	switch {
	case answer.Deny != "":
		return kit.Object{"decision": "deny", "reason": answer.Deny}
	case answer.Context != "":
		output := kit.Object{"hookEventName": startEvent, "additionalContext": answer.Context}
		return kit.Object{"hookSpecificOutput": output}
	}
	return nil
}
