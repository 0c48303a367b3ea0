package opencode

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
)

// watcher reads the events of `--format json`, and those that the plugin adds.
type watcher struct {
	headless.Progress
	job headless.Job
	// texts are the parts of the last reply.
	texts []string
}

func newWatcher(job headless.Job, now func() time.Time) *watcher {
	return &watcher{Progress: headless.Progress{Reviews: job.Role == headless.Reviewer, Now: now}, job: job}
}

func (w *watcher) Line(line []byte) {
	if !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	part := event.Get("part")
	switch event.Get("type").Str {
	case "dotclaude.request":
		w.Started = true
		w.Reported.Model = event.Get("model").Str
	case "dotclaude.retry":
		next := time.UnixMilli(event.Get("next").Int())
		w.Failed(headless.Failure{Message: event.Get("message").Str, Passing: true, RetryAt: next})
	case "step_start":
		w.Started, w.Completed, w.texts = true, false, nil
		w.Unfit(grant.Unhooked(w.job, "OPENCODE_PURE, or a plugin error in OpenCode's log"))
	case "text":
		w.texts = append(w.texts, part.Get("text").Str)
	case "tool_use":
		w.Replied()
		w.readCall(part)
	case "step_finish":
		w.readStep(part)
	case "error":
		w.readError(event.Get("error"))
	}
}

func (w *watcher) readCall(part gjson.Result) {
	reason := part.Get("state.error").Str
	for _, start := range []string{
		"Refused: ", "The user has specified a rule", "The user rejected", "Model tried to call unavailable tool",
	} {
		if strings.HasPrefix(reason, start) {
			refused := runDialect().Refused(part.Get("tool").Str, part.Get("state.input"), reason)
			w.Reported.Denied = append(w.Reported.Denied, refused)
		}
	}
}

func (w *watcher) readStep(part gjson.Result) {
	w.Replied()
	// No event ends the stream. A host that goes on after this step starts another.
	w.Completed = true
	w.Reported.Turns++
	w.Reported.Tokens += headless.Sum(part.Get("tokens"), "input", "output", "reasoning", "cache.read", "cache.write")
	w.Reported.Dollars = headless.RoundDollars(w.Reported.Dollars + headless.Figure(part.Get("cost")))
}

func (w *watcher) readError(fault gjson.Result) {
	name, data := fault.Get("name").Str, fault.Get("data")
	failure := headless.Failure{
		Status: headless.Sum(data, "statusCode"), Message: cmp.Or(data.Get("message").Str, name),
		Passing: data.Get("isRetryable").Bool(),
	}
	if seconds, err := strconv.ParseInt(data.Get("responseHeaders.retry-after").Str, 10, 32); err == nil {
		failure.RetryAt = w.Now().Add(time.Duration(seconds) * time.Second)
	}
	w.Failed(failure)
	// Before the first request, the fault lies in the config, such as a model that no provider has.
	if name == "ProviderAuthError" || (!w.Started && name != "APIError") {
		w.Unfit("look at the model, the provider and the login in its config: " + failure.Message)
	}
}

func (w *watcher) Result(exit int, stderr string) headless.Result {
	w.Reported.Report = strings.Join(w.texts, "\n")
	return w.Conclude(exit, headless.LastLine(stderr))
}
