package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// Contact runs a command that talks to a remote, such as fetch, and returns what it printed. It has no terminal, so
// neither git nor ssh can ask for a password. After the timeout it is ended with all that it started, and fails.
func (g Git) Contact(ctx context.Context, timeout time.Duration, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, "git", args...)
	cmd.Dir = g.Dir
	cmd.Env = slices.Concat(Environ(), []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"}, g.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	// A shared ssh connection stays in the background, and keeps stderr open.
	cmd.WaitDelay = 500 * time.Millisecond
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("run git %s: %w", withoutSettings(args)[0], ctx.Err())
	case limited.Err() != nil:
		return "", &Error{Args: args, Exit: -1, Stderr: fmt.Sprintf("%sno answer within %s", &stderr, timeout)}
	case exited:
		// A pre-push hook has git's stdout.
		return "", &Error{Args: args, Exit: exit.ExitCode(), Stderr: stdout.String() + stderr.String()}
	}
	return "", fmt.Errorf("run git %s: %w", withoutSettings(args)[0], err)
}
