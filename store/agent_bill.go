package store

import (
	"context"
	"database/sql"

	"dotclaude/store/db"
)

// AgentBill is what a host reported of an agent run that it was started for, and where its output went.
type AgentBill struct {
	// Host is the name of the program that ran the agent, such as claude.
	Host string
	// Tokens counts all that were billed, cached ones too.
	Tokens int64
	// Dollars is nil if the host did not say.
	Dollars *float64
	// Log is the path of a file that may be gone.
	Log string
}

// SaveBill sets the bill of a run. The run needs its [AgentRun.Key], so read a new one back after [AgentTx.SaveRun].
func (a *AgentTx) SaveBill(ctx context.Context, run AgentRun, bill AgentBill) error {
	row := db.BillSaveParams{Run: run.Key, Host: bill.Host, Tokens: bill.Tokens, Log: bill.Log}
	if bill.Dollars != nil {
		row.Dollars = sql.NullFloat64{Float64: *bill.Dollars, Valid: true}
	}
	return a.tx.BillSave(ctx, row)
}

// AgentBills returns the bills of the runs on a change, or for the zero Change of all, by [AgentRun.Key].
func (s *Store) AgentBills(ctx context.Context, change Change) (map[int64]AgentBill, error) {
	var rows []db.RunBill
	var err error
	switch {
	case s.schema < billsSchema:
	case change.Key == 0:
		rows, err = s.queries.Bills(ctx)
	default:
		rows, err = s.queries.BillsOfChange(ctx, change.Key)
	}
	bills := make(map[int64]AgentBill, len(rows))
	for _, row := range rows {
		bill := AgentBill{Host: row.Host, Tokens: row.Tokens, Log: row.Log}
		if row.Dollars.Valid {
			bill.Dollars = &row.Dollars.Float64
		}
		bills[row.Run] = bill
	}
	return bills, s.explain(err)
}
