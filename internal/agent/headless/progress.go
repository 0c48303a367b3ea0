package headless

import (
	"cmp"
	"fmt"
	"strings"
	"time"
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

	unfit string
	// failure is the one that the host is retrying, or has given up at.
	failure  *Failure
	failures int
	// gaveUp says that the agent is being ended for that failure. What the host prints until then must not make a
	// crash of it, which would count as an attempt.
	gaveUp bool
}

// Failed notes a failed request. A long wait is left to the runner, where it is no part of an attempt.
func (p *Progress) Failed(failure Failure) {
	if p.gaveUp && failure.End() == Crashed {
		return
	}
	p.failure = &failure
	p.failures++
	if p.failures >= maxFailures || failure.RetryAt.Sub(p.Now()) > maxWait {
		p.gaveUp = true
	}
}

// Replied notes that the model has answered, so that earlier failures are over.
func (p *Progress) Replied() {
	if !p.gaveUp {
		p.failure = nil
		p.failures = 0
	}
}

// Unfit notes why no agent can work on this host. The first reason stands, and "" is none.
func (p *Progress) Unfit(why string) { p.unfit = cmp.Or(p.unfit, Brief(why)) }

// GivesUp makes Progress a Quitter.
func (p *Progress) GivesUp() bool { return p.unfit != "" || p.gaveUp }

// Conclude returns the result. complaint is the host's last word, apart from its events.
func (p *Progress) Conclude(exit int, complaint string) Result {
	result := p.Reported
	exited := DescribeExit(exit, complaint)
	switch {
	case p.unfit != "":
		result.End, result.Why = Unusable, p.unfit
	case p.failure != nil:
		result.End, result.Why = p.failure.End(), cmp.Or(Brief(p.failure.Message), exited)
		if status := fmt.Sprint(p.failure.Status); status != "0" && !strings.Contains(result.Why, status) {
			result.Why = "the API answered " + status + ": " + result.Why
		}
	case p.Completed && exit == 0:
		result.End = Finished
	case !p.Started && !BySignal(exit):
		result.End, result.Why = Unusable, exited
	default:
		result.End, result.Why = Crashed, exited
	}
	if result.End == Limited {
		result.RetryAt = p.failure.RetryAt
	}
	if result.End == Finished && p.Reviews {
		result.Verdict = VerdictIn(result.Report)
	}
	return result
}
