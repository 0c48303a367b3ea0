// Package usage turns samples of the account's usage limits into the number of agents that may run.
package usage

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// MaxAge is how long a sample of limits counts as fresh.
const MaxAge = 10 * time.Minute

// Window is one usage limit. ResetsAt is zero if it is not known.
type Window struct {
	Used     float64   `json:"used"`
	ResetsAt time.Time `json:"resets_at,omitzero"`
}

// Sample is the account's usage at one time. Both windows are nil for an API key, which has no limits.
type Sample struct {
	At       time.Time `json:"at"`
	FiveHour *Window   `json:"five_hour"`
	SevenDay *Window   `json:"seven_day"`
}

// Allowance is how many agents may run at once.
type Allowance struct {
	Agents, Cap int
	// Until is when an allowance of 0 ends, or zero if that is not known.
	Until  time.Time
	Reason string
}

// Cap returns the most agents that the host runs at once.
func Cap(getenv func(string) string) int {
	if limit, err := strconv.ParseUint(getenv("CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"), 10, 31); err == nil && limit >= 1 {
		return int(limit)
	}
	return 20
}

// Allow works out the allowance from the newest sample, which is nil if there is none.
func Allow(sample *Sample, limit int, now time.Time) Allowance {
	allowance := Allowance{Agents: limit, Cap: limit, Reason: "no limit is near"}
	switch {
	case sample == nil:
		allowance.Reason = "there is no usage sample"
		return allowance
	case sample.FiveHour == nil && sample.SevenDay == nil:
		allowance.Reason = "the account has no usage limits"
		return allowance
	case now.Sub(sample.At) > MaxAge:
		allowance.Agents, allowance.Reason = 1, "the newest usage sample is over 10 minutes old"
		return allowance
	}
	for i, window := range []*Window{sample.FiveHour, sample.SevenDay} {
		if window == nil || (!window.ResetsAt.IsZero() && !window.ResetsAt.After(now)) {
			continue
		}
		agents := max(1, int(math.Floor(float64(limit)*(100-max(window.Used, 0))/100)))
		if window.Used >= 100 {
			agents = 0
			if window.ResetsAt.After(allowance.Until) {
				allowance.Until = window.ResetsAt
			}
		}
		if agents < allowance.Agents {
			allowance.Agents, allowance.Reason = agents, fmt.Sprintf("%g%% of the %s limit is used", window.Used, []string{"five-hour", "seven-day"}[i])
		}
	}
	return allowance
}
