package board

import (
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/store"
)

// maxSamples is how many usage samples the overview reads.
const maxSamples = 2000

func (l loader) agents() (runs.UsageReport, error) {
	l.watchCap()
	report, err := runs.ReadUsage(l.ctx, l.ws.Project, l.ws.Store, runs.UsageQuery{Samples: maxSamples})
	for _, run := range report.Live {
		l.sources.changesAt(parseTime(run.ExpiresAt))
	}
	if len(report.Samples) > 0 && l.now.Sub(report.Samples[0].At) <= usage.MaxAge {
		l.sources.changesAt(report.Samples[0].At.Add(usage.MaxAge))
	}
	return report, err
}

// agentRuns returns those of the change, oldest first.
func (l loader) agentRuns(change store.Change) ([]runs.Run, error) {
	return runs.History(l.ctx, l.ws.Store, store.AgentRunFilter{Change: change}, l.now)
}
