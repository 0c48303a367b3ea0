// Package copilot has what dotclaude knows of GitHub's Copilot CLI. The files named run* make it a host of
// `dotclaude run`, and the others one of `dotclaude install`.
package copilot

import (
	"context"
	"path/filepath"
	"strings"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/textfile"
)

// Name is the host's name, and its program's.
const Name = "copilot"

// usageFile, in the job's folder, gets the tokens. The stream has none.
const usageFile = "usage.json"

type runHost struct{ headless.Setting }

// New returns the host.
func New(setting headless.Setting) headless.Host { return runHost{setting} }

func (runHost) Traits() headless.Traits {
	return headless.Traits{Name: Name, Account: headless.OwnAccount, DryRuns: true}
}

func (h runHost) Check(context.Context) ([]string, error) {
	if err := headless.FindProgram(Name, "Copilot CLI"); err != nil {
		return nil, err
	}
	return nil, h.addAgentsHome(headless.Job{}, map[string]string{}, map[string]string{})
}

func (h runHost) Launch(job headless.Job) (headless.Launch, error) {
	launch := grant.Launch(h.Setting, job, runDialect(), "")
	launch.Links = map[string]string{}
	if err := h.addAgentsHome(job, launch.Files, launch.Links); err != nil {
		return headless.Launch{}, err
	}
	launch.Env = append(launch.Env,
		homeVariable+"="+filepath.Join(job.Folder, agentsHome),
		// Each of these would load the worktree's own files, and the first would allow every call.
		"COPILOT_ALLOW_ALL=false", "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=false",
		"GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=false", "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS=false",
	)
	// No flag allows a tool: the hook allows each call, so that without it none is.
	launch.Args = []string{
		Name, "--output-format", "json", "--usage-output-file", filepath.Join(job.Folder, usageFile),
		"--available-tools=" + strings.Join(runDialect().ToolsOf(job.Role), ","),
		"--disable-builtin-mcps", "--no-ask-user", "--no-remote-export",
	}
	if textfile.IsDir(job.Shelf) {
		launch.Args = append(launch.Args, "--add-dir", job.Shelf)
	}
	return launch, nil
}

func (h runHost) Watch(job headless.Job, _ func(usage.Sample)) headless.Watcher {
	return newWatcher(job, h.Project.Now)
}
