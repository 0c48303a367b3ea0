package runs

import (
	"context"
	"fmt"
	"time"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/store"
)

// Capacity is the allowance, with how much of it the live runs take and how much is free.
type Capacity struct {
	usage.Allowance
	Live, Free int
}

func capacityOf(p *project.Project, lastUsage *usage.Sample, live int) Capacity {
	allowance := usage.Current(p, lastUsage)
	return Capacity{Allowance: allowance, Live: live, Free: max(0, allowance.Agents-live)}
}

// NextStart says when the next agent can start, while nothing is free.
func (c Capacity) NextStart() string {
	switch {
	case c.Agents > 0:
		return "the next can start when one of them ends"
	case c.Until.IsZero():
		return "the next can start when that limit resets"
	}
	local := c.Until.Local().Format("Mon 15:04 MST")
	return fmt.Sprintf("the next can start at %s (%s)", local, c.Until.UTC().Format(time.RFC3339))
}

// Free is how many more agents may start: the result of `spec runs`.
type Free struct {
	Runs int `json:"runs"`
	// Until is when an allowance of 0 ends, if that is known.
	Until  string `json:"until,omitempty"`
	Reason string `json:"reason"`
}

// ReadFree returns how many more agents may start now.
func ReadFree(ctx context.Context, p *project.Project, s *store.Store) (Free, error) {
	summary, err := s.Summary(ctx, store.Change{})
	if err != nil {
		return Free{}, err
	}
	capacity := capacityOf(p, summary.LastUsage, summary.LiveRuns)
	free := Free{Runs: capacity.Free, Reason: capacity.Reason}
	if !capacity.Until.IsZero() {
		free.Until = formatTime(capacity.Until)
	}
	return free, nil
}
