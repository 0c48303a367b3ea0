package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/transcript"
	"dotclaude/plugin"
)

// inSession returns a handler that loads the main conversation's handoff state, calls handle and saves the state.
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

func cueAnswer(cue handoff.Cue) Answer { return Answer{Context: cue.Claude, Message: cue.User} }

func handoffMode(call *Call) handoff.Mode {
	return handoff.ParseMode(call.Getenv("CLAUDE_PLUGIN_OPTION_MAINHANDOVER"))
}

// contextUse returns the mod's figures, whose window is the one that the host compacts at and /context shows.
// Without the mod only the model's window is known.
func contextUse(call *Call) handoff.Context {
	var shared handoff.Context
	_, err := fmt.Sscanf(call.Getenv("DOTCLAUDE_CONTEXT"), "%d/%d", &shared.Used, &shared.Window)
	if err == nil {
		return shared
	}
	reply, _ := transcript.LastReply(call.TranscriptPath) // with no transcript, 0 tokens are used
	return handoff.Context{Used: reply.Tokens, Window: call.Get("context_window.context_window_size").Int()}
}

func handoffStart(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	source := call.Get("source").Str
	if source == "compact" {
		return Answer{}, nil
	}
	folder := handoff.Locate(call.sessionDir())
	session.Start(folder, call.Now())
	if source != "startup" && source != "clear" {
		return Answer{}, nil
	}
	cue, err := session.Inherit(folder, call.Now())
	return cueAnswer(cue), err
}

func handoffEnd(_ context.Context, _ *Call, session *handoff.Session) (Answer, error) {
	session.End()
	return Answer{}, nil
}

func handoffPrompt(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	if !strings.HasPrefix(call.Get("prompt").Str, notificationTag) {
		session.Prompted()
	}
	return Answer{}, nil
}

func handoffTyped(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	if call.Get("command_name").Str != plugin.Name+":handoff" {
		return Answer{}, nil
	}
	folder := handoff.Locate(call.sessionDir())
	return cueAnswer(session.Typed(folder, call.Now())), nil
}

func handoffWrite(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	approved, refusal := session.MayWrite(call.writtenPath())
	return Answer{Allow: approved, Deny: refusal}, nil
}

func handoffStep(_ context.Context, call *Call, session *handoff.Session) (Answer, error) {
	cue, err := session.Step(handoffMode(call), func() handoff.Context { return contextUse(call) })
	return cueAnswer(cue), err
}

func handoffStop(ctx context.Context, call *Call, session *handoff.Session) (Answer, error) {
	turn := handoff.Turn{
		Mode:          handoffMode(call),
		Folder:        handoff.Locate(call.sessionDir()),
		Now:           call.Now(),
		AgentsRunning: slices.ContainsFunc(call.Get("background_tasks").Array(), isRunningAgent),
	}
	if turn.Mode != handoff.Off {
		turn.Context = contextUse(call)
		finished, err := session.Finished(ctx, call.sessionDir())
		if err != nil && !noStore(err) {
			call.Failed(err) // a full context still asks for a handoff
		}
		turn.Finished = finished
	}
	cue, err := session.Stop(turn)
	return cueAnswer(cue), err
}

// isRunningAgent is false for a shell task, since one such as a development server may never end.
func isRunningAgent(task gjson.Result) bool {
	switch task.Get("status").Str {
	case "completed", "failed", "killed":
		return false
	}
	return task.Get("type").Str == "subagent"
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
