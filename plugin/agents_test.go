package plugin_test

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/plugin"
)

// pluginFiles returns the plugin as it is installed, by path.
func pluginFiles(t *testing.T) map[string]string {
	t.Helper()
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// shipped parses the files whose path has a prefix and a suffix, and returns them by the name between the two.
func shipped(t *testing.T, prefix, suffix string) map[string]frontmatter.Document {
	found := map[string]frontmatter.Document{}
	for path, text := range pluginFiles(t) {
		if !strings.HasPrefix(path, prefix) || !strings.HasSuffix(path, suffix) {
			continue
		}
		document := frontmatter.Parse(text)
		if document.YAMLError != nil {
			t.Errorf("%s: the host would not read the front matter: %v", path, document.YAMLError)
		}
		name := path[len(prefix) : len(path)-len(suffix)]
		found[name] = document
	}
	return found
}

func mayUse(agent frontmatter.Document, tool string) bool {
	if slices.Contains(agent.Field("disallowedTools").List(), tool) {
		return false
	}
	// An agent without a `tools` key has every tool.
	tools := agent.Field("tools")
	return tools.Line == 0 || slices.Contains(tools.List(), tool)
}

// Groups of tools, separated by spaces.
const (
	readingTools = "Read Grep Glob Bash "
	editingTools = "Edit Write "
	webTools     = "WebFetch WebSearch "
	codingTools  = readingTools + editingTools + webTools + "NotebookEdit "
)

// wantAgent is what an agent's file must set and say.
type wantAgent struct {
	model, effort string
	turns         int
	tools         string
	worktree      bool
	says          []string
}

func TestTheRoster(t *testing.T) {
	roster := map[string]wantAgent{
		"investigator": {
			model: "claude-haiku-5-5", effort: "medium", turns: 31, tools: readingTools,
			says: []string{"**ci**", "**history**", "**dependencies**"},
		},
		"implementer": {
			model: "claude-sonnet-5-5", effort: "medium", turns: 61, tools: codingTools, worktree: true,
			says: []string{"Do not raise a bound"},
		},
		"debugger": {
			model: "claude-sonnet-5-5", effort: "high", turns: 61, tools: codingTools, worktree: true,
			says: []string{"Do not raise a bound", "You do not change a test"},
		},
		"planner": {
			model: "claude-opus-5-5", effort: "high", turns: 41, tools: readingTools + editingTools,
			says: []string{"only under `.dotclaude/spec/`"},
		},
		"researcher": {
			model: "claude-sonnet-5-5", effort: "medium", turns: 41, tools: readingTools + webTools,
			says: []string{"exact quote"},
		},
		"reviewer": {
			model: "claude-opus-5-5", effort: "high", turns: 41, tools: readingTools,
			says: []string{"**code**", "**security**", "**API design**", "**plan**"},
		},
	}
	agents := shipped(t, "agents/", "")
	if len(agents) != len(roster) {
		t.Errorf("the agent files are %v", slices.Sorted(maps.Keys(agents)))
	}
	for name, want := range roster {
		t.Run(name, func(t *testing.T) { checkAgent(t, name, agents[name+".md"], want) })
	}
}

func checkAgent(t *testing.T, name string, file frontmatter.Document, want wantAgent) {
	keys := map[string]string{
		"name":     name,
		"model":    want.model,
		"effort":   want.effort,
		"maxTurns": strconv.Itoa(want.turns),
	}
	for key, value := range keys {
		got := file.Field(key).Text()
		if got != value {
			t.Errorf("%s is %q, want %q", key, got, value)
		}
	}
	for _, tool := range strings.Fields(codingTools + "Agent") {
		allowed := slices.Contains(strings.Fields(want.tools), tool)
		if mayUse(file, tool) != allowed {
			t.Errorf("the use of %s should be %v", tool, allowed)
		}
	}
	description := file.Field("description").Text()
	if utf8.RuneCountInString(description) > 300 || !strings.Contains(description, "Delegate") {
		t.Errorf("the description must say when to delegate, in 300 characters: %q", description)
	}
	for _, rule := range append(want.says, "400 words or fewer", "find the place with Grep") {
		if strings.Count(file.Body, rule) != 1 {
			t.Errorf("the body should say %q once", rule)
		}
	}
	found, _ := plugin.FindAgent(name)
	wantFound := plugin.Agent{
		Name: name, Model: want.model, Effort: want.effort, MaxTurns: want.turns,
		Tools: file.Field("tools").List(), DisallowedTools: file.Field("disallowedTools").List(),
		Writes: mayUse(file, "Write"), Commits: want.worktree,
	}
	if !reflect.DeepEqual(found, wantFound) {
		t.Errorf("the hooks see %+v, want %+v", found, wantFound)
	}
}
