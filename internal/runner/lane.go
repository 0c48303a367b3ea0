package runner

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// The pause after a limit that does not say when it resets. It doubles each time, until an agent gets through.
const (
	firstBackoff = time.Second
	maxBackoff   = 10 * time.Minute
	// limitsTrusted is how many limits in a row are taken at their word. Later ones get at least a backoff.
	limitsTrusted = 5
)

// lane is a host, with what says when it may start an agent. It belongs to the scheduler's goroutine.
type lane struct {
	host headless.Host
	headless.Traits
	// agents counts those of this run that are at work.
	agents int
	// pause is the last one, which may be over.
	pause   pause
	backoff time.Duration
	// limits counts the pauses since an agent last got through.
	limits int
	// sample is the newest that was taken in.
	sample *usage.Sample
	// reported is the newest that was not. The workers set it.
	reported atomic.Pointer[usage.Sample]
}

// pause is why a host may start no agent now.
type pause struct {
	reason string
	// until is zero if it is not known.
	until time.Time
}

func newLane(host headless.Host) *lane { return &lane{host: host, Traits: host.Traits()} }

// ended takes note of how one of its agents ended.
func (l *lane) ended(result headless.Result, now time.Time) {
	l.agents--
	if result.End != headless.Limited {
		if result.End == headless.Finished && !l.pause.until.After(now) {
			l.backoff = 0
			l.limits = 0
		}
		return
	}
	until := result.RetryAt
	if until.Sub(now) > headless.LongestLimit {
		until = time.Time{}
	}
	// Agents that ran side by side have met one limit.
	if !l.pause.until.After(now) {
		l.limits++
		if !until.After(now) || l.limits > limitsTrusted {
			l.backoff = min(max(firstBackoff, 2*l.backoff), maxBackoff)
			until = now.Add(max(l.backoff, until.Sub(now)))
		}
	}
	if until.After(l.pause.until) {
		l.pause = pause{reason: "it is at a limit", until: until}
	}
}

// paused says why no agent may start now. Its reason is empty if one may.
func (l *lane) paused(ctx context.Context, w *workspace.Workspace) (pause, error) {
	now := w.Project.Now()
	if l.pause.until.After(now) {
		return l.pause, nil
	}
	sample, live := l.sample, l.agents
	if l.Account != headless.OwnAccount {
		summary, err := w.Store.Summary(ctx, store.Change{})
		if err != nil {
			return pause{}, err
		}
		sample, live = summary.LastUsage, summary.LiveRuns
	}
	fresh := sample != nil && now.Sub(sample.At) <= usage.MaxAge
	if !fresh && l.Account != headless.StoredAccount {
		return pause{}, nil
	}
	allowance := usage.Current(w.Project, sample)
	if live < allowance.Agents {
		return pause{}, nil
	}
	if allowance.Agents > 0 {
		return pause{reason: fmt.Sprintf("the allowance is %d: %s", allowance.Agents, allowance.Reason)}, nil
	}
	// The sample will be too old to count long before a limit resets.
	l.pause = pause{reason: allowance.Reason, until: allowance.Until}
	return l.pause, nil
}
