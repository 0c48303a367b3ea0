package headless

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// inputFile is the file in a job's folder that has the agent's standard input.
const inputFile = "prompt.md"

// Agent is a job on a host.
type Agent struct {
	Host Host
	Job  Job
	// ID is that of its run.
	ID string
	// Log is the file for its output.
	Log     string
	Timeout time.Duration
	// Sampled gets each report of the account's usage.
	Sampled func(usage.Sample)
}

// CommandLine returns the shell command that starts the agent, apart from the id of its run.
func (a Agent) CommandLine() (string, error) {
	launch, err := a.Host.Launch(a.Job)
	if err != nil {
		return "", err
	}
	var assignments []string
	for _, entry := range a.environment(launch) {
		name, value, _ := strings.Cut(entry, "=")
		assignments = append(assignments, name+"="+shell.Quote(value))
	}
	return fmt.Sprintf("cd %s && %s %s",
		shell.Quote(a.Job.Worktree), strings.Join(assignments, " "), a.script(launch)), nil
}

func (a Agent) environment(launch Launch) []string {
	own := []string{
		project.RoleVariable + "=" + string(a.Job.Role), PackageVariable + "=" + a.Job.Package,
		// If the worktree loses its .git, git must not go on to find the user's checkout above it.
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(a.Job.Worktree),
	}
	return slices.Concat(own, launch.Env)
}

func (a Agent) script(launch Launch) string {
	input := filepath.Join(a.Job.Folder, inputFile)
	script := strings.Join(lists.Map(launch.Args, shell.Quote), " ") + " < " + shell.Quote(input)
	if launch.OneStream {
		script += " 2>&1"
	}
	return script
}

// Run runs the agent to its end. No process of it is then left, and none outlives this process for long.
// An error means that it did not start.
func (a Agent) Run(ctx context.Context) (Result, error) {
	launch, err := a.Host.Launch(a.Job)
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(a.Job.Folder)
	if err := a.fillFolder(launch); err != nil {
		return Result{}, fmt.Errorf("write the agent's prompt: %w", err)
	}
	log, err := createLog(a.Log)
	if err != nil {
		return Result{}, fmt.Errorf("make the agent's log: %w", err)
	}
	defer log.Close()

	watcher := a.Host.Watch(a.Job, a.Sampled)
	running, quit := context.WithCancel(ctx)
	defer quit()
	lines := &lineWriter{take: func(line []byte) {
		watcher.Line(line)
		if quitter, ok := watcher.(Quitter); ok && quitter.GivesUp() {
			quit()
		}
	}}
	ran, err := shell.Run(running, shell.Command{
		Script: "exec " + a.script(launch), Dir: a.Job.Worktree, Timeout: a.Timeout,
		Env:  append(a.environment(launch), RunVariable+"="+a.ID),
		Live: log, Stdout: io.MultiWriter(log, lines),
	})
	EndProcesses(a.ID)
	if err != nil && running.Err() == nil {
		return Result{}, err
	}
	lines.flush()
	result := watcher.Result(ran.Exit, ran.Output)
	switch {
	case ctx.Err() != nil && ran.Exit != 0:
		result.End, result.Why = Interrupted, ""
	case ran.TimedOut && result.End != Limited:
		result.End, result.Why = TimedOut, fmt.Sprintf("run.timeout is %s", a.Timeout)
	}
	return result, nil
}

// EndProcesses ends whatever is left of the run with that id.
func EndProcesses(id string) { shell.EndMarked(RunVariable + "=" + id) }

// fillFolder starts from an empty folder, so that no verdict of an earlier agent is taken for this one's.
func (a Agent) fillFolder(launch Launch) error {
	if err := os.RemoveAll(a.Job.Folder); err != nil {
		return err
	}
	if err := os.MkdirAll(a.Job.Folder, 0o700); err != nil {
		return err
	}
	for name, text := range launch.Files {
		mode := os.FileMode(0o600)
		if strings.HasPrefix(text, "#!") {
			mode = 0o700
		}
		path := filepath.Join(a.Job.Folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			return err
		}
	}
	for name, target := range launch.Links {
		path := filepath.Join(a.Job.Folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(target, path); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(a.Job.Folder, inputFile), []byte(launch.Input), 0o600)
}
