// Package opencode has what dotclaude knows of OpenCode. The files named run* make it a host of `dotclaude run`,
// and the others serve `dotclaude install --host`.
package opencode

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// Name is the host's name, and its program's.
const Name = "opencode"

// runAgent is the name of the agent in OpenCode.
const runAgent = "dotclaude-run"

// In the job's folder.
const (
	runPluginFile = "plugin.mjs"
	runConfigFile = "opencode.json"
)

// The two variables that add to the user's config.
const (
	configText = "OPENCODE_CONFIG_CONTENT"
	configPath = "OPENCODE_CONFIG"
)

//go:embed run_plugin.mjs
var runPlugin string

type runHost struct{ headless.Setting }

// New returns the host.
func New(setting headless.Setting) headless.Host { return runHost{setting} }

func (runHost) Traits() headless.Traits {
	return headless.Traits{
		Name: Name, Account: headless.OwnAccount, ReportsCost: true, MayLackPrices: true, DryRuns: true,
	}
}

func runDialect() grant.Dialect {
	return grant.Dialect{
		ToolKey: "tool", ArgumentsKey: "args", DecisionKey: "decision", ReasonKey: "reason",
		Tools: map[string]grant.Tool{
			"bash":  {Kind: grant.Shell, Subject: "command", Folder: "workdir"},
			"write": {Kind: grant.Write, Subject: "filePath"},
			"edit":  {Kind: grant.Write, Subject: "filePath"},
			"read":  {Kind: grant.Read, Subject: "filePath"},
			"grep":  {Kind: grant.Read, Subject: "path"},
			"glob":  {Kind: grant.Read, Subject: "path"},
			// GPT models have this in place of write and edit.
			"apply_patch": {Kind: grant.Patch, Subject: "patchText"},
		},
	}
}

func (h runHost) Check(context.Context) ([]string, error) {
	if h.Project.Getenv(configText) != "" && h.Project.Getenv(configPath) != "" {
		return nil, errors.New("both " + configText + " and " + configPath + " are set, and the run needs one " +
			"of them for the agents' rights; unset either")
	}
	if err := headless.FindProgram(Name, "OpenCode"); err != nil {
		return nil, err
	}
	for _, folder := range []string{".opencode/plugin", ".opencode/plugins"} {
		if textfile.IsDir(filepath.Join(h.Project.Main, folder)) {
			return []string{"OpenCode runs the files in " + folder + " of each agent's worktree with your rights, " +
				"and has no switch against that"}, nil
		}
	}
	return nil, nil
}

func (h runHost) Launch(job headless.Job) (headless.Launch, error) {
	launch := grant.Launch(h.Setting, job, runDialect(), "")
	launch.Files[runPluginFile] = "const job = " + jsonline.String(map[string]any{
		"agent": runAgent, "tools": runDialect().ToolsOf(job.Role), "shelf": job.Shelf,
		"hook": grant.Hook(h.Setting, job), "greeting": grant.Greeting(job),
	}) + ";\n" + runPlugin
	config := jsonline.String(runConfig(job))
	// The text outranks more of the user's config than the file does.
	variable := configText + "=" + config
	if h.Project.Getenv(configText) != "" {
		launch.Files[runConfigFile] = config
		variable = configPath + "=" + filepath.Join(job.Folder, runConfigFile)
	}
	launch.Env = append(launch.Env, variable,
		// The worktree's config could name servers and rules. Its plugins get no hooks then, but are still imported.
		"OPENCODE_DISABLE_PROJECT_CONFIG=1",
		"OPENCODE_DISABLE_AUTOUPDATE=1",
		fmt.Sprint("OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS=", h.Config.Run.Timeout.Milliseconds()),
	)
	// Without a title it would ask a model for one, and not report the cost.
	launch.Args = []string{Name, "run", "--format", "json", "--agent", runAgent, "--title", job.Package}
	return launch, nil
}

// runConfig gives the agent no tool. The plugin does that, so that without the plugin it has none.
func runConfig(job headless.Job) map[string]any {
	plugin := url.URL{Scheme: "file", Path: filepath.Join(job.Folder, runPluginFile)}
	agent := map[string]any{"mode": "primary", "permission": map[string]string{"*": "deny"}}
	return map[string]any{
		"plugin": []string{plugin.String()},
		"agent":  map[string]any{runAgent: agent},
		// It skips this file together with the project's config.
		"instructions": []string{filepath.Join(job.Worktree, "AGENTS.md")},
		// Formatters and language servers are programs that nobody has granted.
		"formatter": false, "lsp": false, "snapshot": false, "share": "disabled",
	}
}

func (h runHost) Watch(job headless.Job, _ func(usage.Sample)) headless.Watcher {
	return newWatcher(job, h.Project.Now)
}
