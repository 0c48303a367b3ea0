package reportcmd

import (
	"strings"
	"unicode/utf8"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/report"
)

func printMarkdown(env *command.Env, text string) error {
	return env.Print(nil, func(p *command.Printer) { p.Block("", text) })
}

func printReport(env *command.Env, figures report.Report) error {
	return env.Print(figures, func(p *command.Printer) {
		p.Line("%s", p.Paint(command.Bold, figures.Scope()))
		tables := figures.Tables()
		if len(tables) == 0 {
			p.Line("No move or agent run is on record.")
		}
		for _, table := range tables {
			p.Line("")
			printTable(p, table)
		}
		for _, revised := range figures.Revised {
			p.Line("\n%s: %s", revised.Package, revised.Line())
		}
	})
}

func printTable(p *command.Printer, table report.Table) {
	// The cells are escaped first, since that can change their width.
	rows := lists.Map(table.Rows, func(row []string) []string { return lists.Map(row, command.Escape) })
	widths := columnWidths(rows)
	p.Line("%s", p.Paint(command.Bold, alignRow(rows[0], widths, table.Labels)))
	for _, row := range rows[1:] {
		p.Line("%s", alignRow(row, widths, table.Labels))
	}
}

func columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	return widths
}

// alignRow aligns the first cells, which are labels, to the left, and the figures after them to the right.
func alignRow(row []string, widths []int, labels int) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
		if i < labels {
			cells[i] = cell + padding
		} else {
			cells[i] = padding + cell
		}
	}
	return strings.Join(cells, "  ")
}
