package speccmd

import (
	"fmt"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// stateStyle returns a state's icon and colour.
func stateStyle(state store.State) (string, command.Color) {
	switch state {
	case store.StateDoing, store.StateImplementing:
		return "●", command.Yellow
	case store.StateVerified:
		return "◐", command.Cyan
	case store.StateApproved, store.StateAccepted:
		return "◉", command.Cyan
	case store.StateDone, store.StateArchived:
		return "✓", command.Green
	case store.StateBlocked:
		return "✗", command.Red
	case store.StateCanceled:
		return "⊘", command.Dim
	}
	return "○", command.Bold
}

func paintState(p *command.Printer, state store.State, text string) command.Painted {
	_, color := stateStyle(state)
	return p.Paint(color, text)
}

func stateWord(p *command.Printer, state store.State) command.Painted {
	return paintState(p, state, string(state))
}

func icon(p *command.Printer, state store.State) command.Painted {
	symbol, color := stateStyle(state)
	return p.Paint(color, symbol)
}

// formatCounts writes each state's icon and count, with or without the zeros.
func formatCounts(p *command.Printer, counts view.Counts, withZeros bool) command.Painted {
	return joinCounts(counts, withZeros, func(state store.State, count int) string {
		return fmt.Sprintf("%s %d", icon(p, state), count)
	})
}

func joinCounts(counts view.Counts, withZeros bool, format func(store.State, int) string) command.Painted {
	var parts []string
	for _, state := range view.PackageStates() {
		count := counts.Of(state)
		if withZeros || count > 0 {
			parts = append(parts, format(state, count))
		}
	}
	if len(parts) == 0 {
		return "-"
	}
	return command.Painted(strings.Join(parts, "  "))
}
