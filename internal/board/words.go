package board

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"dotclaude/internal/view/report"
)

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

func sentence(text string) string { return strings.TrimSuffix(capitalize(text), ".") + "." }

// withoutTicks drops the backticks of a message that was worded for a terminal.
func withoutTicks(text string) string { return strings.ReplaceAll(text, "`", "") }

func percent(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/whole) }

// compactNumber writes a large count in thousands or millions, such as 61k.
func compactNumber(n int64) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return report.Number(n)
}

// agentName drops the plugin's prefix from the names of its own agents.
func agentName(agent string) string { return strings.TrimPrefix(agent, "dotclaude:") }
