// Package mcptool names the tools of the MCP server, and says what each may do. The guards and the hosts' settings
// need that too, and must not pay for the MCP library.
package mcptool

import "slices"

// Server is the server's name in a host's settings.
const Server = "dotclaude"

// Effect is the most that a tool does.
type Effect int

const (
	// Reads changes nothing.
	Reads Effect = iota
	// Moves records a move, and may write spec files. The guards deny that to a subagent.
	Moves
	// Runs also runs the project's commands or its git hooks. A server does so outside its host's sandbox, so such a
	// tool is never approved in advance.
	Runs
)

// Tool is one of the server's tools.
type Tool struct {
	Name   string
	Effect Effect
}

// All lists the tools in the order of the workflow.
func All() []Tool {
	return []Tool{
		{"status", Reads}, {"show", Reads}, {"search", Reads}, {"job", Reads},
		{"specify", Moves}, {"plan", Moves}, {"implement", Moves}, {"commit", Runs}, {"verify", Runs},
		{"review", Moves}, {"merge", Runs}, {"accept", Moves}, {"archive", Moves}, {"check", Runs},
	}
}

// Names lists the tools that have one of the effects.
func Names(effects ...Effect) []string {
	var names []string
	for _, tool := range All() {
		if slices.Contains(effects, tool.Effect) {
			names = append(names, tool.Name)
		}
	}
	return names
}
