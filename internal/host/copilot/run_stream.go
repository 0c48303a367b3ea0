package copilot

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/sys/textfile"
)

// watcher reads the events of `--output-format json`.
type watcher struct {
	headless.Progress
	job headless.Job
	// calls are the tool calls that have no result yet, by id.
	calls map[string]gjson.Result
	// aborted is set after a signal, at which the host still reports success.
	aborted bool
}

func newWatcher(job headless.Job, now func() time.Time) *watcher {
	return &watcher{
		Progress: headless.Progress{Reviews: job.Role == headless.Reviewer, Now: now},
		job:      job, calls: map[string]gjson.Result{},
	}
}

func (w *watcher) Line(line []byte) {
	if !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	data := event.Get("data")
	switch event.Get("type").Str {
	case "assistant.turn_start":
		w.Started = true
	case "assistant.message":
		w.readReply(data)
	case "tool.execution_start":
		w.calls[data.Get("toolCallId").Str] = data
	case "tool.execution_complete":
		w.readToolResult(data)
	case "model.call_failure":
		status := headless.Sum(data, "statusCode")
		w.Failed(headless.Failure{Status: status, Message: data.Get("errorMessage").Str, Passing: status == 0})
	case "session.error":
		w.readError(data)
	case "abort":
		w.aborted = true
	case "result":
		w.Completed = !w.aborted && event.Get("exitCode").Int() == 0
	}
}

func (w *watcher) readReply(data gjson.Result) {
	w.Replied()
	w.Reported.Turns++
	w.Reported.Model = cmp.Or(data.Get("model").Str, w.Reported.Model)
	w.Reported.Report = data.Get("content").Str
	w.Unfit(grant.Unhooked(w.job, "disableAllHooks in the project's settings of Copilot, or a managed policy"))
}

func (w *watcher) readToolResult(data gjson.Result) {
	id := data.Get("toolCallId").Str
	call := w.calls[id]
	delete(w.calls, id)
	tool, reason := call.Get("toolName").Str, data.Get("error.message").Str
	if data.Get("error.code").Str == "denied" || reason == "Tool '"+tool+"' does not exist." {
		w.Reported.Denied = append(w.Reported.Denied, runDialect().Refused(tool, call.Get("arguments"), reason))
	}
}

func (w *watcher) readError(data gjson.Result) {
	failure := headless.Failure{Status: headless.Sum(data, "statusCode"), Message: data.Get("message").Str}
	switch data.Get("errorType").Str {
	case "authentication", "authorization":
		w.Unfit(cmp.Or(headless.Brief(failure.Message), "it is not logged in"))
	case "quota":
		// Its status would say that no wait helps.
		failure.Status, failure.Passing = 0, true
	case "rate_limit":
		failure.Passing = true
	default:
		failure.Passing = failure.Status == 0 &&
			headless.Mentions(failure.Message, "could not connect", "connection", "timed out", "; retried ")
	}
	w.Failed(failure)
}

func (w *watcher) Result(exit int, stderr string) headless.Result {
	report, _ := textfile.ReadBytes(filepath.Join(w.job.Folder, usageFile), textfile.MiB) // a killed host writes none
	for _, model := range gjson.GetBytes(report, "modelMetrics").Map() {
		// The input includes the cached tokens.
		w.Reported.Tokens += headless.Sum(model, "usage.inputTokens", "usage.outputTokens")
	}
	return w.Conclude(exit, complaint(stderr))
}

// complaint returns why the host gave up. Advice follows that line, so it is not the last.
func complaint(stderr string) string {
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(strings.ToLower(line), "error") {
			return line
		}
	}
	return headless.LastLine(stderr)
}
