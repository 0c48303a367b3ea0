package runs

import (
	"context"
	"strings"
)

// turnsToFinish leaves an agent two turns to commit, one to report and one to spare.
const turnsToFinish = 4

// TokenBound returns the size of context past which an agent on the model is asked to report.
func TokenBound(model string) int64 {
	if strings.Contains(model, "haiku") {
		return 85_000
	}
	return 100_000
}

// Budget is what a run has used.
type Budget struct {
	Turns, TurnsLeft, Tokens, TokenBound int64
	// ReportNow is set at one turn of a run at most: the first that finds it near a bound.
	ReportNow bool
}

// Turn counts a reply that called tools. With a maxTurns of 0 the agent's bounds are not ours to watch.
func (l Ledger) Turn(ctx context.Context, agent Agent, maxTurns int64) (Budget, error) {
	run, err := l.runOf(ctx, agent)
	if err != nil {
		return Budget{}, err
	}
	agent.update(&run)
	run.Turns++
	// A turn shows that the run was given up too early. Only the tools of a killed agent finish after its end.
	if run.Outcome != Killed {
		run.Outcome = ""
	}
	budget := Budget{Turns: run.Turns, TurnsLeft: maxTurns - run.Turns, Tokens: run.Tokens, TokenBound: TokenBound(run.Model)}
	switch {
	case maxTurns == 0 || run.Outcome != "":
	case budget.TurnsLeft <= 0:
		// The host gives it no further turn, and no command hook hears of that.
		run.Outcome = TurnLimit
	case run.Noted == 0 && (budget.TurnsLeft <= turnsToFinish || budget.Tokens > budget.TokenBound):
		run.Noted, budget.ReportNow = 1, true
	}
	return budget, l.touch(ctx, run)
}
