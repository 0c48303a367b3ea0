package plugin

import (
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// Agent is what the program needs to know of one of the plugin's agents. Its file is the only source.
type Agent struct {
	Name, Model, Effort string
	MaxTurns            int
	// Tools is empty for an agent that has every tool but DisallowedTools.
	Tools, DisallowedTools []string
	// Writes says that it may write files, and Commits that it does so in a worktree of its own.
	Writes, Commits bool
}

// FindAgent returns the agent of that name, which has no "dotclaude:" before it.
func FindAgent(name string) (Agent, bool) {
	text, err := source.ReadFile("agents/" + name + ".md")
	if err != nil {
		return Agent{}, false
	}
	document := frontmatter.Parse(string(text))
	turns, _ := strconv.Atoi(document.Field("maxTurns").Text()) // a test checks the number in each file
	disallowed := document.Field("disallowedTools").List()
	return Agent{
		Name:            name,
		Model:           document.Field("model").Text(),
		Effort:          document.Field("effort").Text(),
		MaxTurns:        turns,
		Tools:           document.Field("tools").List(),
		DisallowedTools: disallowed,
		Writes:          !slices.Contains(disallowed, "Write"),
		Commits:         document.Field("isolation").Text() == "worktree",
	}, true
}

// Instructions returns how an agent is to work: its file without the front matter.
func Instructions(name string) (string, error) {
	text, err := expand("agents/" + name + ".md")
	return strings.TrimSpace(frontmatter.Body(text)), err
}
