package hook

import (
	"context"

	"dotclaude/internal/agent/opening"
	"dotclaude/plugin"
)

// briefOnChange tells a new session where the open change stands.
func briefOnChange(ctx context.Context, call *Call) (Answer, error) {
	slashCommand := func(skill string) string { return "/" + plugin.Name + ":" + skill }
	host := opening.Host{Skill: slashCommand, Handoffs: true}
	briefing, err := opening.Briefing(ctx, call.Dir, call.Getenv, call.Now, host)
	if err != nil {
		return Answer{Message: "dotclaude: " + err.Error()}, nil //nolint:nilerr // the user is told
	}
	return Answer{Context: briefing}, nil
}
