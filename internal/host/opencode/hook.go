package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
)

// serverPrefix starts OpenCode's name for each tool of the MCP server.
const serverPrefix = mcptool.Server + "_"

// readEvent reads what kit_plugin.mjs sends.
func readEvent(payload gjson.Result) kit.Event {
	event := kit.Event{
		Start:    payload.Get("start").Bool(),
		Dir:      payload.Get("directory").Str,
		Subagent: payload.Get("subagent").Bool(),
		Agent:    payload.Get("agent").Str,
	}
	name, arguments := payload.Get("tool").Str, payload.Get("args")
	event.Call = runDialect().Tools[name].Call(arguments)
	if bare, ours := strings.CutPrefix(name, serverPrefix); ours {
		event.Tool, event.Arguments = bare, arguments
	}
	return event
}

func writeAnswer(answer kit.Answer) any {
	switch {
	case answer.Deny != "":
		return kit.Object{"deny": answer.Deny}
	case answer.Context != "":
		return kit.Object{"context": answer.Context}
	}
	return nil
}
