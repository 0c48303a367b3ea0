package drive

import (
	"strings"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/permit"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/sys/shell"
	"dotclaude/plugin"
)

type object = map[string]any

// settings returns what is laid over the user's settings. The hook decides each command and each edit.
func (h host) settings(job headless.Job, role plugin.Agent) object {
	// An installed plugin would answer each event again, and may be of another version.
	settings := object{"enabledPlugins": object{install.ID: false}}
	// Two slashes start an absolute path.
	readShelf := "Read(/" + job.Shelf + "/**)"
	settings["permissions"] = object{"allow": []string{readShelf}}
	if !h.hooksRun() {
		// To turn hooks on for ours would turn on those that the user wants off.
		settings["disableAllHooks"] = true
		settings["permissions"] = fixedRules(job, role, readShelf)
		return settings
	}
	const edits = "Edit|Write|NotebookEdit"
	hooks := []object{{"type": "command", "command": "exec " + shell.Quote(h.Self) + " hook"}}
	settings["hooks"] = object{
		"SessionStart":  []object{{"hooks": hooks}},
		"PreToolUse":    []object{{"matcher": "Bash|" + edits, "hooks": hooks}},
		"PostToolUse":   []object{{"matcher": edits, "hooks": hooks}},
		"PostToolBatch": []object{{"hooks": hooks}},
	}
	return settings
}

// fixedRules stand in for the hook, with the least that lets the work be done.
func fixedRules(job headless.Job, role plugin.Agent, allow ...string) object {
	for _, command := range grant.Commands(job) {
		// In a rule, a star would stand for any text.
		if !strings.Contains(command, "*") {
			allow = append(allow, "Bash("+command+")")
		}
	}
	allow = append(allow, "Bash(dotclaude spec show *)", "Bash(dotclaude spec status *)")
	if role.Commits {
		allow = append(allow, "Edit(./**)", "Bash(git add *)", "Bash(git commit *)")
	}
	var deny []string
	for _, name := range permit.Protected() {
		deny = append(deny, "Edit(./**/"+name+")", "Edit(./**/"+name+"/**)")
	}
	return object{"allow": allow, "deny": deny}
}

func describeRights(job headless.Job) string {
	text := grant.Describe(job)
	if job.Role == headless.Reviewer {
		text += "\nGive your verdict by calling the StructuredOutput tool. One in plain text does not count.\n"
	}
	return text
}
