// Package script is the host `command`: any agent that `run.command` starts.
package script

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

// Name is the host's name.
const Name = "command"

// The exit codes that mean more than a crash. The first is EX_TEMPFAIL, and the others are the shell's.
const (
	exitAtLimit       = 75
	exitNotExecutable = 126
	exitNotFound      = 127
)

// The files in the job's folder that the command may write.
const (
	verdictFile = "verdict.json"
	retryFile   = "retry-after"
)

type host struct{ headless.Setting }

// New returns the host.
func New(setting headless.Setting) headless.Host { return host{setting} }

func (host) Traits() headless.Traits {
	return headless.Traits{Name: Name, Account: headless.UnknownAccount, DryRuns: true}
}

func (h host) Check(context.Context) ([]string, error) {
	if h.Config.Run.Command == "" {
		return nil, errors.New("the host `command` needs `run.command` in " + project.ConfigFile)
	}
	return []string{"no guard is active for the host `command`: its agents have your rights"}, nil
}

func (h host) Launch(job headless.Job) (headless.Launch, error) {
	launch := headless.Launch{
		Args:  []string{"sh", "-c", h.Config.Run.Command},
		Env:   []string{"DOTCLAUDE_RETRY_AFTER=" + filepath.Join(job.Folder, retryFile)},
		Input: job.Instructions + "\n\n" + job.Briefing,
	}
	if job.Role == headless.Reviewer {
		launch.Env = append(launch.Env, "DOTCLAUDE_VERDICT="+filepath.Join(job.Folder, verdictFile))
		launch.Input += "\nWrite that JSON to the file that the variable DOTCLAUDE_VERDICT names.\n"
	}
	return launch, nil
}

func (h host) Watch(job headless.Job, _ func(usage.Sample)) headless.Watcher {
	return &watcher{folder: job.Folder, now: h.Project.Now}
}

type watcher struct {
	folder string
	now    func() time.Time
	// lastLines stand for the agent's report.
	lastLines []string
}

func (w *watcher) Line(line []byte) {
	const kept = 20
	w.lastLines = append(w.lastLines[max(0, len(w.lastLines)-kept+1):], string(line))
}

func (w *watcher) Result(exit int, stderr string) headless.Result {
	report := strings.Join(w.lastLines, "\n")
	result := headless.Result{End: headless.Finished, Report: report, Verdict: w.read(verdictFile)}
	switch exit {
	case 0:
		return result
	case exitAtLimit:
		result.End = headless.Limited
		result.RetryAt = w.retryAt()
	case exitNotExecutable, exitNotFound:
		result.End = headless.Unusable
	default:
		result.End = headless.Crashed
	}
	result.Why = headless.DescribeExit(exit, headless.LastLine(stderr))
	return result
}

// read returns the text of a file of the command's, or "" if it wrote none that can be read.
func (w *watcher) read(name string) string {
	text, err := textfile.Read(filepath.Join(w.folder, name), textfile.MiB)
	if err != nil {
		return ""
	}
	return text
}

// retryAt returns the zero time unless the file has a number of seconds that a limit could last.
func (w *watcher) retryAt() time.Time {
	seconds, err := strconv.ParseFloat(strings.TrimSpace(w.read(retryFile)), 64)
	if err == nil && seconds >= 0 && seconds <= headless.LongestLimit.Seconds() {
		return w.now().Add(time.Duration(seconds * float64(time.Second)))
	}
	return time.Time{}
}
