package git

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// ownVariables are set for the commands that run no hook. Paths are names and no patterns, whatever the user has set,
// and a read neither locks the index nor asks for a password.
var ownVariables = []string{
	"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
	"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
}

// runsHooks reports whether the arguments are those of a command that we let run the user's hooks.
// None of these takes a pathspec.
func runsHooks(args []string) bool {
	return slices.Contains([]string{"merge", "branch", "update-ref", "hook"}, withoutSettings(args)[0])
}

// environFor returns the environment of a git command. A hook gets the user's, as it does from their own git.
func environFor(args []string) []string {
	if runsHooks(args) {
		return Environ()
	}
	return append(Environ(), ownVariables...)
}

// runCommand runs git to its end. A job that a hook leaves in the background is not waited for, and gets no lock.
func runCommand(cmd *exec.Cmd) error {
	if cmd.Err != nil || !runsHooks(cmd.Args[1:]) {
		return cmd.Run()
	}
	if len(cmd.ExtraFiles) > 0 {
		keepLockFromHooks(cmd)
	}
	return runPastJobs(cmd)
}

// keepLockFromHooks puts a shell before git, which has the lock file open in git's place until git ends.
func keepLockFromHooks(cmd *exec.Cmd) {
	// Without the exit, a shell may replace itself with its last command.
	const script = `"$@" 3<&-; exit $?`
	cmd.Args = slices.Concat([]string{"sh", "-c", script, "sh", cmd.Path}, cmd.Args[1:])
	cmd.Path = "/bin/sh"
}

// runPastJobs is cmd.Run, but does not wait for all that have git's stderr open. git gives hooks that for both streams.
func runPastJobs(cmd *exec.Cmd) error {
	const drain = 500 * time.Millisecond
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close()
	stderr := cmd.Stderr
	cmd.Stderr = outputEnd
	err = cmd.Start()
	_ = outputEnd.Close() // git has its own copy
	if err != nil {
		return err
	}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(stderr, output)
		copied <- err
	}()
	err = cmd.Wait()
	_ = output.SetReadDeadline(time.Now().Add(drain)) // pipes support deadlines
	if errors.Is(<-copied, os.ErrDeadlineExceeded) {
		discard(output)
	}
	return err
}

// discard leaves a process to read a pipe to its end. Without a reader, SIGPIPE would end a job when it next prints.
func discard(pipe *os.File) {
	reader := exec.Command("/bin/cat")
	reader.Stdin = pipe
	reader.Dir = "/"
	reader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if reader.Start() == nil {
		go reader.Wait() //nolint:errcheck // this only reaps it
	}
}
