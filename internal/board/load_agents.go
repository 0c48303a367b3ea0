package board

import (
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
	"dotclaude/store/db"
)

// maxSamples is how many usage samples the overview reads.
const maxSamples = 2000

// agentData is the agents that run now, and the account's usage.
type agentData struct {
	live []runs.Live
	room runs.Room
	// samples are newest first.
	samples []*usage.Sample
}

func (l loader) agents() (agentData, error) {
	var data agentData
	err := l.f.Store.View(l.ctx, func(q *db.Queries) (err error) {
		data.live, err = runs.In(q, l.now).Live(l.ctx)
		if err != nil {
			return err
		}
		data.room, err = runs.In(q, l.now).Room(l.ctx, l.f.Project)
		if err != nil {
			return err
		}
		rows, err := q.UsageRecent(l.ctx, maxSamples)
		if err != nil {
			return err
		}
		data.samples = lists.Map(rows, usage.SampleFrom)
		return nil
	})
	return data, err
}

// agentRuns returns those of the change, oldest first.
func (l loader) agentRuns(change store.Change) ([]runs.Run, error) {
	var history []runs.Run
	err := l.f.Store.View(l.ctx, func(q *db.Queries) (err error) {
		history, err = runs.In(q, l.now).History(l.ctx, change, time.Time{})
		return err
	})
	return history, err
}
