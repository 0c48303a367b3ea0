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

// Browses reports whether the agent is given the web.
func (a Agent) Browses() bool { return slices.Contains(a.Tools, "WebFetch") }

// FindAgent returns the agent of that name, which has no "dotclaude:" before it.
func FindAgent(name string) (Agent, bool) {
	text, err := source.ReadFile("agents/" + name + ".md")
	if err != nil {
		return Agent{}, false
	}
	values := plainValues(string(text))
	turns, _ := strconv.Atoi(values["maxTurns"]) // a test checks the number in each file
	disallowed := frontmatter.SplitCommas(values["disallowedTools"])
	return Agent{
		Name:            name,
		Model:           values["model"],
		Effort:          values["effort"],
		MaxTurns:        turns,
		Tools:           frontmatter.SplitCommas(values["tools"]),
		DisallowedTools: disallowed,
		Writes:          !slices.Contains(disallowed, "Write"),
		Commits:         values["isolation"] == "worktree",
	}, true
}

// plainValues returns the `key: value` lines of an agent's front matter. Each guard hook of a subagent reads them, and
// a YAML parser would add a thirtieth to its time. A test checks that FindAgent sees in each file what YAML does.
func plainValues(text string) map[string]string {
	head, _, _ := strings.Cut(text, "\n---")
	values := map[string]string{}
	for line := range strings.Lines(head) {
		if key, value, found := strings.Cut(line, ":"); found {
			values[key] = strings.TrimSpace(value)
		}
	}
	return values
}

// Instructions returns how an agent is to work: its file without the front matter.
func Instructions(name string) (string, error) {
	text, err := expand("agents/" + name + ".md")
	return strings.TrimSpace(frontmatter.Body(text)), err
}
