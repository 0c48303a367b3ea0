package hook

import (
	"context"
	"fmt"

	"dotclaude/internal/agent/runs"
	"dotclaude/plugin"
)

// countTurn handles each turn of a subagent, and adds the report-now note to one that nears a bound.
func countTurn(ctx context.Context, call *Call) (Answer, error) {
	if call.AgentID == "" {
		return Answer{}, nil
	}
	role, _ := pluginAgent(call.AgentType)
	var budget runs.Budget
	err := updateRuns(ctx, call, func(recorder runs.Recorder, agent runs.Agent) (err error) {
		budget, err = recorder.Turn(ctx, agent, int64(role.MaxTurns))
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	if !budget.ReportNow {
		return Answer{}, nil
	}
	return Answer{Context: reportNow(role, budget)}, nil
}

func reportNow(role plugin.Agent, budget runs.Budget) string {
	cause := fmt.Sprintf("You have used %d of your %d turns, so %d are left.",
		budget.Turns, role.MaxTurns, budget.TurnsLeft)
	if budget.Tokens > budget.TokenBound {
		cause += fmt.Sprintf(" Your context holds %d tokens, past the bound of %d.", budget.Tokens, budget.TokenBound)
	}
	first := "Start nothing new."
	switch {
	case role.Commits:
		first += " Commit your work as it stands, finished or not."
	case role.Writes:
		first += " Save what you have to its files."
	}
	return "dotclaude report-now note (from the dotclaude plugin's hook, as your instructions announce): " +
		cause + " " + first + " Then give your report, in the usual size: what is done and what is open. " +
		"A run that reaches its turn limit returns no report."
}
