package gemini

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
)

// watcher reads the events of `--output-format stream-json`, and between them the lines of the standard error.
type watcher struct {
	headless.Progress
	job headless.Job
	// calls are the tool calls that have no result yet, by id.
	calls map[string]gjson.Result
	// replying says that a reply has begun, and no tool has answered it.
	replying bool
	// message is the text of the last reply, which comes in pieces.
	message   strings.Builder
	complaint string
	// apiError is the one that the host ended with.
	apiError string
}

func newWatcher(job headless.Job, now func() time.Time) *watcher {
	return &watcher{
		Progress: headless.Progress{Reviews: job.Role == headless.Reviewer, Now: now},
		job:      job, calls: map[string]gjson.Result{},
	}
}

func (w *watcher) Line(line []byte) {
	event := gjson.ParseBytes(line)
	if !gjson.ValidBytes(line) || !event.IsObject() {
		w.readProse(string(line))
		return
	}
	switch event.Get("type").Str {
	case "init":
		w.Reported.Model = event.Get("model").Str
	case "message":
		w.readMessage(event)
	case "tool_use":
		w.noteReply()
		w.calls[event.Get("tool_id").Str] = event
	case "tool_result":
		w.readToolResult(event)
	case "error":
		w.complaint = event.Get("message").Str
	case "result":
		w.readResult(event)
	}
}

func (w *watcher) readMessage(event gjson.Result) {
	if event.Get("role").Str == "assistant" {
		w.noteReply()
		w.message.WriteString(event.Get("content").Str)
		return
	}
	// The prompt is echoed after the session's first hooks, and before the model is asked.
	w.Started = true
	w.complaint = ""
	w.Unfit(grant.Unhooked(w.job, "system settings of Gemini CLI that turn hooks off, or its sandbox"))
}

func (w *watcher) noteReply() {
	w.Replied()
	if !w.replying {
		w.replying = true
		w.Reported.Turns++
		w.message.Reset()
	}
}

func (w *watcher) readToolResult(event gjson.Result) {
	w.replying = false
	id := event.Get("tool_id").Str
	call := w.calls[id]
	delete(w.calls, id)
	kind, reason := event.Get("error.type").Str, event.Get("error.message").Str
	if kind == "policy_violation" || kind == "tool_not_registered" || headless.Mentions(reason, "not in workspace") {
		refused := runDialect().Refused(call.Get("tool_name").Str, call.Get("parameters"), reason)
		w.Reported.Denied = append(w.Reported.Denied, refused)
	}
}

func (w *watcher) readResult(event gjson.Result) {
	w.Completed = event.Get("status").Str == "success"
	if w.Completed {
		w.Replied()
	}
	w.Reported.Tokens = headless.Sum(event, "stats.total_tokens")
	// With "auto", a small model picks the one that does the work.
	var most int64
	event.Get("stats.models").ForEach(func(model, stats gjson.Result) bool {
		if tokens := headless.Sum(stats, "total_tokens"); tokens > most {
			most, w.Reported.Model = tokens, model.Str
		}
		return true
	})
	message := event.Get("error.message").Str
	w.complaint = cmp.Or(message, w.complaint)
	if strings.HasPrefix(message, "[API Error") {
		w.apiError = message
	}
}

// readProse finds a retry in lines such as "Attempt 2 failed with status 429. Retrying with backoff...".
func (w *watcher) readProse(line string) {
	if !strings.HasPrefix(line, "Attempt ") || !strings.Contains(line, " failed") {
		// A stack is indented. The other two are printed at most starts.
		noise := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "Warning") ||
			strings.HasPrefix(line, "Ripgrep")
		const enough = 1000
		if !w.Started && !noise && len(w.complaint) < enough {
			w.complaint = strings.TrimSpace(w.complaint + " " + line)
		}
		return
	}
	_, rest, _ := strings.Cut(line, "failed with status ")
	digits, _, _ := strings.Cut(rest, ".")
	status, _ := strconv.ParseInt(digits, 10, 64) // a lost connection has none
	w.Failed(headless.Failure{Status: status, Message: line, Passing: true, RetryAt: retryAt(line, w.Now())})
}

func (w *watcher) Result(exit int, stderr string) headless.Result {
	w.Reported.Report = w.message.String()
	if w.apiError != "" {
		w.Failed(headless.Failure{
			Status: statusOfExit(exit), Message: w.apiError, RetryAt: retryAt(w.apiError, w.Now()),
			Passing: headless.Mentions(w.apiError, "quota", "capacity", "overloaded", "high demand", "fetch failed"),
		})
	}
	const exitOfLogin = 41
	if exit == exitOfLogin {
		w.Unfit(cmp.Or(headless.Brief(w.complaint), "it is not logged in"))
	}
	return w.Conclude(exit, cmp.Or(w.complaint, headless.LastLine(stderr)))
}

// statusOfExit returns the HTTP status that the host exited with, which the system has cut to a byte, or 0.
func statusOfExit(exit int) int64 {
	const lowest = 400
	if status := int64(exit) + 256; status >= lowest {
		return status
	}
	return 0
}

// retryAt returns the time that a message names for trying again, or zero.
func retryAt(message string, now time.Time) time.Time {
	for _, phrase := range []string{"reset after ", "retry in ", "retry after ", "retrying after "} {
		_, rest, _ := strings.Cut(strings.ToLower(message), phrase)
		word, _, _ := strings.Cut(strings.ReplaceAll(rest, "\n", " "), " ")
		if wait, err := time.ParseDuration(strings.TrimRight(word, `.,])"}`)); err == nil && wait > 0 {
			return now.Add(wait)
		}
	}
	return time.Time{}
}
