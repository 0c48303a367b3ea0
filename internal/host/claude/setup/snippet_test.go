package setup

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/plugin"
)

func allowed(command string) bool {
	return slices.ContainsFunc(allowRules(), func(rule string) bool { return covers(rule, "Bash", command) })
}

func TestEveryCommandOfTheWorkflowsSkillsAndAgentsIsAllowed(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for name, text := range files {
		// These two change settings and run a skill's own command, which the user is to see.
		if !strings.HasSuffix(name, ".md") || name == "skills/setup/SKILL.md" || name == "skills/learn/SKILL.md" {
			continue
		}
		for _, match := range regexp.MustCompile("(?m)(?:`|^ +)(dotclaude[ -][^`\n]+)").FindAllStringSubmatch(text, -1) {
			if checked++; !allowed(match[1]) {
				t.Errorf("%s runs %s, which would ask for permission", name, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("found no command")
	}
}

func TestCommandsThatRunUnseenCodeOrChangeSettingsAreNotAllowed(t *testing.T) {
	for _, command := range []string{"skill create x", "skill edit x", "skill verify x", "setup settings --apply", "install", "restore", "statusline --then x"} {
		if allowed("dotclaude " + command) {
			t.Errorf("allows dotclaude %s", command)
		}
	}
}

func TestTheModelListHoldsEveryAgentsModel(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	var named []string
	for _, text := range files {
		if match := regexp.MustCompile(`(?m)^model: (\S+)`).FindStringSubmatch(text); match != nil {
			named = append(named, match[1])
		}
	}
	if named = slices.Compact(slices.Sorted(slices.Values(named))); !slices.Equal(named, slices.Sorted(slices.Values(agentModels()))) {
		t.Errorf("the agents name %q", named)
	}
}
