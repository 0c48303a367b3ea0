package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// In the job's folder.
const (
	// agentsHome stands in for the user's. Hooks come only from settings files, and one that is laid over the user's
	// must belong to root.
	agentsHome    = "home"
	runPolicyFile = "policy.toml"
)

func runDialect() grant.Dialect {
	return grant.Dialect{
		ToolKey: "tool_name", ArgumentsKey: "tool_input", DecisionKey: "decision", ReasonKey: "reason",
		Tools: map[string]grant.Tool{
			shellTool:        {Kind: grant.Shell, Subject: "command", Folder: "dir_path"},
			writeTool:        {Kind: grant.Write, Subject: "file_path"},
			editTool:         {Kind: grant.Write, Subject: "file_path"},
			"read_file":      {Kind: grant.Read, Subject: "file_path"},
			"list_directory": {Kind: grant.Read, Subject: "dir_path"},
			"glob":           {Kind: grant.Read, Subject: "dir_path"},
			"grep_search":    {Kind: grant.Read, Subject: "dir_path"},
		},
	}
}

// runPolicy offers the tools that the hook decides on, and no others. Its priorities are the lowest, so that the user's
// own rules can narrow it.
func runPolicy(role headless.Role) string {
	const policy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 0

[[rule]]
toolName = %s
decision = "allow"
priority = 1
allowRedirection = true
`
	return fmt.Sprintf(policy, jsonline.String(runDialect().ToolsOf(role)))
}

func (h runHost) usersHome() string {
	return cmp.Or(h.Project.Getenv("GEMINI_CLI_HOME"), h.Project.Getenv("HOME"))
}

func (h runHost) usersSettings() (gjson.Result, error) {
	return headless.ReadSettings(filepath.Join(h.usersHome(), ".gemini", "settings.json"))
}

// agentsSettings takes from the user's what picks the account and the model, and what confines or stays private.
func (h runHost) agentsSettings(job headless.Job) (map[string]any, error) {
	users, err := h.usersSettings()
	if err != nil {
		return nil, err
	}
	settings := headless.PickSettings(users,
		"security.auth", "model.name", "modelConfigs", "billing", "privacy", "telemetry", "context.fileName",
		"tools.sandbox", "tools.exclude", "security.toolSandboxing", "security.environmentVariableRedaction")
	hook := func(command string) []any {
		return []any{map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command}}}}
	}
	// In a GitHub job, or if the user asks for it, commands get only the variables that are listed.
	const kept = "security.environmentVariableRedaction.allowed"
	variables := []string{
		project.RoleVariable, headless.PackageVariable, headless.RunVariable, "GIT_CEILING_DIRECTORIES",
	}
	for _, name := range users.Get(kept).Array() {
		variables = append(variables, name.Str)
	}
	for path, value := range map[string]any{
		kept:                            variables,
		"hooks.SessionStart":            hook(grant.Greeting(job)),
		"hooks.BeforeTool":              hook(grant.Hook(h.Setting, job)),
		"advanced.ignoreLocalEnv":       true,
		"experimental.enableAgents":     false,
		"general.enableAutoUpdate":      false,
		"skills.enabled":                false,
		"tools.shell.inactivityTimeout": int64(h.Config.Run.Timeout.Seconds()),
	} {
		headless.PutSetting(settings, path, value)
	}
	return settings, nil
}

// linksToUsersFiles lends the agent's home the user's login and instructions.
func (h runHost) linksToUsersFiles() map[string]string {
	links := map[string]string{}
	for _, name := range []string{
		".env", ".gemini/.env", ".gemini/oauth_creds.json", ".gemini/google_accounts.json",
		".gemini/gemini-credentials.json", ".gemini/installation_id", ".gemini/GEMINI.md",
	} {
		if path := filepath.Join(h.usersHome(), name); textfile.Exists(path) {
			links[agentsHome+"/"+name] = path
		}
	}
	return links
}
