package board

import (
	"dotclaude/internal/agent/runs"
	"dotclaude/store"
)

// maxSamples is how many usage samples the overview reads.
const maxSamples = 2000

func (l loader) agents() (runs.UsageReport, error) {
	return runs.ReadUsage(l.ctx, l.ws.Project, l.ws.Store, runs.UsageQuery{Samples: maxSamples})
}

// agentRuns returns those of the change, oldest first.
func (l loader) agentRuns(change store.Change) ([]runs.Run, error) {
	return runs.History(l.ctx, l.ws.Store, store.AgentRunFilter{Change: change}, l.now)
}
