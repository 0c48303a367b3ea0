// Package drive is the host `claude` of `dotclaude run`: it starts Claude Code as one agent, and reads its stream.
package drive

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/host/claude/consent"
	"dotclaude/internal/host/claude/hostversion"
	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/text/jsonline"
	"dotclaude/plugin"
)

// Name is the host's name, and its program's.
const Name = "claude"

// The files in the job's folder.
const (
	settingsFile     = "settings.json"
	grantFile        = "grant.json"
	instructionsFile = "instructions.md"
	selfFile         = "dotclaude"
)

type host struct {
	headless.Setting
	// hooksDisabledBy is the settings file in which the user has turned hooks off, if any.
	hooksDisabledBy string
}

// New returns the host.
func New(setting headless.Setting) headless.Host {
	h := host{Setting: setting}
	places, err := setup.Locate(setting.Project.Getenv, setting.Project.Main)
	if err == nil { // else there is no home, and so no settings
		h.hooksDisabledBy = places.HooksDisabledBy()
	}
	return h
}

func (host) Traits() headless.Traits {
	return headless.Traits{Name: Name, Account: headless.StoredAccount, ReportsCost: true, DryRuns: true}
}

func (h host) hooksRun() bool { return h.hooksDisabledBy == "" }

func (h host) Check(ctx context.Context) ([]string, error) {
	if err := headless.FindProgram(Name, "Claude Code"); err != nil {
		return nil, err
	}
	if problem := hostversion.Problem(hostversion.Installed(ctx)); problem != "" {
		return nil, fmt.Errorf("%s; run: %s", problem, hostversion.Fix)
	}
	if h.hooksRun() {
		return nil, nil
	}
	return []string{"no guard is active for the host `claude`: " + h.hooksDisabledBy + " sets disableAllHooks, " +
		"and so an agent may also do all that your permission rules allow"}, nil
}

func (h host) Launch(job headless.Job) (headless.Launch, error) {
	role, found := plugin.FindAgent(string(job.Role))
	if !found {
		return headless.Launch{}, fmt.Errorf("the plugin has no agent %q", job.Role)
	}
	args := []string{
		Name, "--print", "--output-format", "stream-json", "--verbose",
		"--model", role.Model, "--effort", role.Effort, "--max-turns", strconv.Itoa(role.MaxTurns),
		// The flag outranks any defaultMode. In this mode, what would have been asked is refused.
		"--permission-mode", "dontAsk",
		"--tools", strings.Join(toolsOf(role), ","),
		// Under --print the host would start the servers in a project's .mcp.json unasked.
		"--strict-mcp-config",
		"--settings", filepath.Join(job.Folder, settingsFile),
		"--append-system-prompt-file", filepath.Join(job.Folder, instructionsFile),
	}
	if job.Role == headless.Reviewer {
		args = append(args, "--json-schema", headless.VerdictSchema)
	}
	return headless.Launch{
		Args:  args,
		Env:   h.environment(job),
		Input: job.Briefing,
		Files: map[string]string{
			settingsFile:     jsonline.String(h.settings(job, role)),
			grantFile:        jsonline.String(consent.Grant{Worktree: job.Worktree, Commands: job.Commands}),
			instructionsFile: job.Instructions + "\n\n" + describeRights(job),
			selfFile:         h.SelfScript(),
		},
	}, nil
}

// toolsOf leaves out the host's tools that start agents, leave the worktree or schedule work, whose number grows with
// each release.
func toolsOf(role plugin.Agent) []string {
	if len(role.Tools) > 0 {
		return role.Tools
	}
	tools := []string{"Bash", "Read", "Grep", "Glob", "Edit", "Write", "NotebookEdit", "Skill"}
	return slices.DeleteFunc(tools, func(tool string) bool { return slices.Contains(role.DisallowedTools, tool) })
}

func (h host) environment(job headless.Job) []string {
	return []string{
		consent.GrantVariable + "=" + filepath.Join(job.Folder, grantFile),
		"PATH=" + job.Folder + string(os.PathListSeparator) + h.Project.Getenv("PATH"),
		// The session ends with the agent's report, so a long check must stay in the foreground.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		fmt.Sprint("BASH_MAX_TIMEOUT_MS=", h.Config.Run.Timeout.Milliseconds()),
		// Some versions refuse to start below another session, which is where `dotclaude run` may have been typed.
		"CLAUDECODE=",
	}
}

func (h host) Watch(_ headless.Job, sampled func(usage.Sample)) headless.Watcher {
	return &watcher{limits: limits{now: h.Project.Now, sampled: sampled}, awaitsHook: h.hooksRun()}
}
