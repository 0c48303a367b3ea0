// Package usage turns samples of the account's usage limits into the number of agents that may run.
package usage

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// MaxAge is how long a sample of limits counts as fresh.
const MaxAge = 10 * time.Minute

// CapVariable is the variable that tells the host how many agents to run at once.
const CapVariable = "CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"

// defaultCap is how many agents the host runs at once, unless it is told otherwise.
const defaultCap = 20

// Sample is the account's usage at one time.
type Sample = store.UsageSample

// Window is one usage limit.
type Window = store.UsageWindow

// Allowance is how many agents may run at once.
type Allowance struct {
	Agents, Cap int
	// Until is when an allowance of 0 ends, or zero if that is not known.
	Until  time.Time
	Reason string
}

// Current returns the allowance now, given the store's last sample. While that is nil, it reads legacyFile.
func Current(p *project.Project, last *Sample) Allowance {
	if last == nil {
		return fromLegacyFile(p)
	}
	return allow(last, hostCap(p.Getenv), p.Now())
}

// hostCap returns the most agents that the host runs at once.
func hostCap(getenv func(string) string) int {
	limit, err := strconv.ParseUint(getenv(CapVariable), 10, 31)
	if err != nil || limit == 0 {
		return defaultCap
	}
	return int(limit)
}

// allow works out the allowance from the newest sample, which is nil if there is none.
func allow(sample *Sample, limit int, now time.Time) Allowance {
	switch {
	case sample == nil:
		return Allowance{Agents: limit, Cap: limit, Reason: "there is no usage sample"}
	case !hasLimits(*sample):
		return Allowance{Agents: limit, Cap: limit, Reason: "the account has no usage limits"}
	case now.Sub(sample.At) > MaxAge:
		return Allowance{Agents: 1, Cap: limit, Reason: "the newest usage sample is over 10 minutes old"}
	}
	allowance := Allowance{Agents: limit, Cap: limit, Reason: "no limit is near"}
	allowance.lowerTo("five-hour", sample.FiveHour, now)
	allowance.lowerTo("seven-day", sample.SevenDay, now)
	return allowance
}

// lowerTo lowers the allowance to the share of the cap that is left of a limit, unless that has been reset since.
func (a *Allowance) lowerTo(name string, window *Window, now time.Time) {
	if window == nil || HasReset(*window, now) {
		return
	}
	percentLeft := 100 - max(window.Used, 0)
	agents := max(1, int(math.Floor(float64(a.Cap)*percentLeft/100)))
	if window.Used >= 100 {
		agents = 0
		if window.ResetsAt.After(a.Until) {
			a.Until = window.ResetsAt
		}
	}
	if agents < a.Agents {
		a.Agents = agents
		a.Reason = fmt.Sprintf("%g%% of the %s limit is used", window.Used, name)
	}
}

// HasReset reports whether the limit has gone back to 0 since it was sampled.
func HasReset(window Window, now time.Time) bool {
	return !window.ResetsAt.IsZero() && !window.ResetsAt.After(now)
}

// Percent writes a share in whole percent. It is rounded down, so that only a full limit reads 100%.
func Percent(used float64) string { return fmt.Sprintf("%.0f%%", math.Floor(used+1e-6)) }

func hasLimits(sample Sample) bool { return sample.FiveHour != nil || sample.SevenDay != nil }
