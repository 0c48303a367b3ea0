package headless

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/text/printable"
)

// A host is left to retry a little, because a new agent would lack the conversation.
const (
	// maxFailures is the number of failed requests in a row at which the agent is ended.
	maxFailures = 4
	// maxWait is the longest wait for the next try that is left to the host.
	maxWait = 2 * time.Minute
)

// Progress is what a watcher has learnt so far, on a host that has no output schema and retries for too long.
// Embedded in the watcher, it makes that a Quitter.
type Progress struct {
	// Reported has the report, the refused calls and the figures. Conclude adds the end and the verdict.
	Reported Result
	Reviews  bool
	Now      func() time.Time
	// Started says that the host has taken the prompt, and Completed that the model has ended its last turn.
	Started, Completed bool
	// Unfit is why no agent can work on this host, once that shows.
	Unfit string

	// failure is the one that the host is retrying, or has given up at.
	failure  *Failure
	failures int
}

// Failed notes a failed request.
func (p *Progress) Failed(failure Failure) {
	p.failure = &failure
	p.failures++
}

// Replied notes that the model has answered, so that earlier failures are over.
func (p *Progress) Replied() {
	p.failure = nil
	p.failures = 0
}

// GivesUp leaves a long wait to the runner, where it is no part of an attempt.
func (p *Progress) GivesUp() bool {
	if p.Unfit != "" {
		return true
	}
	return p.failure != nil && (p.failures >= maxFailures || p.failure.RetryAt.Sub(p.Now()) > maxWait)
}

// Conclude returns the result. complaint is the host's last word, apart from its events.
func (p *Progress) Conclude(exit int, complaint string) Result {
	result := p.Reported
	exited := strings.TrimSuffix(fmt.Sprintf("exit %d: %s", exit, complaint), ": ")
	// A shell reports a signal as 128 and its number.
	bySignal := exit < 0 || exit > 128
	switch {
	case p.Unfit != "":
		result.End, result.Why = Unusable, p.Unfit
	case p.failure != nil:
		result.End, result.Why = p.failure.End(), cmp.Or(p.failure.Message, exited)
		if status := fmt.Sprint(p.failure.Status); status != "0" && !strings.Contains(result.Why, status) {
			result.Why = "the API answered " + status + ": " + result.Why
		}
	case p.Completed && exit == 0:
		result.End = Finished
	case !p.Started && !bySignal:
		result.End, result.Why = Unusable, exited
	default:
		result.End, result.Why = Crashed, exited
	}
	result.Why = LastLine(oneLine(result.Why))
	if result.End == Limited {
		result.RetryAt = p.failure.RetryAt
	}
	if result.End == Finished && p.Reviews {
		result.Verdict = VerdictIn(result.Report)
	}
	return result
}

// DescribeCall returns a tool's name and the start of its chief argument, on one line.
func DescribeCall(tool, subject string) string {
	const length = 200
	call := oneLine(tool + " " + subject)
	if short := fmt.Sprintf("%.*s", length, call); short != call {
		return short + "…"
	}
	return call
}

func oneLine(text string) string { return printable.Line(strings.Join(strings.Fields(text), " ")) }
