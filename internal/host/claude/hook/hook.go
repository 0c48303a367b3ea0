// Package hook answers Claude Code's hook events. Its handlers are adapters: each reads a payload,
// calls the function that a command would call, and words the result for the host.
package hook

import (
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

// Call is one event, with the world that it happened in.
type Call struct {
	Payload
	Getenv func(string) string
	Now    func() time.Time
	// Dir is where to look for the project: the payload's cwd, else the folder that the hook started in.
	Dir string
	// Failed is told of a handler's error. The event is still answered.
	Failed func(error)
}

// A handler looks at an event and may answer it. Its error never stops the user's work: to refuse, it says so in the Answer.
type handler func(context.Context, *Call) (Answer, error)

// Serve reads one payload and writes the answer, if there is any. It fails only on input that is no payload.
func Serve(ctx context.Context, in io.Reader, out io.Writer, call Call) error {
	data, err := textfile.ReadAll("the hook payload", in, PayloadLimit)
	if err != nil {
		return err
	}
	if call.Payload, err = parsePayload(data); err != nil {
		return err
	}
	if call.Cwd != "" {
		call.Dir = call.Cwd
	}
	var answer Answer
	for _, handle := range handlers(call.Payload) {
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
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return handle(ctx, call)
}
