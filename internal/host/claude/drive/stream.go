package drive

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/host/claude/hook"
)

// watcher reads the events of `--output-format stream-json`.
type watcher struct {
	limits  limits
	denials denials
	// awaitsHook is set until the hook, which should run, has been heard of.
	awaitsHook bool
	started    bool
	// replies has the tokens of each of the model's replies, by its id. One reply comes as several events.
	replies     map[string]int64
	model, said string
	// trouble is the API error that the host is retrying or has given up at. A reply clears it.
	trouble *apiError
	// retries counts the failures of the request that the host is at.
	retries int64
	// result is the last event of a run that ended by itself.
	result gjson.Result
}

func (w *watcher) Line(line []byte) {
	if !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	kind := event.Get("type").Str
	if w.GivesUp() && kind != "result" {
		return // the agent is being ended, and the reason for that must stay
	}
	switch kind {
	case "system":
		w.readSystem(event)
	case "assistant":
		w.readAssistant(event)
	case "user":
		w.denials.readToolResults(event)
	case "rate_limit_event":
		w.limits.read(event.Get("rate_limit_info"))
	case "result":
		w.result = event
		w.denials.readResult(event)
		if len(w.replies) > 0 {
			w.limits.noneUnlessReported()
		}
	}
}

func (w *watcher) readSystem(event gjson.Result) {
	switch event.Get("subtype").Str {
	case "init":
		w.started = true
		w.model = event.Get("model").Str
	case "hook_response":
		if strings.Contains(event.Get("stdout").Str, hook.Greeting) {
			w.awaitsHook = false
		}
	case "api_retry":
		w.trouble = retried(event)
		w.retries = event.Get("attempt").Int()
	}
}

func (w *watcher) readAssistant(event gjson.Result) {
	message := event.Get("message")
	text := message.Get(`content.@reverse.#(type=="text").text`).Str
	// The host words an API error as a message of the model's.
	if event.Get("error").Str != "" {
		w.trouble = &apiError{kind: event.Get("error").Str, status: event.Get("api_error_status").Int(), text: text}
		return
	}
	if message.Get("model").Str == "<synthetic>" {
		return
	}
	w.trouble = nil
	w.retries = 0
	w.denials.readCalls(message)
	if w.replies == nil {
		w.replies = map[string]int64{}
	}
	w.replies[message.Get("id").Str] = headless.Sum(message.Get("usage"),
		"input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
	w.model = cmp.Or(message.Get("model").Str, w.model)
	w.said = cmp.Or(text, w.said)
	// The limits that come with a reply may be reported after it, but before the next.
	if len(w.replies) > 1 {
		w.limits.noneUnlessReported()
	}
}

// GivesUp spares the three minutes for which the host retries a wrong key. The first tries may renew a token.
// It also ends an agent that works without the hook, since only the user's rules would bound it.
func (w *watcher) GivesUp() bool {
	const tries = 3
	return w.unguarded() || (w.trouble != nil && w.trouble.end() == headless.Unusable && w.retries >= tries)
}

func (w *watcher) unguarded() bool { return w.awaitsHook && w.denials.called }

func (w *watcher) Result(exit int, stderr string) headless.Result {
	result := headless.Result{
		Report:  w.said,
		Denied:  w.denials.list,
		Model:   w.model,
		Turns:   int64(len(w.replies)),
		Tokens:  w.tokens(),
		Dollars: headless.RoundDollars(headless.Figure(w.result.Get("total_cost_usd"))),
	}
	result.End, result.Why = w.end(exit, stderr)
	if result.End == headless.Limited {
		result.RetryAt = w.limits.resetsAt
	}
	if verdict := w.result.Get("structured_output"); verdict.IsObject() && result.End == headless.Finished {
		result.Verdict = verdict.Raw
	}
	return result
}

// tokens prefers the host's total, which has the requests that it makes for itself, as to compact the context.
func (w *watcher) tokens() int64 {
	var reported, seen int64
	for _, model := range w.result.Get("modelUsage").Map() {
		reported += headless.Sum(model,
			"inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")
	}
	for _, tokens := range w.replies {
		seen += tokens
	}
	return cmp.Or(reported, seen)
}

func (w *watcher) end(exit int, stderr string) (headless.End, string) {
	// An API error has the subtype "success" too.
	succeeded := w.result.Get("subtype").Str == "success" && !w.result.Get("is_error").Bool()
	why := cmp.Or(
		headless.LastLine(w.result.Get("errors.0").Str),
		headless.LastLine(w.result.Get("result").Str),
		headless.DescribeExit(exit, headless.LastLine(stderr)),
	)
	switch {
	case w.unguarded():
		return headless.Unusable, "Claude Code did not run dotclaude's hook, which decides the agent's calls; " +
			"look for a managed policy on hooks, CLAUDE_CODE_SAFE_MODE or CLAUDE_CODE_SIMPLE"
	case succeeded:
		return headless.Finished, ""
	case w.result.Get("subtype").Str == "error_max_turns":
		return headless.OutOfTurns, why
	case w.trouble != nil:
		return w.trouble.end(), cmp.Or(headless.LastLine(w.trouble.text), why)
	case !w.started && !headless.BySignal(exit):
		return headless.Unusable, why
	}
	return headless.Crashed, why
}
