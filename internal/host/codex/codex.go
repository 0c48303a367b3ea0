// Package codex is the host `codex` of `dotclaude run`: it starts OpenAI's Codex as one agent, and reads its reports.
package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
)

// Name is the host's name, and its program's.
const Name = "codex"

// schemaFile is in a reviewer's folder.
const schemaFile = "verdict.schema.json"

// sandboxNote tells the agent what it would otherwise spend turns on finding out.
const sandboxNote = `Your commands run in a sandbox with no network, and nobody is there to lift it. They can write
to this worktree and to $TMPDIR. Where a tool cannot write its cache, point it to a folder below $TMPDIR. Of dotclaude,
only the commands that read work here, and ` + "`verify --dry-run`" + ` is not one: run the checks themselves.`

type host struct {
	headless.Setting
	// servers are the user's MCP servers, as Check found them.
	servers []server
}

// New returns the host.
func New(setting headless.Setting) headless.Host { return &host{Setting: setting} }

func (*host) Traits() headless.Traits {
	return headless.Traits{Name: Name, Account: headless.OwnAccount}
}

func (h *host) Launch(job headless.Job) (headless.Launch, error) {
	variables := map[string]string{project.RoleVariable: string(job.Role), headless.PackageVariable: job.Package}
	launch := headless.Launch{Input: job.Instructions + "\n\n" + sandboxNote + "\n\n" + job.Briefing}
	launch.Args = slices.Concat(
		// A shared server would outlive the runner, with the agent in it.
		[]string{Name, "--no-daemon", "exec", "--json", "--sandbox", sandboxMode},
		// A command that one of the user's rules allows would run outside the sandbox.
		[]string{"--ignore-rules"},
		h.sandboxFlags(job.GitPaths, variables),
		toolFlags(h.servers),
		// Else a lost connection lasts until the timeout, which counts as an attempt.
		override("features.unbounded_connection_retries", "false"),
	)
	if job.Role == headless.Reviewer {
		launch.Args = append(launch.Args, "--output-schema", filepath.Join(job.Folder, schemaFile))
		launch.Files = map[string]string{schemaFile: headless.VerdictSchema}
		launch.Input += "\n" + headless.AskForVerdict + "\n"
	}
	return launch, nil
}

func (h *host) Watch(job headless.Job, sampled func(usage.Sample)) headless.Watcher {
	home := cmp.Or(h.Project.Getenv("CODEX_HOME"), filepath.Join(h.Project.Getenv("HOME"), ".codex"))
	return &watcher{
		reviews: job.Role == headless.Reviewer,
		rollout: rollout{sessions: filepath.Join(home, "sessions"), now: h.Project.Now, sampled: sampled},
	}
}
