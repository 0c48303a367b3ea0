package runs

import (
	"context"
	"strings"

	"dotclaude/store"
)

// turnsToFinish leaves an agent two turns to commit, one to report and one to spare.
const turnsToFinish = 4

// tokenBound returns the size of context past which an agent on the model is asked to report.
func tokenBound(model string) int64 {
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

// BudgetOf returns the budget of a run on the model after so many turns, with a context of so many tokens.
func BudgetOf(model string, turns, maxTurns, tokens int64) Budget {
	return Budget{Turns: turns, TurnsLeft: maxTurns - turns, Tokens: tokens, TokenBound: tokenBound(model)}
}

// NearBound reports whether the run should finish what it has, and report.
func (b Budget) NearBound() bool { return b.TurnsLeft <= turnsToFinish || b.Tokens > b.TokenBound }

// Turn counts a reply that called tools. With a maxTurns of 0, which is for an agent that is not the plugin's,
// it never asks for a report or records a turn limit.
func (r Recorder) Turn(ctx context.Context, agent Agent, maxTurns int64) (Budget, error) {
	run, err := r.runOf(ctx, agent)
	if err != nil {
		return Budget{}, err
	}
	agent.copyTo(&run)
	run.Turns++
	// A turn shows that the run was recorded as ended too early. Only a killed agent's tools finish after its end.
	if run.Outcome != store.AgentKilled {
		run.Outcome = ""
	}
	budget := BudgetOf(run.Model, run.Turns, maxTurns, run.ContextTokens)
	if maxTurns != 0 && run.Outcome == "" {
		switch {
		case budget.TurnsLeft <= 0:
			// The host gives it no further turn, and sends a command hook no event about that.
			run.Outcome = store.AgentTurnLimit
		case budget.NearBound() && !run.Warned:
			run.Warned = true
			budget.ReportNow = true
		}
	}
	return budget, r.saveSeen(ctx, run)
}
