package hook

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/plugin"
)

// Payload is what Claude Code, or the plugin's mod, writes to a hook's input. Each event fills some of it.
type Payload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	// AgentID is set inside a subagent, and in the events about one.
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`

	ToolName  string          `json:"tool_name"`
	ToolUseID string          `json:"tool_use_id"`
	ToolInput json.RawMessage `json:"tool_input"`

	raw []byte
}

// Get returns any other field, by a gjson path such as "tool_response.agentId".
// A field that is missing, or of another type than expected, reads as its zero value.
func (p Payload) Get(path string) gjson.Result { return gjson.GetBytes(p.raw, path) }

// Input returns a text argument of the tool call.
func (p Payload) Input(key string) string { return gjson.GetBytes(p.ToolInput, key).Str }

// ours returns the plugin's agent of that type. A user's agent that shares only the short name is not it.
func ours(agentType string) (plugin.Agent, bool) {
	// The host overlooks case and separators when it looks a type up.
	name, ok := strings.CutPrefix(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(agentType)), plugin.Name+":")
	if !ok {
		return plugin.Agent{}, false
	}
	return plugin.FindAgent(name)
}
