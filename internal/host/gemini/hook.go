package gemini

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/host/kit"
	"dotclaude/internal/sys/textfile"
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
	case writeTool:
		event.Writes = spellings(input.Get("file_path").Str)
	case editTool:
		for _, file := range spellings(input.Get("file_path").Str) {
			event.Writes = append(event.Writes, completeToJournal(event.Dir, file))
		}
	}
	return event
}

// spellings returns the paths that a tool may take a file for. It may drop the "@" by which a prompt names a file.
func spellings(file string) []string {
	if bare, found := strings.CutPrefix(file, "@"); found {
		return []string{file, strings.TrimLeft(bare, "/")}
	}
	return []string{file}
}

// completeToJournal returns the journal whose path ends in file, or else file. The edit tool searches the session's
// folder in that way for a relative path that does not exist.
func completeToJournal(dir, file string) string {
	if filepath.IsAbs(file) || textfile.Exists(filepath.Join(dir, file)) {
		return file
	}
	journal := filepath.Join(dir, ".dotclaude", "spec", "journal", filepath.Base(file))
	if strings.HasSuffix(journal, file) && textfile.Exists(journal) {
		return journal
	}
	return file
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
