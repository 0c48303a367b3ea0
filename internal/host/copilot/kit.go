package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/text/jsonline"
	"dotclaude/plugin"
)

// Copilot's folder is the value of homeVariable, or else homeName in the user's home.
const (
	homeVariable = "COPILOT_HOME"
	homeName     = ".copilot"
)

// The files in Copilot's folder.
const (
	serversFile = "mcp-config.json"
	// hooksFile is all ours: Copilot reads each file in that folder.
	hooksFile = "hooks/dotclaude.json"
)

// settingsFiles names the user's settings, the newer file last. Older versions keep them in config.json.
func settingsFiles() []string { return []string{"config.json", "settings.json"} }

// Kit describes Copilot CLI for `dotclaude install --host`.
func Kit() kit.Host {
	return kit.Host{
		Name:        Name,
		Title:       "Copilot CLI",
		Variable:    "COPILOT_CLI",
		Dialect:     plugin.Dialect{Host: Name, Invoke: "/"},
		Folder:      func(getenv func(string) string) string { return kit.HomeFolder(getenv, homeVariable, homeName) },
		Contents:    contents,
		Pending:     disabledHooks,
		ReadEvent:   readEvent,
		WriteAnswer: writeAnswer,
	}
}

func contents(source kit.Source) kit.Contents {
	files := source.SkillFiles("disable-model-invocation: true")
	for _, agent := range source.Agents {
		files["agents/"+agent.Name+".agent.md"] = kit.Markdown(agent, "tools: "+jsonline.String(toolsOf(agent)))
	}
	// Copilot denies a call whose hook fails. Without `|| true`, deleting dotclaude would stop it in every project.
	command := source.HookCommand + " || true"
	files[hooksFile] = jsonline.String(kit.Object{"version": 1, "hooks": kit.Object{
		"sessionStart": []kit.Object{{"type": "command", "bash": command}},
		"preToolUse":   []kit.Object{{"type": "command", "bash": command, "matcher": guardedTools()}},
	}}) + "\n"
	// "tools" offers them, and approves none. The server inherits the session's variables.
	server := kit.Object{
		"type": "local", "command": source.Program, "args": []string{"mcp"},
		"tools": []string{"*"}, "timeout": kit.ToolTimeout.Milliseconds(),
	}
	return kit.Contents{Files: files, Entries: []kit.Entry{
		{File: serversFile, Format: kit.JSONC, Path: []string{"mcpServers", mcptool.Server}, Value: server},
	}}
}

// toolsOf lists an agent's tools, by the aliases that stand for each model's own.
func toolsOf(agent plugin.Text) []string {
	tools := []string{"read", "search", "execute"}
	if agent.Role.Writes {
		tools = append(tools, "edit")
	}
	if agent.Role.Browses() {
		tools = append(tools, "web")
	}
	for _, name := range mcptool.Names(mcptool.Reads) {
		tools = append(tools, mcptool.Server+"/"+name)
	}
	return tools
}

// guardedTools returns the pattern for the calls that the guards judge.
func guardedTools() string {
	return "^(" + strings.Join(runDialect().Guarded(), "|") + "|" + serverPrefix + ".*)$"
}

// disabledHooks looks for the user's switch that turns off each hook.
func disabledHooks(source kit.Source) []kit.Finding {
	for _, name := range slices.Backward(settingsFiles()) {
		path := filepath.Join(source.Folder, name)
		settings, _ := headless.ReadSettings(path) // we write nothing there, so a fault is Copilot's to report
		switch settings.Get("disableAllHooks").Value() {
		case false:
			return nil
		case true:
			const message = "Copilot CLI skips the guards while disableAllHooks is set"
			return []kit.Finding{{OK: true, Message: message, Fix: "take that out of " + path}}
		}
	}
	return nil
}
