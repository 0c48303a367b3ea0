package hook

import (
	"context"
	"strconv"
	"strings"

	"dotclaude/internal/agent/runs"
	"dotclaude/store"
)

// notificationTag starts the prompt in which the host tells the model that background tasks have ended.
const notificationTag = "<task-notification>"

// notification is what the host says of one background task.
type notification struct {
	toolUse string
	agent   runs.Agent
	// outcome is empty if the task has not ended.
	outcome store.AgentOutcome
}

// endNotifiedRuns handles a prompt that consists of notifications.
func endNotifiedRuns(ctx context.Context, call *Call) (Answer, error) {
	texts, ok := strings.CutPrefix(call.Get("prompt").Str, notificationTag)
	if !ok {
		return Answer{}, nil
	}
	return Answer{}, updateRuns(ctx, call, func(recorder runs.Recorder, _ runs.Agent) error {
		for text := range strings.SplitSeq(texts, "</task-notification>\n"+notificationTag) {
			task := parseNotification(text)
			if task.outcome == "" {
				continue
			}
			if err := recorder.LinkSpawn(ctx, task.toolUse, task.agent); err != nil {
				return err
			}
			if err := recorder.End(ctx, task.agent, task.outcome); err != nil {
				return err
			}
		}
		return nil
	})
}

func parseNotification(text string) notification {
	// The agent's own report is in the middle, and may contain anything.
	head, tail, _ := strings.Cut(text, "<result>")
	end := strings.LastIndex(tail, "</result>")
	if end >= 0 {
		text = head + tail[end:]
	}
	tag := func(name string) string {
		_, rest, _ := strings.Cut(text, "<"+name+">")
		value, _, _ := strings.Cut(rest, "</"+name+">")
		return value
	}
	tokens, _ := strconv.ParseInt(tag("subagent_tokens"), 10, 64) // a failed run has none
	return notification{
		toolUse: tag("tool-use-id"),
		agent:   runs.Agent{ID: tag("task-id"), Worktree: tag("worktreePath"), Tokens: tokens},
		outcome: notifiedOutcome(tag("status"), tag("summary")),
	}
}

func notifiedOutcome(status, summary string) store.AgentOutcome {
	switch status {
	case "completed":
		// The summary starts with the task's description, in quotes.
		afterDescription := summary[strings.LastIndex(summary, `"`)+1:]
		if strings.Contains(afterDescription, "-turn limit") {
			return store.AgentTurnLimit
		}
		return store.AgentCompleted
	case "failed":
		return store.AgentFailed
	case "killed":
		return store.AgentKilled
	}
	return ""
}
