package runs

import (
	"context"
	"time"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// UsageQuery says what a UsageReport should have.
type UsageQuery struct {
	// Samples is the most samples to list.
	Samples int
}

// Check returns an *input.Error if the query makes no sense.
func (q UsageQuery) Check() error {
	if q.Samples < 0 {
		return input.Errorf("--samples must be 0 or more")
	}
	return nil
}

// UsageReport is how many agents may run, why, and which are running: the result of `usage`.
type UsageReport struct {
	Allowance int    `json:"allowance"`
	Cap       int    `json:"cap"`
	Reason    string `json:"reason"`
	Free      int    `json:"free"`
	// Until is when an allowance of 0 ends, if that is known.
	Until time.Time `json:"until,omitzero"`
	// Live is oldest first, and Samples newest first.
	Live    []Live         `json:"live"`
	Samples []usage.Sample `json:"samples"`
	// NextStart says when the next agent can start, while Free is 0.
	NextStart string `json:"-"`
}

// Live is a run that has neither ended nor expired.
type Live struct {
	Agent string `json:"agent"`
	// Package is such as login/P1, or empty.
	Package   string `json:"package"`
	Turns     int64  `json:"turns"`
	StartedAt string `json:"started_at"`
	ExpiresAt string `json:"expires_at"`
}

// ReadUsage returns the report as of now.
func ReadUsage(ctx context.Context, p *project.Project, s *store.Store, query UsageQuery) (UsageReport, error) {
	if err := query.Check(); err != nil {
		return UsageReport{}, err
	}
	live, err := s.AgentRuns(ctx, store.AgentRunFilter{Live: true})
	if err != nil {
		return UsageReport{}, err
	}
	// The allowance needs the last sample, even if none is to be listed.
	samples, err := s.UsageSamples(ctx, max(query.Samples, 1))
	if err != nil {
		return UsageReport{}, err
	}
	var last *usage.Sample
	if len(samples) > 0 {
		last = &samples[0]
	}
	capacity := capacityOf(p, last, len(live))
	return UsageReport{
		Allowance: capacity.Agents,
		Cap:       capacity.Cap,
		Reason:    capacity.Reason,
		Free:      capacity.Free,
		Until:     capacity.Until.UTC(),
		Live:      lists.Map(live, liveFrom),
		Samples:   samples[:min(len(samples), query.Samples)],
		NextStart: capacity.NextStart(),
	}, nil
}

func liveFrom(run store.AgentRun) Live {
	live := Live{
		Agent:     run.Agent,
		Turns:     run.Turns,
		StartedAt: formatTime(run.StartedAt),
		ExpiresAt: formatTime(run.ExpiresAt),
	}
	if run.PackageID != "" {
		live.Package = run.ChangeID + "/" + run.PackageID
	}
	return live
}
