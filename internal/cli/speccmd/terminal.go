package speccmd

import (
	"fmt"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// This file has what is worded for a terminal only. Piped text is read by scripts, and keeps its released form.

// namedCounts writes each state's icon, count and name, with or without the zeros.
func namedCounts(p *command.Printer, counts view.Counts, withZeros bool) command.Painted {
	return joinCounts(counts, withZeros, func(state store.State, count int) string {
		return fmt.Sprintf("%s %d %s", icon(p, state), count, state)
	})
}

// printListTable prints the changes in columns under a header.
func printListTable(p *command.Printer, changes []view.Listed) {
	idWidth := len("CHANGE")
	for _, change := range changes {
		idWidth = max(idWidth, len(change.ID)) // an id is ASCII
	}
	columns := func(id, size, changeType string) string {
		return fmt.Sprintf("%-*s  %-7s  %-7s", idWidth, id, size, changeType)
	}
	const stateWidth = len(store.StateImplementing)
	header := fmt.Sprintf("%s  %-*s  PACKAGES", columns("CHANGE", "SIZE", "TYPE"), stateWidth, "STATE")
	p.Line("%s", p.Paint(command.Bold, header))
	for _, change := range changes {
		padding := strings.Repeat(" ", max(stateWidth-len(change.Status), 0))
		p.Line("%s  %s%s  %s%s", columns(change.ID, change.Size, string(change.Type)),
			stateWord(p, change.Status), padding, namedCounts(p, change.States, false), listRemark(change))
	}
}

// whatHappened words a move that left its subject in the same state.
func whatHappened(t flow.Result) string {
	switch t.Move {
	case store.MoveVerify:
		if t.To == store.StateVerified {
			return "passed its verify again"
		}
		return "failed its verify"
	case store.MoveMerge:
		return "failed to merge"
	case store.MoveImplement:
		return "was claimed again"
	case store.MoveBlock:
		return "has a new note"
	case store.MoveRename:
		return "was renamed"
	case store.MoveRenumber:
		return "was renumbered"
	case store.MoveRebase:
		return "was rebased"
	case store.MoveRevise:
		return "was revised"
	}
	return "went through " + string(t.Move)
}
