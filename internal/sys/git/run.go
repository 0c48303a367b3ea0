package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// pathsPerCommand keeps a command line below the system's limit.
const pathsPerCommand = 500

// Git runs git in one folder.
type Git struct {
	Dir string
	// Lock, if set, makes each command finish whatever happens to this process: git starts in its
	// own session and inherits the open lock file, so the lock lasts until git is done.
	Lock *os.File
	// Env is added to each command's environment.
	Env []string
	// Stderr, if set, also gets what git and its hooks print there.
	Stderr io.Writer
	// MaxOutput, if set, is how many bytes of its output are kept.
	MaxOutput int
	// cache is set by Advisory.
	cache *cache
}

// In returns a Git for the folder.
func In(dir string) Git { return Git{Dir: dir} }

// Error is a git command that exited with a status other than 0.
type Error struct {
	Args   []string
	Exit   int
	Stderr string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", strings.Join(withoutSettings(e.Args), " "), strings.TrimSpace(e.Stderr))
}

// withoutSettings returns the arguments from the subcommand on.
func withoutSettings(args []string) []string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args
}

// Failed reports whether err is that of a git command, or of a git that is not installed.
func Failed(err error) bool {
	_, failed := errors.AsType[*Error](err)
	return failed || errors.Is(err, exec.ErrNotFound)
}

// ExitCode returns the exit status of the git command behind err, or -1.
func ExitCode(err error) int {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Exit
	}
	return -1
}

// Output runs git with the input, and returns what it printed, also when it fails.
func (g Git) Output(ctx context.Context, input string, args ...string) (string, error) {
	if g.Lock != nil {
		ctx = context.WithoutCancel(ctx)
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = g.Dir
	cmd.Env = append(environFor(args), g.Env...)
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	if g.MaxOutput > 0 {
		cmd.Stdout = capped{&stdout, g.MaxOutput}
	}
	cmd.Stderr = &stderr
	if g.Stderr != nil {
		cmd.Stderr = io.MultiWriter(&stderr, g.Stderr)
	}
	if g.Lock != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.ExtraFiles = []*os.File{g.Lock}
	}
	err := runCommand(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return stdout.String(), &Error{Args: args, Exit: exit.ExitCode(), Stderr: stderr.String()}
	}
	if err != nil {
		return "", fmt.Errorf("run git %s: %w", withoutSettings(args)[0], errors.Join(ctx.Err(), err))
	}
	return stdout.String(), nil
}

// capped drops what is written beyond a size.
type capped struct {
	buffer *bytes.Buffer
	size   int
}

func (c capped) Write(data []byte) (int, error) {
	c.buffer.Write(data[:min(len(data), c.size-c.buffer.Len())])
	return len(data), nil
}

// Run runs git and returns its output without the final line end.
func (g Git) Run(ctx context.Context, args ...string) (string, error) {
	out, err := g.Output(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Lines runs git and returns the lines that it printed.
func (g Git) Lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Output(ctx, "", args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), err
}

// Paths runs a git command that was given -z, and returns its entries.
func (g Git) Paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Output(ctx, "", args...)
	return splitEntries(out), err
}

func splitEntries(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Environ returns this process's environment without the variables that tie git to one
// repository. git sets them for its hooks and aliases, and they would override the folder.
func Environ() []string {
	local := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}
