package guard

import (
	"slices"

	"dotclaude/internal/agent/mcptool"
)

// ServerTool returns why a subagent may not call a tool of dotclaude's MCP server, or "" if it may.
// A tool that does more than read is judged as the command of its name is.
func ServerTool(name string, dryRun bool) string {
	if slices.Contains(mcptool.Names(mcptool.Reads), name) || !specRecordsMove(name, dryRun) {
		return ""
	}
	return "The tool `" + name + "` records a move, which only the main session may do. " +
		"Say in your report what should be recorded."
}
