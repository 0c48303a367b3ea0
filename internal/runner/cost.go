package runner

import (
	"context"
	"fmt"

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

// spending is what the store has of the agents that runners started on a change.
type spending struct {
	total     Cost
	byPackage map[string]Cost
	// logs has the log of each package's last agent.
	logs map[string]string
}

func readSpending(ctx context.Context, s *store.Store, change store.Change) (spending, error) {
	agentRuns, err := s.AgentRuns(ctx, store.AgentRunFilter{Change: change})
	if err != nil {
		return spending{}, err
	}
	bills, err := s.AgentBills(ctx, change)
	if err != nil {
		return spending{}, err
	}
	spent := spending{byPackage: map[string]Cost{}, logs: map[string]string{}}
	for _, run := range agentRuns {
		bill := bills[run.Key]
		cost := Cost{Tokens: bill.Tokens}
		if bill.Dollars != nil {
			cost.Dollars = *bill.Dollars
		}
		spent.total = spent.total.Plus(cost)
		spent.byPackage[run.PackageID] = spent.byPackage[run.PackageID].Plus(cost)
		if bill.Log != "" {
			spent.logs[run.PackageID] = bill.Log
		}
	}
	return spent, nil
}

// overBudget says so if a change with that cost may cost no more.
func (r Request) overBudget(cost Cost) string {
	if r.Budget == nil || cost.Dollars < *r.Budget {
		return ""
	}
	return fmt.Sprintf("the change has cost $%.2f, and the budget is $%g", cost.Dollars, *r.Budget)
}
