package codex

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/tomledit"
	"dotclaude/plugin"
)

// The settings files in Codex's folder.
const (
	configFile = "config.toml"
	hooksFile  = "hooks.json"
)

// Kit describes Codex for `dotclaude install --host`.
func Kit() kit.Host {
	return kit.Host{
		Name:        Name,
		Title:       "Codex",
		Variable:    "CODEX_THREAD_ID",
		Dialect:     plugin.Dialect{Host: Name, Invoke: "$"},
		Folder:      func(getenv func(string) string) string { return kit.HomeFolder(getenv, "CODEX_HOME", ".codex") },
		Contents:    contents,
		Pending:     skippedHooks,
		ReadEvent:   readEvent,
		WriteAnswer: writeAnswer,
	}
}

func contents(source kit.Source) kit.Contents {
	files := source.SkillFiles()
	for _, skill := range source.Skills {
		// Only the user starts it.
		files["skills/"+skill.Name+"/agents/openai.yaml"] = "policy:\n  allow_implicit_invocation: false\n"
	}
	for _, agent := range source.Agents {
		keys := kit.Object{"name": agent.Name, "description": agent.Description, "developer_instructions": agent.Body}
		files["agents/"+agent.Name+".toml"] = strings.Join(tomledit.Lines(keys), "\n") + "\n"
	}
	hook := func(event string, group kit.Object) kit.Entry {
		group["hooks"] = []kit.Object{{"type": "command", "command": source.HookCommand}}
		path := []string{"hooks", event}
		return kit.Entry{File: hooksFile, Format: kit.JSON, Path: path, Mark: source.HookMark, Value: group}
	}
	return kit.Contents{Files: files, Entries: []kit.Entry{
		serverEntry(source),
		hook(startEvent, kit.Object{}),
		hook(callEvent, kit.Object{"matcher": "^(" + shellTool + "|" + editTool + "|" + serverPrefix + ".*)$"}),
	}}
}

func serverEntry(source kit.Source) kit.Entry {
	tools := kit.Object{}
	for _, name := range source.Approved {
		tools[name] = kit.Object{"approval_mode": "approve"}
	}
	path := []string{"mcp_servers", mcptool.Server}
	return kit.Entry{File: configFile, Format: kit.TOML, Path: path, Value: kit.Object{
		"command": source.Program,
		"args":    []string{"mcp"},
		// Codex gives a server only a few variables unless they are named.
		"env_vars":         source.Variables,
		"tool_timeout_sec": int(kit.ToolTimeout.Seconds()),
		// Else Codex would go by a tool's annotations.
		"default_tools_approval_mode": "prompt",
		"tools":                       tools,
	}}
}

// skippedHooks says why Codex would not run our hooks.
func skippedHooks(source kit.Source) []kit.Finding {
	// The plan has reported a file that cannot be read.
	data, _ := os.ReadFile(filepath.Join(source.Folder, configFile))
	config, err := tomledit.Parse(configFile, data)
	if err != nil {
		return nil
	}
	return append(disabledHooks(config), untrustedHooks(source, config)...)
}

// disabledHooks looks for the switch that turns off all hooks.
func disabledHooks(config *tomledit.Document) []kit.Finding {
	key := "hooks"
	if config.Value("features", key) == nil {
		key = "codex_hooks" // its older name
	}
	if config.Value("features", key) != false {
		return nil
	}
	return []kit.Finding{{
		OK:      true,
		Message: "Codex skips the guards, since your settings turn all hooks off",
		Fix:     "take features." + key + " out of " + configFile,
	}}
}

// untrustedHooks looks for the user's trust in each of our hooks. Codex keeps it in its config, by the hook's place.
func untrustedHooks(source kit.Source, config *tomledit.Document) []kit.Finding {
	untrusted := []kit.Finding{{
		OK:      true,
		Message: "Codex skips the guards until you trust their hooks",
		Fix:     "type /hooks in Codex, and trust dotclaude's two",
	}}
	// The plan has reported a file that cannot be read.
	hooksPath := filepath.Join(source.Folder, hooksFile)
	hooks, _ := textfile.Read(hooksPath, textfile.MiB)
	for event, key := range map[string]string{startEvent: "session_start", callEvent: "pre_tool_use"} {
		for i, group := range gjson.Get(hooks, "hooks."+event).Array() {
			if !strings.Contains(group.Raw, source.HookMark) {
				continue
			}
			trusted := func(folder string) bool {
				place := filepath.Join(folder, hooksFile) + ":" + key + ":" + strconv.Itoa(i) + ":0"
				return config.Value("hooks", "state", place, "trusted_hash") != nil &&
					config.Value("hooks", "state", place, "enabled") != false
			}
			if !trusted(source.Folder) && !trusted(textfile.RealPath(source.Folder)) {
				return untrusted
			}
		}
	}
	return nil
}
