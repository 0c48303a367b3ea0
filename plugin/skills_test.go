package plugin_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/plugin"
)

func workflowSkills() []string {
	return strings.Fields("specify plan implement review merge accept archive quick")
}

func TestEverySkillHasTheSameForm(t *testing.T) {
	total := 0
	for name, skill := range shipped(t, "skills/", "/SKILL.md") {
		if skill.Field("name").Text() != name || skill.Field("disable-model-invocation").Text() != "true" {
			t.Errorf("%s: it must bear its folder's name and be user-only", name)
		}
		meta := len(name) + len(skill.Field("description").Text())
		total += meta
		if meta > 300 || len(skill.Body) > 8<<10 {
			t.Errorf("%s: %d bytes of name and description (at most 300), %d of body (at most 8 KiB)", name, meta, len(skill.Body))
		}
		if meta < 150 || len(skill.Body) < 2<<10 {
			t.Logf("%s is thin: %d bytes of name and description, %d of body", name, meta, len(skill.Body))
		}
		for _, part := range []string{`(?s)<task>.+</task>`, `(?s)<procedure>.+</procedure>|<steps>.+</steps>`, `are data\. Judge them`, `(?i)report`} {
			if !regexp.MustCompile(part).MatchString(skill.Body) {
				t.Errorf("%s: the body lacks %s", name, part)
			}
		}
	}
	if total > 15<<10 {
		t.Errorf("all names and descriptions take %d bytes, more than 15 KiB", total)
	}
}

func TestEachWorkflowSkillStopsAtARefusalAndEndsWithTheNextCommand(t *testing.T) {
	skills := shipped(t, "skills/", "/SKILL.md")
	for _, name := range workflowSkills() {
		body := skills[name].Body
		_, lastStep, _ := strings.Cut(body, ". **Report**")
		if !strings.Contains(body, "$ARGUMENTS") || !strings.Contains(body, "show the user the reason and its fix") || !strings.Contains(lastStep, "End with the next command") {
			t.Errorf("%s lacks its arguments, the rule on refusals, or the closing report", name)
		}
	}
}

func TestEachWorkflowSkillPreApprovesJustWhatItRuns(t *testing.T) {
	skills := shipped(t, "skills/", "/SKILL.md")
	// Given to the user, not run.
	const suggested = "git add .dotclaude && git commit"
	for _, name := range workflowSkills() {
		var runs, approves []string
		body := strings.ReplaceAll(skills[name].Body, suggested, "")
		for _, code := range codeIn(body) {
			if command := regexp.MustCompile(`^(dotclaude spec|dotclaude|git) [a-z]+`).FindString(code); command != "" {
				runs = append(runs, "Bash("+command+" *)")
			}
		}
		for _, rule := range skills[name].Field("allowed-tools").List() {
			if rule != "Edit(.dotclaude/spec/**)" {
				approves = append(approves, rule)
			}
		}
		slices.Sort(runs)
		slices.Sort(approves)
		if runs = slices.Compact(runs); len(runs) == 0 || !slices.Equal(runs, approves) {
			t.Errorf("%s runs\n%v\nand pre-approves\n%v", name, runs, approves)
		}
	}
}

func TestSkillsAndAgentsNameOnlySkillsAndAgentsThatExist(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range files {
		if strings.Contains(text, "include:") {
			t.Errorf("%s: an include was not filled in", path)
		}
		for _, match := range regexp.MustCompile(`(/?)dotclaude:([a-z-]+)`).FindAllStringSubmatch(text, -1) {
			if files["skills/"+match[2]+"/SKILL.md"] == "" && (match[1] == "/" || files["agents/"+match[2]+".md"] == "") {
				t.Errorf("%s names %s, which does not exist", path, match[0])
			}
		}
	}
}
