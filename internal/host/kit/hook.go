package kit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/guard"
	"dotclaude/internal/agent/opening"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
	"dotclaude/plugin"
)

// payloadLimit is the size of the largest payload, in bytes.
const payloadLimit = 64 * textfile.MiB

// Event is a hook's payload, in words that are true on any host. The zero Event asks for nothing.
type Event struct {
	// Start is set for the start of a session. Any other event is a tool call that is about to run.
	Start bool
	// Dir is the session's folder. It may be empty.
	Dir string
	// Subagent says that a subagent makes the call. Agent is its name, such as dotclaude-planner, if that is known.
	Subagent bool
	Agent    string

	grant.Call
	// Tool is the bare name of a tool of dotclaude's MCP server, and Arguments are its own.
	Tool      string
	Arguments gjson.Result
}

// Answer is what dotclaude wants of the host. At most one field is set.
type Answer struct {
	// Deny refuses the call, with this reason.
	Deny string
	// Context is told to the model at the start of a session.
	Context string
}

// Process is the environment of a hook's process.
type Process struct {
	Getenv func(string) string
	Now    func() time.Time
	Dir    string
}

// ServeHook reads one payload and writes the answer, if there is any. A refusal is an answer, and no error.
func (h Host) ServeHook(ctx context.Context, in io.Reader, out io.Writer, process Process) (err error) {
	// A panic exits 2, which hosts take for a refusal.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	data, err := textfile.ReadAll("the hook payload", in, payloadLimit)
	if err != nil {
		return err
	}
	payload := gjson.ParseBytes(data)
	if !payload.IsObject() || !gjson.ValidBytes(data) {
		return fmt.Errorf("the input is not the JSON payload of a %s hook", h.Title)
	}
	event := h.ReadEvent(payload)
	event.Dir = cmp.Or(event.Dir, process.Dir)
	var answer Answer
	switch {
	case !event.Start:
		answer.Deny = guard.Denial(objection(event, process))
	case !event.Subagent && process.Getenv(project.RoleVariable) == "": // a runner briefs its own agents
		host := opening.Host{Skill: h.Dialect.Skill}
		answer.Context, err = opening.Briefing(ctx, event.Dir, process.Getenv, process.Now, host)
	}
	if wire := h.WriteAnswer(answer); wire != nil && err == nil {
		return jsonline.Write(out, wire)
	}
	return err
}

// objection returns why the call may not run, or "".
func objection(event Event, process Process) string {
	caller := guard.Caller{
		Dir:     textfile.JoinRelative(event.Dir, event.WorkDir),
		Session: event.Dir,
		Getenv:  process.Getenv,
		Planner: event.Agent == plugin.Prefix+"planner",
	}.ApplyRole()
	for _, file := range event.Writes {
		if reason := caller.Write(file); reason != "" {
			return reason
		}
	}
	switch {
	case !event.Subagent && process.Getenv(project.RoleVariable) == "":
		return ""
	case event.Tool != "":
		return guard.ServerTool(event.Tool, event.Arguments.Get("dry_run").Type == gjson.True)
	}
	return caller.Shell(event.Command)
}
