package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/transcript"
	"dotclaude/plugin"
)

// inSession makes a handler of a function of the main conversation's handoff memory.
func inSession(handle func(context.Context, *Call, *handoff.Session) (Answer, error)) handler {
	return func(ctx context.Context, call *Call) (Answer, error) {
		config, err := hostdir.Config(call.Getenv)
		if call.AgentID != "" || call.SessionID == "" || err != nil {
			return Answer{}, nil //nolint:nilerr // with nowhere to remember a handoff, there is none
		}
		session := handoff.Open(config, call.SessionID)
		answer, err := handle(ctx, call, session)
		if err := session.Save(); err != nil {
			return Answer{}, err // a request that is not remembered would be made at every stop
		}
		return answer, err
	}
}

func cued(cue handoff.Cue, err error) (Answer, error) {
	return Answer{Context: cue.Claude, Message: cue.User}, err
}

// handoffDir is where the session started. Its shell may since have gone into an agent's worktree.
func handoffDir(call *Call) string { return cmp.Or(call.Getenv("CLAUDE_PROJECT_DIR"), call.Dir) }

func handoffMode(call *Call) handoff.Mode {
	return handoff.ParseMode(call.Getenv("CLAUDE_PLUGIN_OPTION_MAINHANDOVER"))
}

// measure takes the mod's figures, whose window is the one that the host compacts at and /context shows.
// Without the mod only the model's window is known.
func measure(call *Call) handoff.Context {
	var shared handoff.Context
	if _, err := fmt.Sscanf(call.Getenv("DOTCLAUDE_CONTEXT"), "%d/%d", &shared.Used, &shared.Window); err == nil {
		return shared
	}
	reply, _ := transcript.LastReply(call.TranscriptPath) // no transcript, no trigger
	return handoff.Context{Used: reply.Tokens, Window: call.Get("context_window.context_window_size").Int()}
}

func handoffStart(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	folder := handoff.Locate(handoffDir(call))
	switch call.Get("source").Str {
	case "startup", "clear":
		session.Start(folder, call.Now())
		return cued(session.Inherit(folder, call.Now()))
	case "compact":
	default:
		session.Start(folder, call.Now())
	}
	return Answer{}, nil
}

func handoffEnd(_ context.Context, _ *Call, session *handoff.Session) (Answer, error) {
	session.End()
	return Answer{}, nil
}

func handoffPrompt(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	if !strings.HasPrefix(call.Get("prompt").Str, "<task-notification>") {
		session.Prompted()
	}
	return Answer{}, nil
}

func handoffTyped(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	if call.Get("command_name").Str != plugin.Name+":handoff" {
		return Answer{}, nil
	}
	return cued(session.Typed(handoff.Locate(handoffDir(call)), call.Now()), nil)
}

func handoffWrite(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	approved, refusal := session.MayWrite(cmp.Or(call.Input("file_path"), call.Input("notebook_path")))
	return Answer{Allow: approved, Deny: refusal}, nil
}

func handoffStep(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	return cued(session.Step(handoffMode(call), func() handoff.Context { return measure(call) }))
}

func handoffStop(ctx context.Context, call *Call, session *handoff.Session) (Answer, error) {
	turn := handoff.Turn{Mode: handoffMode(call), Folder: handoff.Locate(handoffDir(call)), Now: call.Now()}
	turn.AgentsRunning = slices.ContainsFunc(call.Get("background_tasks").Array(), func(task gjson.Result) bool {
		// A shell task, such as a development server, may never end.
		return task.Get("type").Str == "subagent" && !slices.Contains([]string{"completed", "failed", "killed"}, task.Get("status").Str)
	})
	var unread error
	if turn.Mode != handoff.Off {
		turn.Context = measure(call)
		turn.Finished, unread = session.Finished(ctx, handoffDir(call))
	}
	cue, err := session.Stop(turn)
	return cued(cue, errors.Join(unlessNoStore(unread), err))
}

// handoffComplete gives the mod the prompt to resume with, which is its sign to clear the context.
func handoffComplete(ctx context.Context, call *Call, session *handoff.Session) (Answer, error) {
	path := session.Complete(call.Get("reason").Str)
	if path == "" {
		return Answer{}, nil
	}
	prompt, err := handoff.Resume(ctx, call.Dir, path)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Mod: map[string]string{"resume": prompt}}, nil
}
