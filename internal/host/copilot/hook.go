package copilot

import (
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
)

// serverPrefix starts the name of each tool of our MCP server.
const serverPrefix = mcptool.Server + "-"

// readEvent tells the events apart by their fields, since a payload does not name its own.
func readEvent(payload gjson.Result) kit.Event {
	dialect := runDialect()
	name, arguments := payload.Get(dialect.ToolKey).Str, dialect.Arguments(payload)
	event := kit.Event{
		Start:    name == "" && payload.Get("source").Exists(),
		Dir:      payload.Get("cwd").Str,
		Subagent: payload.Get("agentId").Str != "",
		Agent:    payload.Get("agentType").Str,
		Call:     dialect.Tools[name].Call(arguments),
	}
	// A further hyphen belongs to the name of another server, such as dotclaude-extras.
	if bare, ours := strings.CutPrefix(name, serverPrefix); ours && !strings.Contains(bare, "-") {
		event.Tool, event.Arguments = bare, arguments
	}
	return event
}

// writeAnswer never says "allow", which would skip the question to the user.
func writeAnswer(answer kit.Answer) any {
	switch {
	case answer.Deny != "":
		dialect := runDialect()
		return kit.Object{dialect.DecisionKey: "deny", dialect.ReasonKey: answer.Deny}
	case answer.Context != "":
		return kit.Object{"additionalContext": answer.Context}
	}
	return nil
}
