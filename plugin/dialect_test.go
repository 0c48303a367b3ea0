package plugin_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/plugin"
)

func TestADialectHasOnlyWhatIsTrueOnItsHost(t *testing.T) {
	claudes := regexp.MustCompile(`<!--|dotclaude:|\$ARGUMENTS|\$HOST|AskUserQuestion|hook|handoff|spawn|` +
		`end your turn|dotclaude-(implementer|debugger)|dotclaude usage`)
	reference := regexp.MustCompile("[`$]dotclaude-[a-z]+")
	dialect := plugin.Dialect{Host: "other", Invoke: "$"}
	skills, err := dialect.Skills()
	if err != nil {
		t.Fatal(err)
	}
	agents, err := dialect.Agents()
	if err != nil || len(agents) != 4 {
		t.Fatalf("got %d agents, %v", len(agents), err)
	}
	known := []string{"$dotclaude-"}
	for _, agent := range agents {
		known = append(known, "`"+agent.Name)
	}
	for _, skill := range skills {
		known = append(known, "$"+skill.Name)
		if !strings.Contains(skill.Body, "the tool of the same name") {
			t.Errorf("%s lacks the note on the server", skill.Name)
		}
	}
	for _, text := range append(skills, agents...) {
		faults, _ := faultsIn(reference.ReplaceAllString(text.Body, "`name")) // a name is no command
		faults = append(faults, claudes.FindAllString(text.Description+text.Body, -1)...)
		for _, name := range reference.FindAllString(text.Body, -1) {
			if !slices.Contains(known, name) {
				faults = append(faults, name)
			}
		}
		if len(faults) > 0 || text.Description == "" {
			t.Errorf("%s: %q", text.Name, faults)
		}
	}
}

func TestThePluginHasNoTextOfAnotherHost(t *testing.T) {
	for path, text := range pluginFiles(t) {
		if strings.Contains(text, "<!--") || strings.Contains(text, "$HOST") || strings.Contains(text, "MCP server `") {
			t.Errorf("%s has some", path)
		}
	}
}
