package speccmd

import (
	"fmt"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/store"
)

// look returns a state's icon and colour.
func look(state string) (string, command.Color) {
	switch state {
	case store.Doing, store.Implementing:
		return "●", command.Yellow
	case store.Verified:
		return "◐", command.Cyan
	case store.Approved, store.Accepted:
		return "◉", command.Cyan
	case store.Done, store.Archived:
		return "✓", command.Green
	case store.Blocked:
		return "✗", command.Red
	case store.Canceled:
		return "⊘", command.Dim
	}
	return "○", command.Bold
}

func paintState(p *command.Printer, state, text string) command.Painted {
	_, color := look(state)
	return p.Paint(color, text)
}

func icon(p *command.Printer, state string) command.Painted {
	symbol, color := look(state)
	return p.Paint(color, symbol)
}

// tally writes each state's icon and count, with or without the zeros.
func tally(p *command.Printer, counts flow.Counts, zeros bool) command.Painted {
	var parts []string
	for _, state := range flow.PackageStates() {
		if count := *counts.Of(state); zeros || count > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", icon(p, state), count))
		}
	}
	if len(parts) == 0 {
		return "-"
	}
	return command.Painted(strings.Join(parts, "  "))
}
