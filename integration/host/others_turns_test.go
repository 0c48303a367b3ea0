//go:build host

package host

// callOn returns the turn's tool call in the words of Gemini CLI, OpenCode or Copilot CLI. It has no name if the turn
// is only text.
func (t turn) callOn(host string) Tool {
	switch {
	case t.command != "":
		return map[string]Tool{
			"gemini":   {"run_shell_command", Input{"command": t.command}},
			"opencode": {"bash", Input{"command": t.command}},
			"copilot":  {"bash", Input{"command": t.command, "description": "Scripted work"}},
		}[host]
	case t.file != "":
		return map[string]Tool{
			"gemini":   {"write_file", Input{"file_path": t.file, "content": t.text + "\n"}},
			"opencode": {"write", Input{"filePath": t.file, "content": t.text + "\n"}},
			"copilot":  {"create", Input{"path": t.file, "file_text": t.text + "\n"}},
		}[host]
	case t.reads != "":
		return map[string]Tool{
			"gemini":   {"read_file", Input{"file_path": t.reads}},
			"opencode": {"read", Input{"filePath": t.reads}},
			"copilot":  {"view", Input{"path": t.reads}},
		}[host]
	}
	return t.tool
}

// lastWords returns the text of a turn on those hosts, where a verdict is part of it.
func (t turn) lastWords() string {
	if t.verdict != nil {
		return "I have read the work.\n\n```json\n" + asJSON(t.verdict) + "\n```"
	}
	return t.text
}
