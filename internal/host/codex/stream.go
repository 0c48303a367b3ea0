package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/text/printable"
)

const stoppedBySandbox = "stopped by the sandbox: "

// watcher reads the events of `codex exec --json`.
type watcher struct {
	reviews bool
	rollout rollout

	started, completed bool
	// failure is the message of a turn that failed.
	failure     string
	lastMessage string
	tokens      int64
	denied      []string
	// streamedErrors are the sandboxErrors in all commands that had an event.
	streamedErrors []string
	// sandboxFault is why a command's sandbox did not start, and sandboxWorked says that another's did.
	sandboxFault  string
	sandboxWorked bool
}

func (w *watcher) Line(line []byte) {
	if !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	switch event.Get("type").Str {
	case "thread.started":
		w.rollout.thread = event.Get("thread_id").Str
	case "turn.started":
		w.started = true
	case "item.completed":
		w.item(event.Get("item"))
		w.rollout.catchUp()
	case "turn.completed":
		w.completed = true
		w.tokens = billed(event.Get("usage"))
	case "turn.failed":
		w.failure = cmp.Or(printable.Line(event.Get("error.message").Str), "its turn failed")
	}
}

func (w *watcher) item(item gjson.Result) {
	switch item.Get("type").Str {
	case "agent_message":
		w.lastMessage = item.Get("text").Str
	case "command_execution":
		w.command(item)
	case "mcp_tool_call":
		if strings.Contains(item.Get("error.message").Str, "requires approval") {
			w.deny(item.Get("server").Str + "." + item.Get("tool").Str + ": needs approval")
		}
	}
}

func (w *watcher) command(item gjson.Result) {
	output := item.Get("aggregated_output").Str
	failed := item.Get("status").Str != "completed"
	if failed && isSandboxFault(output) {
		w.sandboxFault = headless.Brief(output)
		return
	}
	w.sandboxWorked = true
	lines := sandboxErrors(output)
	w.streamedErrors = append(w.streamedErrors, lines...)
	if failed && len(lines) > 0 {
		w.deny(stoppedBySandbox + item.Get("command").Str)
	}
}

// denyUnstreamed adds the commands that the sandbox stopped within moments, which leave no event. Only their output
// is in the rollout, so that stands for them.
func (w *watcher) denyUnstreamed() {
	for _, line := range w.rollout.sandboxErrors {
		isInLine := func(streamed string) bool { return strings.Contains(line, streamed) }
		if !slices.ContainsFunc(w.streamedErrors, isInLine) {
			w.deny(stoppedBySandbox + line)
		}
	}
}

func (w *watcher) deny(call string) {
	const kept = 50
	call = headless.Brief(call)
	if len(w.denied) < kept && !slices.Contains(w.denied, call) {
		w.denied = append(w.denied, call)
	}
}

func (w *watcher) Result(exit int, stderr string) headless.Result {
	w.rollout.catchUp()
	w.denyUnstreamed()
	for _, refusal := range refusals(stderr) {
		w.deny(refusal)
	}
	result := headless.Result{
		Report: w.lastMessage,
		Denied: w.denied,
		Model:  w.rollout.model,
		Turns:  w.rollout.replies,
		// The stream has no tokens for a turn that failed or was cut off.
		Tokens: max(w.tokens, w.rollout.tokens),
	}
	result.End, result.Why = w.end(exit, stderr)
	if result.End == headless.Limited {
		result.RetryAt = w.rollout.exhaustedUntil()
	}
	if result.End == headless.Limited && result.RetryAt.IsZero() {
		result.RetryAt = resetIn(w.failure, w.rollout.now())
	}
	// Only some providers hold a model to the schema.
	if result.End == headless.Finished && w.reviews {
		result.Verdict = headless.VerdictIn(strings.TrimSpace(w.lastMessage))
	}
	return result
}

func (w *watcher) end(exit int, stderr string) (headless.End, string) {
	switch {
	case w.failure != "":
		return endOf(w.failure, w.rollout.errorKind), headless.Brief(w.failure)
	case w.sandboxFault != "" && !w.sandboxWorked:
		return headless.Unusable, "the sandbox of Codex cannot start: " + w.sandboxFault
	case w.completed:
		return headless.Finished, ""
	}
	why := headless.DescribeExit(exit, complaint(stderr))
	// These are the exits for a bad config, an unknown flag, and a program that cannot be run or found.
	if !w.started && slices.Contains([]int{1, 2, 126, 127}, exit) {
		return headless.Unusable, why
	}
	return headless.Crashed, why
}

// billed adds up a count of tokens. Cached ones are part of the input, and reasoning is part of the output.
func billed(usage gjson.Result) int64 { return headless.Sum(usage, "input_tokens", "output_tokens") }
