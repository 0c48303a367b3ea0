// Package gemini has what dotclaude knows of Google's Gemini CLI. The files named run* make it a host of
// `dotclaude run`, and the others serve `dotclaude install --host`.
package gemini

import (
	"context"
	"path/filepath"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// Name is the host's name, and its program's.
const Name = "gemini"

// runNote has what Gemini CLI refuses whatever a policy says.
const runNote = "Commands with `$(...)` or backquotes are refused, so give a commit one `-m` for each paragraph. " +
	"So are edits to build files, such as package.json or a Makefile: if the work needs one, say so in your report."

type runHost struct{ headless.Setting }

// New returns the host.
func New(setting headless.Setting) headless.Host { return runHost{setting} }

func (runHost) Traits() headless.Traits {
	return headless.Traits{Name: Name, Account: headless.OwnAccount, DryRuns: true}
}

func (h runHost) Check(context.Context) ([]string, error) {
	if err := headless.FindProgram(Name, "Gemini CLI"); err != nil {
		return nil, err
	}
	_, err := h.usersSettings()
	return nil, err
}

func (h runHost) Launch(job headless.Job) (headless.Launch, error) {
	settings, err := h.agentsSettings(job)
	if err != nil {
		return headless.Launch{}, err
	}
	launch := grant.Launch(h.Setting, job, runDialect(), runNote)
	launch.Files[agentsHome+"/.gemini/settings.json"] = jsonline.String(settings)
	launch.Files[runPolicyFile] = runPolicy(job.Role)
	launch.Links = h.linksToUsersFiles()
	// Retries are told of only on the standard error.
	launch.OneStream = true
	launch.Env = append(launch.Env,
		"GEMINI_CLI_HOME="+filepath.Join(job.Folder, agentsHome),
		// It loads its settings before it reads --skip-trust, and so leaves out the worktree's, with their hooks and
		// servers. A second process would find the folder trusted from the start.
		"GEMINI_CLI_TRUST_WORKSPACE=false", "GEMINI_CLI_NO_RELAUNCH=true",
	)
	launch.Args = []string{
		Name, "--output-format", "stream-json", "--approval-mode", "default",
		// It neither works nor runs any hook in a folder that is not trusted.
		"--skip-trust",
		"--policy", filepath.Join(job.Folder, runPolicyFile),
	}
	if policies := filepath.Join(h.usersHome(), ".gemini", "policies"); textfile.IsDir(policies) {
		launch.Args = append(launch.Args, "--policy", policies)
	}
	if textfile.IsDir(job.Shelf) {
		launch.Args = append(launch.Args, "--include-directories", job.Shelf)
	}
	return launch, nil
}

func (h runHost) Watch(job headless.Job, _ func(usage.Sample)) headless.Watcher {
	return newWatcher(job, h.Project.Now)
}
