package hook

import (
	"context"
	"os"
	"path/filepath"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/permit"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/host/claude/consent"
	"dotclaude/internal/host/claude/transcript"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/plugin"
)

// Greeting is the answer to the start of an unattended session. It shows the runner that the host runs the hook.
const Greeting = "dotclaude guards this session"

// isUnattended reports whether the session is an agent that `dotclaude run` started. Its events have no agent_id.
func (c *Call) isUnattended() bool { return c.Getenv(project.RoleVariable) != "" }

// unattendedHandlers is handlers for such a session. The runner briefs it and records its run, and it has no handoff.
func unattendedHandlers(p Payload) []handler {
	edits := p.ToolName == "Edit" || p.ToolName == "Write" || p.ToolName == "NotebookEdit"
	switch {
	case p.Event == "SessionStart":
		return []handler{greet}
	case p.Event == "PreToolUse" && p.ToolName == "Bash":
		return []handler{keepToGrant(guardShell), allowLongCheck}
	case p.Event == "PreToolUse" && edits:
		return []handler{keepToGrant(guardFile)}
	case p.Event == "PostToolUse" && edits:
		return []handler{noteUnownedEdit}
	case p.Event == "PostToolBatch" && p.AgentID == "":
		return []handler{countUnattendedTurn}
	}
	return nil
}

func greet(context.Context, *Call) (Answer, error) { return Answer{Message: Greeting}, nil }

// keepToGrant allows a call that passes the guard and that the runner has granted, and refuses any other.
// Left to the host, a rule such as Bash(git *), which the user wrote for sessions that they watch, would allow more.
func keepToGrant(guard handler) handler {
	return func(ctx context.Context, call *Call) (Answer, error) {
		answer, err := guard(ctx, call)
		// An agent of the host `command` has no grant.
		if err != nil || answer.Deny != "" || call.Getenv(consent.GrantVariable) == "" {
			return answer, err
		}
		answer, err = allowByGrant(call)
		if !answer.Allow {
			answer.Deny = grant.NotGranted
		}
		return answer, err
	}
}

func allowByGrant(call *Call) (Answer, error) {
	if call.Get("tool_input.dangerouslyDisableSandbox").Bool() {
		return Answer{}, nil
	}
	granted, err := consent.ReadGrant(call.Getenv(consent.GrantVariable))
	if err != nil {
		return Answer{}, err
	}
	p, err := grant.FindWorktree(granted.Worktree, call.Getenv)
	if p == nil {
		return Answer{}, err
	}
	settings, err := consent.Read(call.Getenv, p.Here.Root, p.Main)
	if err != nil {
		return Answer{}, err
	}
	role, _ := plugin.FindAgent(call.Getenv(project.RoleVariable))
	agent := permit.Agent{
		Worktree: p.Here.Root,
		ReadOnly: !role.Commits,
		Commands: func() []string { return granted.Commands },
	}
	return allowIfPermitted(call, agent, settings, p), nil
}

// countUnattendedTurn is countTurn for a run whose row is the runner's to write. It keeps count beside the grant.
func countUnattendedTurn(_ context.Context, call *Call) (Answer, error) {
	file := call.Getenv(consent.GrantVariable)
	role, found := plugin.FindAgent(call.Getenv(project.RoleVariable))
	if file == "" || !found {
		return Answer{}, nil
	}
	tally := filepath.Join(filepath.Dir(file), "turns")
	marks, _ := os.ReadFile(tally) // there is none before the first turn
	marks = append(marks, '.')
	if err := os.WriteFile(tally, marks, 0o600); err != nil {
		return Answer{}, err
	}
	reply, _ := transcript.LastReply(call.TranscriptPath) // with no transcript, only the turns count
	budget := runs.BudgetOf(reply.Model, int64(len(marks)), int64(role.MaxTurns), reply.Tokens)
	warned := filepath.Join(filepath.Dir(file), "warned")
	if !budget.NearBound() || textfile.Exists(warned) {
		return Answer{}, nil
	}
	return Answer{Context: reportNow(role, budget)}, os.WriteFile(warned, nil, 0o600)
}
