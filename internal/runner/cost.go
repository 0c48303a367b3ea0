package runner

import (
	"context"

	"dotclaude/internal/agent/headless"
	"dotclaude/store"
)

// Cost is what agents were billed for.
type Cost struct {
	Tokens int64 `json:"billed_tokens,omitempty"`
	// Dollars leaves out the hosts that report none.
	Dollars float64 `json:"dollars,omitempty"`
}

// Plus returns the sum.
func (c Cost) Plus(other Cost) Cost {
	return Cost{Tokens: c.Tokens + other.Tokens, Dollars: headless.RoundDollars(c.Dollars + other.Dollars)}
}

// ledger is what the store has of the agents that runners started on a change.
type ledger struct {
	total Cost
	// costs, and the log of the last agent that ran, are by package.
	costs map[string]Cost
	logs  map[string]string
}

func readLedger(ctx context.Context, s *store.Store, change store.Change) (ledger, error) {
	agentRuns, err := s.AgentRuns(ctx, store.AgentRunFilter{Change: change})
	if err != nil {
		return ledger{}, err
	}
	bills, err := s.AgentBills(ctx, change)
	if err != nil {
		return ledger{}, err
	}
	l := ledger{costs: map[string]Cost{}, logs: map[string]string{}}
	for _, run := range agentRuns {
		bill := bills[run.Key]
		cost := Cost{Tokens: bill.Tokens}
		if bill.Dollars != nil {
			cost.Dollars = *bill.Dollars
		}
		l.total = l.total.Plus(cost)
		l.costs[run.PackageID] = l.costs[run.PackageID].Plus(cost)
		if bill.Log != "" {
			l.logs[run.PackageID] = bill.Log
		}
	}
	return l, nil
}
