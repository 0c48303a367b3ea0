// Package actor writes and reads the name under which a move is recorded: a person's, or that of an agent which acts
// for one.
package actor

import (
	"cmp"
	"strings"
)

const (
	agentPrefix  = "claude for "
	runnerPrefix = "dotclaude run for "
	// mcpInfix follows the one word that names the client. A bare " for " may be part of a person's name.
	mcpInfix = "via MCP for "
)

// AgentFor returns the name of the agent that acts for the person.
func AgentFor(person string) string { return agentPrefix + person }

// RunnerFor returns the name of an unattended run that the person started.
func RunnerFor(person string) string { return runnerPrefix + person }

// ClientFor returns the name of an agent that acts for the person through the MCP server, such as
// "codex via MCP for Ann". client is what its host calls itself, and may be any text.
func ClientFor(client, person string) string {
	const maxLength = 40
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	word := strings.Join(strings.FieldsFunc(strings.ToLower(client), isSeparator), "-")
	word = strings.TrimSuffix(word, "-mcp-client")
	return cmp.Or(word[:min(len(word), maxLength)], "agent") + " " + mcpInfix + person
}

// IsClient reports whether the name is that of an agent which acts through the MCP server.
func IsClient(name string) bool {
	_, found := cutClient(name)
	return found
}

func cutClient(name string) (person string, found bool) {
	_, rest, _ := strings.Cut(name, " ")
	return strings.CutPrefix(rest, mcpInfix)
}

// IsAgent reports whether the name is an agent's or a runner's.
func IsAgent(name string) bool {
	return strings.HasPrefix(name, agentPrefix) || strings.HasPrefix(name, runnerPrefix) || IsClient(name)
}

// Person returns who stands behind the name. It is empty if the name says nothing.
func Person(name string) string {
	if person, found := cutClient(name); found {
		return strings.TrimSpace(person)
	}
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(name, runnerPrefix), agentPrefix))
}

// SamePerson reports whether one person stands behind both names.
func SamePerson(a, b string) bool { return strings.EqualFold(Person(a), Person(b)) }
