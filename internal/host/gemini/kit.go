package gemini

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/tomledit"
	"dotclaude/plugin"
)

// settingsFile is in Gemini CLI's folder.
const settingsFile = "settings.json"

// Kit describes Gemini CLI for `dotclaude install --host`.
func Kit() kit.Host {
	return kit.Host{
		Name:        Name,
		Title:       "Gemini CLI",
		Variable:    "GEMINI_CLI",
		Dialect:     plugin.Dialect{Host: Name, Invoke: "/", Arguments: "{{args}}"},
		Folder:      usersFolder,
		Contents:    contents,
		Pending:     turnedOff,
		ReadEvent:   readEvent,
		WriteAnswer: writeAnswer,
	}
}

// usersFolder returns .gemini in the user's home. The variable stands in for the home, and not for that folder.
func usersFolder(getenv func(string) string) string {
	home := kit.HomeFolder(getenv, "GEMINI_CLI_HOME", "")
	if home == "" {
		return ""
	}
	return filepath.Join(home, ".gemini")
}

func contents(source kit.Source) kit.Contents {
	files := map[string]string{"policies/" + plugin.Name + ".toml": approvals(source)}
	// The model can start any of Gemini CLI's skills. Only the user starts a command.
	for _, skill := range source.Skills {
		keys := kit.Object{"description": skill.Description, "prompt": skill.Body}
		files["commands/"+skill.Name+".toml"] = strings.Join(tomledit.Lines(keys), "\n") + "\n"
	}
	for _, agent := range source.Agents {
		files["agents/"+agent.Name+".md"] = agentFile(agent)
	}
	hook := func(event string, group kit.Object) kit.Entry {
		// Any other failure than 1 denies the call, such as the shell's 127 once dotclaude is gone.
		command := source.HookCommand + " || exit 1"
		group["hooks"] = []kit.Object{{"name": plugin.Name, "type": "command", "command": command}}
		path := []string{"hooks", event}
		return kit.Entry{File: settingsFile, Format: kit.JSONC, Path: path, Mark: source.HookMark, Value: group}
	}
	return kit.Contents{Files: files, Entries: []kit.Entry{
		// It has no "trust", which would approve each of its tools.
		{File: settingsFile, Format: kit.JSONC, Path: []string{"mcpServers", mcptool.Server}, Value: kit.Object{
			"command": source.Program, "args": []string{"mcp"}, "timeout": kit.ToolTimeout.Milliseconds(),
		}},
		hook(startEvent, kit.Object{}),
		hook(callEvent, kit.Object{"matcher": "^(" + shellTool + "|" + writeTool + "|" + editTool + ")$"}),
	}}
}

// approvals is a policy for the server's tools. Its priorities are the lowest, so that the user's own rules win.
func approvals(source kit.Source) string {
	const policy = `[[rule]]
mcpName = %[1]q
toolName = %[2]s
decision = "allow"
priority = 0
modes = ["default", "autoEdit", "yolo"]

# Gemini CLI's own agent inherits each tool of the session.
[[rule]]
subagent = "generalist"
mcpName = %[1]q
toolName = %[3]s
decision = "deny"
priority = 1
denyMessage = "Only the main session records a move. Say in your report which one is due."
`
	moving := mcptool.Names(mcptool.Moves, mcptool.Runs)
	return fmt.Sprintf(policy, mcptool.Server, jsonline.String(source.Approved), jsonline.String(moving))
}

// agentFile lists the agent's tools. A hook cannot tell its calls from the session's, so only this list limits it.
func agentFile(agent plugin.Text) string {
	tools := []string{"read_file", "list_directory", "glob", "grep_search", shellTool}
	if agent.Role.Writes {
		tools = append(tools, writeTool, editTool)
	}
	if agent.Role.Browses() {
		tools = append(tools, "web_fetch", "google_web_search")
	}
	for _, name := range mcptool.Names(mcptool.Reads) {
		tools = append(tools, "mcp_"+mcptool.Server+"_"+name)
	}
	return kit.Markdown(agent, "tools: "+jsonline.String(tools), fmt.Sprint("max_turns: ", agent.Role.MaxTurns))
}

// turnedOff says what the user's settings turn off.
func turnedOff(source kit.Source) []kit.Finding {
	// The plan has reported a file that cannot be read.
	settings, _ := headless.ReadSettings(filepath.Join(source.Folder, settingsFile))
	return append(disabledHooks(settings), blockedServer(settings)...)
}

// blockedServer looks for the lists by which the user keeps our server from starting.
func blockedServer(settings gjson.Result) []kit.Finding {
	isOurs := func(name gjson.Result) bool { return strings.EqualFold(strings.TrimSpace(name.Str), mcptool.Server) }
	const message = "Gemini CLI does not start the MCP server, since your settings block it"
	var findings []kit.Finding
	if allowed := settings.Get("mcp.allowed"); allowed.IsArray() && !slices.ContainsFunc(allowed.Array(), isOurs) {
		fix := "add " + mcptool.Server + " to mcp.allowed in " + settingsFile + ", which also approves all its tools"
		findings = append(findings, kit.Finding{OK: true, Message: message, Fix: fix})
	}
	if slices.ContainsFunc(settings.Get("mcp.excluded").Array(), isOurs) {
		fix := "take " + mcptool.Server + " out of mcp.excluded in " + settingsFile
		findings = append(findings, kit.Finding{OK: true, Message: message, Fix: fix})
	}
	return findings
}

// disabledHooks looks for the settings by which the user turns off all hooks, or ours.
func disabledHooks(settings gjson.Result) []kit.Finding {
	off := settings.Get("hooksConfig.enabled").Type == gjson.False
	isOurs := func(name gjson.Result) bool { return name.Str == plugin.Name }
	if !off && !slices.ContainsFunc(settings.Get("hooksConfig.disabled").Array(), isOurs) {
		return nil
	}
	return []kit.Finding{{
		OK:      true,
		Message: "Gemini CLI skips the guards, since your settings turn their hooks off",
		Fix:     "change hooksConfig in " + settingsFile,
	}}
}
