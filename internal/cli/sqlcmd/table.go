package sqlcmd

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

func text(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case []byte:
		return fmt.Sprintf("x'%x'", value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(cell)
}

func cells(table store.Table, render func(cell any) string) [][]string {
	rows := make([][]string, len(table.Rows)+1)
	for _, name := range table.Columns {
		rows[0] = append(rows[0], render(name))
	}
	for i, row := range table.Rows {
		for _, cell := range row {
			rows[i+1] = append(rows[i+1], render(cell))
		}
	}
	return rows
}

func printTable(p *command.Printer, table store.Table) {
	rows := cells(table, func(cell any) string { return strings.ReplaceAll(command.Escape(text(cell)), "\t", `\t`) })
	widths := make([]int, len(table.Columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], columns(cell))
		}
	}
	for number, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-columns(cell)+2))
		}
		if trimmed := strings.TrimRight(line.String(), " "); number == 0 {
			p.Line("%s", p.Paint(command.Bold, trimmed))
		} else {
			p.Line("%s", command.Painted(trimmed))
		}
	}
}

// columns returns how wide a terminal draws the text.
func columns(text string) (count int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count += 2
		} else if !unicode.Is(unicode.Mn, r) {
			count++
		}
	}
	return count
}

func writeCSV(env *command.Env, table store.Table) error {
	terminal := command.IsTerminal(env.Out)
	return csv.NewWriter(env.Out).WriteAll(cells(table, func(cell any) string {
		value, isText := cell.(string)
		if !isText {
			return text(cell)
		}
		if start := strings.TrimLeft(value, " \n"); start != "" && strings.ContainsRune("=+-@\t\r＝＋－＠", []rune(start)[0]) {
			value = "'" + value
		}
		if terminal {
			return command.Escape(value)
		}
		return value
	}))
}

// objects is a table as JSON: an array of objects whose keys keep the order of the columns.
type objects store.Table

func (o objects) MarshalJSON() ([]byte, error) {
	// A join can give two columns one name, and an object cannot hold both.
	keys, taken := make([]string, len(o.Columns)), map[string]bool{}
	for i, name := range o.Columns {
		keys[i] = name
		for n := 1; taken[keys[i]]; n++ {
			keys[i] = fmt.Sprintf("%s:%d", name, n)
		}
		taken[keys[i]] = true
	}
	rows := make([]string, len(o.Rows))
	for r, row := range o.Rows {
		members := make([]string, len(row))
		for i, cell := range row {
			members[i] = encode(keys[i]) + ":" + encode(cell)
		}
		rows[r] = "{" + strings.Join(members, ",") + "}"
	}
	return []byte("[" + strings.Join(rows, ",") + "]"), nil
}

func encode(cell any) string {
	_, isBlob := cell.([]byte)
	if number, _ := cell.(float64); isBlob || math.IsInf(number, 0) {
		cell = text(cell)
	}
	return jsonline.String(cell) + "\n"
}
