// Package report works out what the work cost: time in each state, first tries, rework, turns and tokens.
package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// Report is the figures of one change or of all. With Since, each counts only what happened from then on.
type Report struct {
	Change string `json:"change,omitempty"`
	Since  string `json:"since,omitempty"`
	// Changes and Packages count those that had an event.
	Changes  int `json:"changes"`
	Packages int `json:"packages"`
	// PackageTime and ChangeTime have an entry for each open state.
	PackageTime []Time   `json:"package_time"`
	ChangeTime  []Time   `json:"change_time"`
	FirstTry    FirstTry `json:"first_try"`
	Rework      Rework   `json:"rework"`
	Agents      []Agent  `json:"agents"`
	// Proof is nil if no verify ran the project's tests.
	Proof *Proof `json:"proof,omitempty"`
	// Revised is only in the report of one change.
	Revised []Revised `json:"revised_verify,omitempty"`
}

// FirstTry is how many packages passed their first verify and their first review.
type FirstTry struct {
	Verify Share `json:"verify"`
	Review Share `json:"review"`
	// Both is of the packages that passed both, or failed either.
	Both Share `json:"both"`
}

// Time is how long packages or changes were in one state. Count is how many were, and the median is theirs.
type Time struct {
	State         string  `json:"state"`
	Count         int     `json:"count"`
	Seconds       float64 `json:"seconds"`
	MedianSeconds float64 `json:"median_seconds"`
}

// Share is how many packages passed, of those that tried.
type Share struct {
	Passed int `json:"passed"`
	Of     int `json:"of"`
}

// Rework is how often packages were sent back, and how long they were then doing.
type Rework struct {
	Packages       int     `json:"packages"`
	FailedVerifies int     `json:"failed_verifies"`
	Rejections     int     `json:"rejections"`
	FailedMerges   int     `json:"failed_merges"`
	Revisions      int     `json:"revisions"`
	Seconds        float64 `json:"seconds"`
}

// Agent is the runs of one type of agent on one host and model.
type Agent struct {
	Agent string `json:"agent"`
	Model string `json:"model"`
	Runs  int    `json:"runs"`
	Turns int64  `json:"turns"`
	// Tokens adds up each agent's context at its last reply. It is not what the API billed.
	Tokens  int64   `json:"tokens"`
	Seconds float64 `json:"seconds"`
	Host    string  `json:"host"`
	// BilledTokens and Dollars are what the host reported to `dotclaude run`. Other runs have neither.
	BilledTokens int64   `json:"billed_tokens,omitempty"`
	Dollars      float64 `json:"dollars,omitempty"`

	// unattended says that `dotclaude run` started one of them.
	unattended bool
}

// Read reports on the change, or for the zero Change on the whole project.
func Read(ctx context.Context, w *workspace.Workspace, change store.Change, since time.Time) (Report, error) {
	now := w.Project.Now()
	t := newTally(since, now)
	t.Change = change.ID
	changes, err := changesInScope(ctx, w, change)
	if err != nil {
		return Report{}, err
	}
	for _, one := range changes {
		if !one.Open() && one.Touched < t.Since {
			continue
		}
		events, err := w.Store.Events(ctx, one)
		if err != nil {
			return Report{}, err
		}
		t.addChange(view.GroupEvents(events))
		t.addProofs(events)
		if change.Key != 0 {
			if t.Revised, err = revisedCommands(ctx, w, one, events); err != nil {
				return Report{}, err
			}
		}
	}
	history, err := runs.History(ctx, w.Store, store.AgentRunFilter{Change: change, Since: since}, now)
	if err != nil {
		return Report{}, err
	}
	t.Agents = ByAgent(history)
	return t.finish(), nil
}

func changesInScope(ctx context.Context, w *workspace.Workspace, change store.Change) ([]store.Change, error) {
	if change.Key == 0 {
		return w.Store.Changes(ctx)
	}
	return []store.Change{change}, nil
}

// ByAgent adds up runs, which are oldest first. The agents with the most tokens come first.
func ByAgent(history []runs.Run) []Agent {
	agents := []Agent{}
	counted := map[string]int64{}
	for _, run := range history {
		i := slices.IndexFunc(agents, func(a Agent) bool {
			return a.Agent == run.Agent && a.Model == run.Model && a.Host == run.Host()
		})
		if i < 0 {
			i = len(agents)
			agents = append(agents, Agent{Agent: run.Agent, Model: run.Model, Host: run.Host()})
		}
		if run.Bill != nil {
			agents[i].addBill(*run.Bill)
		}
		agents[i].Runs++
		agents[i].Turns += run.Turns
		agents[i].Seconds += max(0, run.End.Sub(run.Start).Seconds())
		// An agent that is resumed starts with the context of its last run.
		agents[i].Tokens += max(0, run.Tokens-counted[run.AgentID])
		if run.AgentID != "" {
			counted[run.AgentID] = max(counted[run.AgentID], run.Tokens)
		}
	}
	slices.SortFunc(agents, func(a, b Agent) int {
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(b.BilledTokens, a.BilledTokens),
			cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Host, b.Host))
	})
	return agents
}

func (a *Agent) addBill(bill store.AgentBill) {
	a.unattended = true
	a.BilledTokens += bill.Tokens
	if bill.Dollars != nil {
		a.Dollars = math.Round((a.Dollars+*bill.Dollars)*1e6) / 1e6
	}
}
