package report

import (
	"cmp"
	"slices"

	"dotclaude/internal/sys/lists"
)

// Table is a part of the report, in words. Its first row is the head, and the first Labels columns are not figures.
type Table struct {
	Labels int
	Rows   [][]string
}

func newTable(labels int, head ...string) Table { return Table{Labels: labels, Rows: [][]string{head}} }

func (t *Table) addRow(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t Table) hasRows() bool { return len(t.Rows) > 1 }

// Tables returns the report for people. It leaves out a table that would have no rows.
func (r Report) Tables() []Table {
	tables := []Table{
		timeTable("Package state", "Packages", r.PackageTime),
		timeTable("Change state", "Changes", r.ChangeTime),
		r.firstTryTable(),
		r.reworkTable(),
		r.proofTable(),
		r.agentTable(),
	}
	return lists.Filter(tables, Table.hasRows)
}

func timeTable(stateHead, countHead string, times []Time) Table {
	table := newTable(1, stateHead, countHead, "Total", "Median")
	for _, t := range times {
		if t.Count > 0 {
			table.addRow(t.State, count(t.Count), Duration(t.Seconds), Duration(t.MedianSeconds))
		}
	}
	return table
}

func (r Report) firstTryTable() Table {
	table := newTable(1, "First try", "Passed", "Of", "Share")
	addShare := func(name string, share Share) {
		if share.Of > 0 {
			table.addRow(name, count(share.Passed), count(share.Of), share.Percent())
		}
	}
	addShare("verify", r.FirstTry.Verify)
	addShare("review", r.FirstTry.Review)
	addShare("both", r.FirstTry.Both)
	return table
}

// reworkTable shows zeros only if some package has had a try.
func (r Report) reworkTable() Table {
	table := newTable(1, "Rework", "Total")
	if r.FirstTry == (FirstTry{}) && r.Rework == (Rework{}) {
		return table
	}
	table.addRow("packages sent back", count(r.Rework.Packages))
	table.addRow("failed verifies", count(r.Rework.FailedVerifies))
	table.addRow("rejections", count(r.Rework.Rejections))
	table.addRow("failed merges", count(r.Rework.FailedMerges))
	table.addRow("spec revisions", count(r.Rework.Revisions))
	table.addRow("time doing again", Duration(r.Rework.Seconds))
	return table
}

func (r Report) agentTable() Table {
	if slices.ContainsFunc(r.Agents, func(a Agent) bool { return a.unattended }) {
		return r.billedAgentTable()
	}
	table := newTable(2, "Agent", "Model", "Runs", "Turns", "Tokens", "Time")
	for _, a := range r.Agents {
		model := cmp.Or(a.Model, "unknown")
		table.addRow(a.Agent, model, count(a.Runs), Number(a.Turns), Number(a.Tokens), Duration(a.Seconds))
	}
	return table
}

// billedAgentTable has a dash for a figure that no host gave.
func (r Report) billedAgentTable() Table {
	table := newTable(3, "Agent", "Host", "Model", "Runs", "Turns", "Tokens", "Billed", "Cost", "Time")
	figure := func(n int64) string {
		if n == 0 {
			return "-"
		}
		return Number(n)
	}
	for _, a := range r.Agents {
		cost := "-"
		if a.Dollars > 0 {
			cost = Dollars(a.Dollars)
		}
		table.addRow(a.Agent, a.Host, cmp.Or(a.Model, "unknown"), count(a.Runs),
			figure(a.Turns), figure(a.Tokens), figure(a.BilledTokens), cost, Duration(a.Seconds))
	}
	return table
}
