package speccmd

import (
	"fmt"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// look returns a state's icon and colour.
func look(state store.State) (string, command.Color) {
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
	_, color := look(state)
	return p.Paint(color, text)
}

func stateWord(p *command.Printer, state store.State) command.Painted {
	return paintState(p, state, string(state))
}

func icon(p *command.Printer, state store.State) command.Painted {
	symbol, color := look(state)
	return p.Paint(color, symbol)
}

// tally writes each state's icon and count, with or without the zeros.
func tally(p *command.Printer, counts view.Counts, zeros bool) command.Painted {
	var parts []string
	for _, state := range view.PackageStates() {
		if count := counts.Of(state); zeros || count > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", icon(p, state), count))
		}
	}
	if len(parts) == 0 {
		return "-"
	}
	return command.Painted(strings.Join(parts, "  "))
}
