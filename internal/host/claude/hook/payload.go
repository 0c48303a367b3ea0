package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/plugin"
)

// Payload is what Claude Code, or the plugin's mod, writes to a hook's input. Each event fills some of it.
type Payload struct {
	Event, SessionID, TranscriptPath, Cwd string
	// AgentID is set inside a subagent, and in the events about one.
	AgentID, AgentType string

	ToolName, ToolUseID string

	json gjson.Result
}

// parsePayload uses no reflection, whose first use would cost more than a whole guard check.
func parsePayload(data []byte) (Payload, error) {
	p := Payload{json: gjson.ParseBytes(data)}
	if !p.json.IsObject() || !json.Valid(data) {
		return p, errors.New("the input is not the JSON payload of a Claude Code hook")
	}
	p.Event = p.Get("hook_event_name").Str
	p.SessionID = p.Get("session_id").Str
	p.TranscriptPath = p.Get("transcript_path").Str
	p.Cwd = p.Get("cwd").Str
	p.AgentID = p.Get("agent_id").Str
	p.AgentType = p.Get("agent_type").Str
	p.ToolName = p.Get("tool_name").Str
	p.ToolUseID = p.Get("tool_use_id").Str
	return p, nil
}

// Get returns any other field, by a gjson path such as "tool_response.agentId".
// A field that is missing, or of another type than expected, reads as its zero value.
func (p Payload) Get(path string) gjson.Result { return p.json.Get(path) }

// Input returns a text argument of the tool call.
func (p Payload) Input(key string) string { return p.Get("tool_input." + key).Str }

// writtenPath returns the file that a call of Edit, Write or NotebookEdit changes.
func (p Payload) writtenPath() string { return cmp.Or(p.Input("file_path"), p.Input("notebook_path")) }

// pluginAgent returns the plugin's agent of that type. A user's agent that shares only the short name is not it.
func pluginAgent(agentType string) (plugin.Agent, bool) {
	// The host overlooks case and separators when it looks a type up.
	folded := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(agentType))
	name, ok := strings.CutPrefix(folded, plugin.Name+":")
	if !ok {
		return plugin.Agent{}, false
	}
	return plugin.FindAgent(name)
}
