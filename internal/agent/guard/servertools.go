package guard

import "dotclaude/internal/agent/mcptool"

// ServerTool returns why a subagent may not call a tool of dotclaude's MCP server, or "" if it may.
// A tool that does more than read is judged as the command of its name is.
func ServerTool(name string, dryRun bool) string {
	for _, tool := range mcptool.All() {
		if tool.Name == name && tool.Effect == mcptool.Reads {
			return ""
		}
	}
	if !specRecordsMove(name, dryRun) {
		return ""
	}
	return "The tool `" + name + "` records a move, which only the main session may do. " +
		"Say in your report what should be recorded."
}
