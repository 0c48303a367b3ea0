package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/sjson"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/plugin"
	"dotclaude/store"
)

// How long a spawn waits for a busy store. The spawns of one message all arrive at once, and queue for it.
const (
	claimWait  = 5 * time.Second
	cappedWait = time.Second
)

// claimTimeout bounds a claim, for which the spawns also queue at the team's remote. The host gives up on a hook after
// a minute, and then starts the agent.
const claimTimeout = 45 * time.Second

// gateSpawn handles each call of the Agent tool before it runs.
func gateSpawn(ctx context.Context, call *Call) (Answer, error) {
	agentType := cmp.Or(call.Input("subagent_type"), "general-purpose")
	role, fromPlugin := pluginAgent(agentType)
	if fromPlugin {
		agentType = plugin.Name + ":" + role.Name
	}
	spawn := runs.Spawn{ToolUse: call.ToolUseID, Session: call.SessionID, Agent: agentType, Capped: fromPlugin}
	// An implementer or debugger of the user's own takes a package too, if it is handed one.
	works := role.Commits || spawn.Agent == "implementer" || spawn.Agent == "debugger"
	var refs []string
	if fromPlugin || works {
		refs = namedPackages(call.Input("prompt"))
	}
	if works && len(refs) > 0 {
		spawn.Claims = true
		spawn.Capped = true
		return claim(ctx, call, spawn, refs)
	}
	return reserve(ctx, call, spawn, refs)
}

// reserve counts a spawn that claims nothing. If the store fails, the agent starts uncounted.
func reserve(ctx context.Context, call *Call, spawn runs.Spawn, refs []string) (Answer, error) {
	access := project.Access{Write: true, Wait: briefly}
	if spawn.Capped {
		access.Wait = cappedWait
	}
	briefing := ""
	err := call.withStore(ctx, access, func(p *project.Project, s *store.Store) (err error) {
		w := workspace.New(p, s)
		if len(refs) == 1 {
			spawn.Package, _ = w.Package(ctx, refs[0]) // an agent may be started for a package that is not there
		}
		if spawn.Agent == plugin.Name+":reviewer" {
			briefing, err = reviewBriefing(ctx, w, spawn.Package, call.Input("prompt"))
		}
		reserve := func(tx *store.AgentTx) error { return runs.Reserve(ctx, tx, p, spawn) }
		return errors.Join(err, s.UpdateAgents(ctx, reserve))
	})
	if refusal.Is(err) {
		return denial(err), nil
	}
	if briefing == "" {
		return Answer{}, unlessNoStore(err)
	}
	input, setErr := sjson.SetBytes([]byte(call.Get("tool_input").Raw), "prompt", briefing)
	return Answer{Input: input}, errors.Join(err, setErr)
}

// reviewBriefing returns "" if the package has nothing to review.
func reviewBriefing(ctx context.Context, w *workspace.Workspace, pkg store.Package, prompt string) (string, error) {
	review, found, err := assign.ReadReview(ctx, w, pkg)
	if !found {
		return "", err
	}
	return review.Briefing(prompt), nil
}

// claim starts an agent on a package. If anything fails, it is denied: its work would go unrecorded.
func claim(ctx context.Context, call *Call, spawn runs.Spawn, refs []string) (Answer, error) {
	if call.AgentID != "" {
		return denial(errors.New("only the main session hands out packages")), nil
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	var assignment assign.Assignment
	access := project.Access{Write: true, Wait: claimWait}
	claimErr := call.withStore(ctx, access, func(p *project.Project, s *store.Store) (err error) {
		assignment, err = assignNamed(ctx, workspace.New(p, s), spawn, refs)
		return err
	})
	switch {
	case assignment.Claimed:
		// A journal that could not be written is reported, and the agent starts.
	case noStore(claimErr):
		return denial(fmt.Errorf("the prompt names the package %s, but this project has no dotclaude store. "+
			"`dotclaude spec status` builds one from the spec files. "+
			"If no dotclaude package is meant, reword that line", refs[0])), nil
	default:
		return denial(claimErr), nil
	}
	briefing := assignment.Briefing(call.Input("prompt"))
	input, err := sjson.SetBytes([]byte(call.Get("tool_input").Raw), "prompt", briefing)
	if err != nil {
		return Answer{}, err
	}
	input, err = sjson.SetBytes(input, "isolation", "worktree")
	if err != nil {
		return Answer{}, err
	}
	warnings := ""
	if len(assignment.Warnings) > 0 {
		warnings = "dotclaude: " + strings.Join(assignment.Warnings, "\n")
	}
	return Answer{Input: input, Context: warnings, Message: warnings}, claimErr
}

func assignNamed(
	ctx context.Context, w *workspace.Workspace, spawn runs.Spawn, refs []string,
) (assign.Assignment, error) {
	if len(refs) > 1 {
		message := "the prompt names several packages: " + strings.Join(refs, ", ")
		return assign.Assignment{}, store.CodeAmbiguous.Refuse(message, "start one agent for each")
	}
	pkg, err := w.Package(ctx, refs[0])
	if err != nil {
		return assign.Assignment{}, err
	}
	spawn.Package = pkg
	return assign.Claim(ctx, w, spawn, "")
}

func denial(err error) Answer {
	answer := Answer{Deny: "dotclaude did not start this agent."}
	reasons := refusal.Reasons(err)
	if len(reasons) == 0 {
		answer.Deny += "\n" + err.Error()
		return answer
	}
	for _, reason := range reasons {
		answer.Deny += fmt.Sprintf("\nrefused (%s): %s\n  fix: %s", reason.Code, reason.Message, reason.Fix)
		if reason.Is(store.CodeNoAllowance) {
			answer.Message = "dotclaude held back an agent: " + reason.Message + "."
		}
	}
	return answer
}
