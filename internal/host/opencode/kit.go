package opencode

import (
	_ "embed"
	"path/filepath"
	"slices"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/text/jsonline"
	"dotclaude/plugin"
)

//go:embed kit_plugin.mjs
var kitPlugin string

// Kit describes OpenCode for `dotclaude install --host`.
func Kit() kit.Host {
	return kit.Host{
		Name:        Name,
		Title:       "OpenCode",
		Variable:    "OPENCODE",
		Dialect:     plugin.Dialect{Host: Name, Invoke: "/", Arguments: "$ARGUMENTS"},
		Folder:      folder,
		Contents:    contents,
		ReadEvent:   readEvent,
		WriteAnswer: writeAnswer,
	}
}

func folder(getenv func(string) string) string {
	if folder := getenv("OPENCODE_CONFIG_DIR"); folder != "" {
		return folder
	}
	base := kit.HomeFolder(getenv, "XDG_CONFIG_HOME", ".config")
	if base == "" {
		return ""
	}
	return filepath.Join(base, Name)
}

// contents has no entry for a settings file. OpenCode approves an MCP tool unless the last rule that matches says
// otherwise, and only a plugin sees the rules of all files. So the plugin adds both the server and the rules for it,
// and where it is not loaded there is no server.
func contents(source kit.Source) kit.Contents {
	files := map[string]string{"plugins/" + plugin.Name + ".js": pluginFile(source)}
	for _, skill := range source.Skills {
		// The model can start any of OpenCode's skills, but only the user a command.
		files["commands/"+skill.Name+".md"] = kit.Markdown(skill)
	}
	for _, agent := range source.Agents {
		fields := []string{"mode: subagent"}
		if !agent.Role.Writes {
			fields = append(fields, "permission:", "  edit: deny")
		}
		files["agents/"+agent.Name+".md"] = kit.Markdown(agent, fields...)
	}
	return kit.Contents{Files: files}
}

// pluginFile puts the value that plugins.d.ts declares as `kit` before the plugin.
func pluginFile(source kit.Source) string {
	guarded := runDialect().Guarded()
	var asked []string
	for _, tool := range mcptool.All() {
		guarded = append(guarded, serverPrefix+tool.Name)
		if !slices.Contains(source.Approved, tool.Name) {
			asked = append(asked, serverPrefix+tool.Name)
		}
	}
	return "const kit = " + jsonline.String(kit.Object{
		"program": source.Program, "hook": source.HookCommand, "guarded": guarded, "asked": asked,
		"server": mcptool.Server, "timeout": kit.ToolTimeout.Milliseconds(), "runAgent": runAgent,
	}) + ";\n" + kitPlugin
}
