// Package actor writes and reads the name under which a move is recorded: a person's, or that of an agent which acts
// for one.
package actor

import "strings"

const (
	agentPrefix  = "claude for "
	runnerPrefix = "dotclaude run for "
)

// AgentFor returns the name of the agent that acts for the person.
func AgentFor(person string) string { return agentPrefix + person }

// RunnerFor returns the name of an unattended run that the person started.
func RunnerFor(person string) string { return runnerPrefix + person }

// IsAgent reports whether the name is an agent's or a runner's.
func IsAgent(name string) bool {
	return strings.HasPrefix(name, agentPrefix) || strings.HasPrefix(name, runnerPrefix)
}

// Person returns who stands behind the name. It is empty if the name says nothing.
func Person(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(name, runnerPrefix), agentPrefix))
}

// SamePerson reports whether one person stands behind both names.
func SamePerson(a, b string) bool { return strings.EqualFold(Person(a), Person(b)) }
