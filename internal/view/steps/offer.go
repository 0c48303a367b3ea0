package steps

import (
	"strings"

	"dotclaude/internal/sys/lists"
)

// Offer is a step for a front end that sets the command apart from the words.
type Offer struct {
	// Reason does not end with the command.
	Reason, Command string
	// Choices leaves out what only someone else may run.
	Choices []string
	// Afterwards says that the command follows some work, and that the reason does not say so.
	Afterwards bool
}

// Offer returns the step in that form. A gate whose files need writing first offers the command that follows that.
func (s Step) Offer() Offer {
	choices := lists.Filter(s.Choices, func(choice string) bool { return choice != s.barred })
	command := s.Command
	if command == "" && s.gate != "" && strings.HasSuffix(s.Reason, "run: "+s.gate) {
		command = s.gate
	}
	if command != "" && strings.HasSuffix(s.Reason, "run: "+command) {
		return Offer{Reason: strings.TrimSuffix(s.Reason, " "+command), Command: command, Choices: choices}
	}
	return Offer{Reason: s.Reason, Command: command, Choices: choices, Afterwards: s.Kind == Fix}
}
