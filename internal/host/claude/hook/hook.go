// Package hook answers Claude Code's hook events. Its handlers are adapters: each reads a payload,
// calls the function that a command would call, and words the result for the host.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// PayloadLimit is the size of the largest payload, in bytes.
const PayloadLimit = 64 * textfile.MiB

// Call is one event, with the environment of the hook's process.
type Call struct {
	Payload
	Getenv func(string) string
	Now    func() time.Time
	// Dir is where to look for the project: the payload's cwd, else the folder that the hook started in.
	Dir string
	// Failed is told of a handler's error. The event is still answered.
	Failed func(error)
}

// sessionDir returns the folder where the session started. Its shell may since have gone into an agent's worktree.
func (c *Call) sessionDir() string { return cmp.Or(c.Getenv("CLAUDE_PROJECT_DIR"), c.Dir) }

func (c *Call) handlers() []handler {
	if c.isUnattended() {
		return unattendedHandlers(c.Payload)
	}
	return handlers(c.Payload)
}

// A handler looks at an event and may answer it. Its error never stops the user's work: to refuse, it says so in
// the Answer.
type handler func(context.Context, *Call) (Answer, error)

// Serve reads one payload and writes the answer, if there is any. It fails only on input that is no payload.
func Serve(ctx context.Context, in io.Reader, out io.Writer, call Call) error {
	data, err := textfile.ReadAll("the hook payload", in, PayloadLimit)
	if err != nil {
		return err
	}
	call.Payload, err = parsePayload(data)
	if err != nil {
		return err
	}
	if call.Cwd != "" {
		call.Dir = call.Cwd
	}
	var answer Answer
	for _, handle := range call.handlers() {
		part, err := safely(ctx, handle, &call)
		if err != nil {
			call.Failed(err)
		}
		answer.add(part)
	}
	wire := answer.wire(call.Event)
	if len(wire) == 0 {
		return nil
	}
	return jsonline.Write(out, wire)
}

// ErrPanic marks a fault in a handler.
var ErrPanic = errors.New("internal error")

// safely turns a panic into an error, because a panic exits 2 and the host takes that for a refusal.
func safely(ctx context.Context, handle handler, call *Call) (_ Answer, err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return handle(ctx, call)
}
