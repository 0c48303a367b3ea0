package statusline

import (
	"bytes"
	"context"
	"os/exec"
	"time"
)

// thenTimeout bounds the user's own status line, so that dotclaude's is still shown if that one hangs.
const thenTimeout = 5 * time.Second

// runThen returns the output of the user's own status line. The command stays in this process's group, which the
// host ends when it wants a newer line.
func runThen(ctx context.Context, payload []byte, options Options) string {
	ctx, cancel := context.WithTimeout(ctx, thenTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", options.Then)
	cmd.Dir = options.Dir
	cmd.Stdin = bytes.NewReader(payload)
	cmd.Stderr = options.Stderr
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.Output()
	if err != nil {
		options.Warn("--then: " + err.Error())
	}
	return string(bytes.TrimRight(out, "\r\n"))
}
