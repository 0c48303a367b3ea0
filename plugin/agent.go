package plugin

import (
	"slices"
	"strconv"

	"dotclaude/internal/text/frontmatter"
)

// Agent is what the hooks need to know of one of the plugin's agents. Its file is the only source.
type Agent struct {
	Name     string
	MaxTurns int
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
	return Agent{
		Name:     name,
		MaxTurns: turns,
		Writes:   !slices.Contains(document.Field("disallowedTools").List(), "Write"),
		Commits:  document.Field("isolation").Text() == "worktree",
	}, true
}
