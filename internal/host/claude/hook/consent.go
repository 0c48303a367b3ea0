package hook

import (
	"context"
	"path/filepath"

	"dotclaude/internal/agent/permit"
	"dotclaude/internal/host/claude/consent"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// allowByConsent spares an implementer or debugger the prompt for a call that the user has consented to.
// Claude Code still applies the user's deny and ask rules. Without the consent this reads no file.
func allowByConsent(ctx context.Context, call *Call) (Answer, error) {
	if call.Getenv(consent.Variable) != consent.Given || !mayBeAllowed(call) {
		return Answer{}, nil
	}
	p, err := project.Find(call.Dir, call.Getenv, call.Now)
	if err != nil {
		return Answer{}, unlessNoStore(err)
	}
	// The host names an agent's worktree after the agent.
	if !p.Here.Linked() || filepath.Base(p.Here.Root) != "agent-"+call.AgentID {
		return Answer{}, nil
	}
	settings, err := consent.Read(call.Getenv, call.sessionDir(), p.Main)
	if err != nil || !settings.Given {
		return Answer{}, err
	}
	agent := permit.Agent{Worktree: p.Here.Root, Commands: func() []string { return checksOf(ctx, call, p) }}
	return allowIfPermitted(call, agent, settings, p), nil
}

// allowIfPermitted allows a call that the agent may make unasked, unless one of the user's rules may be meant for it.
func allowIfPermitted(call *Call, agent permit.Agent, settings consent.Settings, p *project.Project) Answer {
	agent.Dir = call.Dir
	var effects permit.Effects
	var permitted bool
	if call.ToolName == "Bash" {
		effects, permitted = agent.Shell(call.Input("command"))
	} else {
		effects, permitted = agent.Write(call.writtenPath())
	}
	return Answer{Allow: permitted && !settings.Restricts(effects, agent.Worktree, textfile.RealPath(p.Main))}
}

// mayBeAllowed reports whether the consent covers the caller, and the way in which it calls.
func mayBeAllowed(call *Call) bool {
	if call.AgentID == "" || call.Get("permission_mode").Str == "plan" {
		return false
	}
	if call.Get("tool_input.dangerouslyDisableSandbox").Bool() {
		return false
	}
	role, fromPlugin := pluginAgent(call.AgentType)
	return fromPlugin && role.Commits
}

// checksOf returns the project's tests for the calling agent. What cannot be read is reported, and left to a prompt.
func checksOf(ctx context.Context, call *Call, p *project.Project) []string {
	var pkg store.Package
	err := call.withStore(ctx, project.Access{Wait: briefly}, func(p *project.Project, s *store.Store) (err error) {
		pkg, _, err = claimedPackage(ctx, workspace.New(p, s), call)
		return err
	})
	if unlessNoStore(err) != nil {
		call.Failed(err)
	}
	checks, err := permit.Checks(p, pkg)
	if err != nil {
		call.Failed(err)
	}
	return checks
}
