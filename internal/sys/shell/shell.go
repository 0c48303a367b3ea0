// Package shell runs a user's command so that nothing it starts outlives the run.
package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"dotclaude/internal/sys/git"
)

// Command is a script for `sh -c`. Its input is /dev/null and it has no terminal.
type Command struct {
	Script, Dir string
	// Env is added to git.Environ().
	Env []string
	// Timeout of 0 means none.
	Timeout time.Duration
	// Live, if set, gets a copy of the output as it comes.
	Live io.Writer
	// Stdout, if set, gets the standard output in place of Live and Result.Output.
	Stdout io.Writer
}

// Result is how a command ended.
type Result struct {
	// Exit is as a shell reports it: 128 plus the number for a signal. After a timeout it is TimeoutExit.
	Exit int
	// Output is the end of stdout and stderr, interleaved: at most OutputLimit bytes of valid UTF-8.
	Output   string
	TimedOut bool
	Duration time.Duration
}

// TimeoutExit is the status that timeout(1) gives.
const TimeoutExit = 124

const (
	// grace is the time between SIGTERM and SIGKILL, in which a script's traps can clean up.
	grace = 2 * time.Second
	// drain bounds the wait for output that is kept open by a process that left the group.
	drain = time.Second
)

// launcher starts a watcher and then becomes the script's shell. The watcher blocks on a pipe that
// only this process can write to, so it ends the group even if this process is killed. While it
// lives, the group's id cannot be given to another. It is forked twice, so that it is no child
// for the script to wait on. Where there is a /proc, it first ends the session's other groups:
// after a process's name, stat has its state, parent, group and session.
const launcher = `( trap '' HUP INT TERM; {
	read -r _ <&3
	for stat in /proc/[0-9]*/stat; do
		read -r line <"$stat" || continue
		set -- ${line##*) }
		[ "$4" = $$ ] && [ "$3" != $$ ] && kill -s KILL -- "-$3"
	done
	kill -s KILL 0
} >/dev/null 2>&1 & )
exec sh -c "$1" 3<&-`

// Run runs the command in a session of its own, and ends all of its processes when the shell
// exits, the timeout passes, ctx is canceled or this process dies. A command that fails is no
// error. If ctx was canceled, the error is ctx's.
func Run(ctx context.Context, command Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{Exit: -1}, err
	}
	var stdout *os.File
	if command.Stdout != nil {
		// A script that opened /dev/stdout anew would empty a file, but not a pipe.
		reader, writer, err := os.Pipe()
		if err != nil {
			return Result{Exit: -1}, err
		}
		defer reader.Close()
		defer copyFrom(reader, command.Stdout)()
		defer writer.Close()
		stdout = writer
	}
	began := time.Now()
	group, err := start(command, stdout)
	if err != nil {
		return Result{Exit: -1}, fmt.Errorf("start sh in %s: %w", command.Dir, err)
	}
	defer group.lifeline.Close()
	defer group.output.Close()

	kept := &tail{live: command.Live}
	finishCopy := copyFrom(group.output, kept)
	result := group.wait(ctx, command.Timeout)
	result.Duration = time.Since(began)
	finishCopy()
	result.Output = kept.String()
	return result, ctx.Err()
}

// copyFrom starts to copy from a pipe. It returns the function that waits for the end, once the writers have exited.
func copyFrom(pipe *os.File, to io.Writer) (finish func()) {
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(to, pipe)         // it ends with the pipe, at the deadline below, or on a full disk
		_, _ = io.Copy(io.Discard, pipe) // in that last case the command must not block
	}()
	return func() {
		_ = pipe.SetReadDeadline(time.Now().Add(drain)) // pipes support deadlines
		<-copied
	}
}

// group is a running shell and the processes that it started.
type group struct {
	shell *exec.Cmd
	// output is the read end of the pipe for stdout and stderr.
	output *os.File
	// lifeline is the write end of the watcher's pipe. When it closes, the watcher kills the group.
	lifeline *os.File
}

// start starts the shell. stdout is nil if that goes the same way as stderr.
func start(command Command, stdout *os.File) (*group, error) {
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer outputEnd.Close()
	watched, lifeline, err := os.Pipe()
	if err != nil {
		_ = output.Close() // the pipe was never used
		return nil, err
	}
	defer watched.Close()

	shell := exec.Command("sh", "-c", launcher, "sh", command.Script)
	shell.Dir = command.Dir
	shell.Env = append(git.Environ(), command.Env...)
	shell.Stdout = outputEnd
	if stdout != nil {
		shell.Stdout = stdout
	}
	shell.Stderr = outputEnd
	shell.ExtraFiles = []*os.File{watched}
	// In a session of its own, a password prompt fails at once instead of waiting for the timeout.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := shell.Start(); err != nil {
		_ = output.Close() // the pipes were never used
		_ = lifeline.Close()
		return nil, err
	}
	return &group{shell: shell, output: output, lifeline: lifeline}, nil
}

func (g *group) wait(ctx context.Context, timeout time.Duration) Result {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = g.shell.Wait() // the status is read below
	}()
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}

	var result Result
	select {
	case <-exited:
		result.Exit = exitStatus(g.shell.ProcessState)
	case <-expired:
		result = Result{Exit: TimeoutExit, TimedOut: true}
		g.terminate(exited)
	case <-ctx.Done():
		result.Exit = 128 + int(syscall.SIGTERM)
		g.terminate(exited)
	}
	g.signal(syscall.SIGKILL)
	<-exited
	return result
}

func (g *group) terminate(exited <-chan struct{}) {
	g.signal(syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(grace):
	}
}

func (g *group) signal(signal syscall.Signal) {
	_ = syscall.Kill(-g.shell.Process.Pid, signal) // it fails only if the group is gone
	signalOtherGroups(g.shell.Process.Pid, signal)
}

func exitStatus(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
