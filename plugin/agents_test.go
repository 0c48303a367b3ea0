package plugin_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/plugin"
)

// shipped returns the installed text of the files between a prefix and a suffix, by the name between them.
func shipped(t *testing.T, prefix, suffix string) map[string]frontmatter.Document {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]frontmatter.Document{}
	for path, text := range files {
		if strings.HasPrefix(path, prefix) && strings.HasSuffix(path, suffix) {
			document := frontmatter.Parse(text)
			if document.YAMLError != nil {
				t.Errorf("%s: the host would not read the front matter: %v", path, document.YAMLError)
			}
			found[path[len(prefix):len(path)-len(suffix)]] = document
		}
	}
	return found
}

func mayUse(agent frontmatter.Document, tool string) bool {
	tools := agent.Field("tools")
	return (tools.Line == 0 || slices.Contains(tools.List(), tool)) && !slices.Contains(agent.Field("disallowedTools").List(), tool)
}

func TestTheRoster(t *testing.T) {
	const reading, editing, web = "Read Grep Glob Bash ", "Edit Write ", "WebFetch WebSearch "
	roster := map[string]struct {
		model, effort string
		turns         int
		tools         string
		worktree      bool
		says          []string
	}{
		"investigator": {"claude-haiku-5-5", "medium", 31, reading, false, []string{"**ci**", "**history**", "**dependencies**"}},
		"implementer":  {"claude-sonnet-5-5", "medium", 61, reading + editing + web + "NotebookEdit", true, []string{"Do not raise a bound"}},
		"debugger":     {"claude-sonnet-5-5", "high", 61, reading + editing + web + "NotebookEdit", true, []string{"Do not raise a bound", "You do not change a test"}},
		"planner":      {"claude-opus-5-5", "high", 41, reading + editing, false, []string{"only under `.dotclaude/spec/`"}},
		"researcher":   {"claude-sonnet-5-5", "medium", 41, reading + web, false, []string{"exact quote"}},
		"reviewer":     {"claude-opus-5-5", "high", 41, reading, false, []string{"**code**", "**security**", "**API design**", "**plan**"}},
	}
	agents := shipped(t, "agents/", "")
	if len(agents) != len(roster) {
		t.Errorf("the agent files are %v", slices.Sorted(maps.Keys(agents)))
	}
	for name, want := range roster {
		t.Run(name, func(t *testing.T) {
			file := agents[name+".md"]
			for key, value := range map[string]string{"name": name, "model": want.model, "effort": want.effort, "maxTurns": strconv.Itoa(want.turns)} {
				if got := file.Field(key).Text(); got != value {
					t.Errorf("%s is %q, want %q", key, got, value)
				}
			}
			for _, tool := range strings.Fields(reading + editing + web + "NotebookEdit Agent") {
				if allowed := slices.Contains(strings.Fields(want.tools), tool); mayUse(file, tool) != allowed {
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
			seen, _ := plugin.FindAgent(name)
			if known := (plugin.Agent{Name: name, MaxTurns: want.turns, Writes: mayUse(file, "Write"), Commits: want.worktree}); seen != known {
				t.Errorf("the hooks see %+v, want %+v", seen, known)
			}
		})
	}
}
