package sqlcmd

import (
	"encoding/csv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/printable"
	"dotclaude/internal/view/sqlquery"
	"dotclaude/store"
)

// renderRows returns the names of the columns and then each row, with every cell rendered.
func renderRows(table store.Table, render func(cell any) string) [][]string {
	header := lists.Map(table.Columns, func(name string) string { return render(name) })
	rows := [][]string{header}
	for _, row := range table.Rows {
		rows = append(rows, lists.Map(row, render))
	}
	return rows
}

func printTable(p *command.Printer, table store.Table) {
	rows := renderRows(table, tableCell)
	widths := make([]int, len(table.Columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], displayWidth(cell))
		}
	}
	p.Line("%s", p.Paint(command.Bold, alignRow(rows[0], widths)))
	for _, row := range rows[1:] {
		p.Line("%s", command.Painted(alignRow(row, widths)))
	}
}

// tableCell escapes tabs too, since they would break the alignment.
func tableCell(cell any) string {
	return strings.ReplaceAll(command.Escape(sqlquery.Text(cell)), "\t", `\t`)
}

func alignRow(row []string, widths []int) string {
	const gap = 2
	var line strings.Builder
	for i, cell := range row {
		line.WriteString(cell)
		line.WriteString(strings.Repeat(" ", widths[i]-displayWidth(cell)+gap))
	}
	return strings.TrimRight(line.String(), " ")
}

// displayWidth returns how many columns a terminal draws the text in.
func displayWidth(text string) int {
	columns := 0
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

func writeCSV(env *command.Env, table store.Table) error {
	terminal := command.IsTerminal(env.Out)
	rows := renderRows(table, func(cell any) string {
		if terminal {
			return command.Escape(csvCell(cell))
		}
		return csvCell(cell)
	})
	return csv.NewWriter(env.Out).WriteAll(rows)
}

// csvCell makes text printable, and puts a ' before text that a spreadsheet would run as a formula.
func csvCell(cell any) string {
	text, isText := cell.(string)
	if !isText {
		return sqlquery.Text(cell)
	}
	text = printable.Text(text)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, " \n"))
	if strings.ContainsRune("=+-@\t＝＋－＠", first) {
		return "'" + text
	}
	return text
}
