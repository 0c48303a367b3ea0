package setup

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/plugin"
)

func allowed(command string) bool { return anyCovers(allowRules(), "Bash", command) }

func TestEveryCommandOfTheWorkflowsSkillsAndAgentsIsAllowed(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	dotclaudeCall := regexp.MustCompile("(?m)(?:`|^ +)(dotclaude[ -][^`\n]+)")
	checked := 0
	for name, text := range files {
		// These two change settings and run a skill's own command, which the user is to see.
		if !strings.HasSuffix(name, ".md") || name == "skills/setup/SKILL.md" || name == "skills/learn/SKILL.md" {
			continue
		}
		for _, match := range dotclaudeCall.FindAllStringSubmatch(text, -1) {
			checked++
			if !allowed(match[1]) {
				t.Errorf("%s runs %s, which would ask for permission", name, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("found no command")
	}
}

func TestCommandsThatRunUnseenCodeOrChangeSettingsAreNotAllowed(t *testing.T) {
	commands := []string{
		"skill create x", "skill edit x", "skill verify x",
		"setup settings --apply", "install", "restore", "statusline --then x",
	}
	for _, command := range commands {
		if allowed("dotclaude " + command) {
			t.Errorf("allows dotclaude %s", command)
		}
	}
}

func TestTheModelListHasEveryAgentsModel(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	var named []string
	modelLine := regexp.MustCompile(`(?m)^model: (\S+)`)
	for _, text := range files {
		match := modelLine.FindStringSubmatch(text)
		if match != nil {
			named = append(named, match[1])
		}
	}
	slices.Sort(named)
	named = slices.Compact(named)
	listed := agentModels()
	slices.Sort(listed)
	if !slices.Equal(named, listed) {
		t.Errorf("the agents name %q", named)
	}
}
