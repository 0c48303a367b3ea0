package report

import (
	"strings"

	"dotclaude/internal/text/markdown"
)

// Markdown writes the report as tables.
func (r Report) Markdown() string {
	return "# Report: " + markdown.Escape(r.Scope()) + "\n" + r.markdownTables()
}

func (r Report) markdownTables() string {
	var out strings.Builder
	for _, table := range r.Tables() {
		for _, row := range table.Rows {
			for i, cell := range row {
				row[i] = markdown.Escape(cell)
			}
		}
		out.WriteString(table.markdown())
	}
	return out.String()
}

// markdown writes a table whose cells are Markdown already.
func (t Table) markdown() string {
	var out strings.Builder
	for i, row := range t.Rows {
		out.WriteString("\n| " + strings.Join(row, " | ") + " |")
		if i == 0 {
			out.WriteString("\n|" + strings.Repeat("---|", t.Labels) + strings.Repeat("--:|", len(row)-t.Labels))
		}
	}
	return out.String() + "\n"
}
