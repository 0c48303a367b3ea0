package copilot

import (
	"cmp"
	"path/filepath"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// agentsHome, in the job's folder, stands in for the user's ~/.copilot. That may trust the project, and with it the
// hooks and servers of each worktree, and no switch takes trust away.
const agentsHome = "home"

func runDialect() grant.Dialect {
	return grant.Dialect{
		ToolKey: "toolName", ArgumentsKey: "toolArgs",
		DecisionKey: "permissionDecision", ReasonKey: "permissionDecisionReason",
		Tools: map[string]grant.Tool{
			"bash":   {Kind: grant.Shell, Subject: "command"},
			"create": {Kind: grant.Write, Subject: "path"},
			"edit":   {Kind: grant.Write, Subject: "path"},
			"view":   {Kind: grant.Read, Subject: "path"},
			"grep":   {Kind: grant.Read, Subject: "pattern"},
			"glob":   {Kind: grant.Read, Subject: "pattern"},
			// These wait for a long command, and end it.
			"read_bash": {Kind: grant.Read},
			"stop_bash": {Kind: grant.Read},
			// GPT models have these in place of create, edit and grep.
			"apply_patch": {Kind: grant.Patch, Subject: "input"},
			"rg":          {Kind: grant.Read, Subject: "pattern"},
		},
	}
}

// addAgentsHome adds the hooks, and from the user's files what picks the account and the model, or confines.
func (h runHost) addAgentsHome(job headless.Job, files, links map[string]string) error {
	home := cmp.Or(h.Project.Getenv(homeVariable), filepath.Join(h.Project.Getenv("HOME"), homeName))
	for _, name := range settingsFiles() {
		users, err := headless.ReadSettings(filepath.Join(home, name))
		if err != nil {
			return err
		}
		files[agentsHome+"/"+name] = jsonline.String(headless.PickSettings(users,
			"lastLoggedInUser", "loggedInUsers", "authTokens", "copilotTokens", "storeTokenPlaintext",
			"model", "effortLevel", "contextTier", "autoTier", "includeCoAuthoredBy", "autoUpdate",
			"proxyUrl", "proxyKerberosServicePrincipal", "http", "sandbox"))
	}
	hook := func(command string) []any { return []any{map[string]any{"type": "command", "bash": command}} }
	files[agentsHome+"/"+hooksFile] = jsonline.String(map[string]any{"version": 1, "hooks": map[string]any{
		"sessionStart": hook(grant.Greeting(job)), "preToolUse": hook(grant.Hook(h.Setting, job)),
	}})
	for _, name := range []string{"providers.json", "copilot-instructions.md"} {
		if path := filepath.Join(home, name); textfile.Exists(path) {
			links[agentsHome+"/"+name] = path
		}
	}
	return nil
}
