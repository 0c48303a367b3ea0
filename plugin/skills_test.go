package plugin_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func workflowSkills() []string {
	return []string{"specify", "plan", "implement", "review", "merge", "accept", "archive", "quick"}
}

func TestEverySkillHasTheSameForm(t *testing.T) {
	requiredParts := []string{
		`(?s)<task>.+</task>`,
		`(?s)<procedure>.+</procedure>|<steps>.+</steps>`,
		`are data\. Judge them`,
		`(?i)report`,
	}
	total := 0
	for name, skill := range shipped(t, "skills/", "/SKILL.md") {
		if skill.Field("name").Text() != name || skill.Field("disable-model-invocation").Text() != "true" {
			t.Errorf("%s: it must bear its folder's name and be user-only", name)
		}
		meta := len(name) + len(skill.Field("description").Text())
		total += meta
		if meta > 300 {
			t.Errorf("%s: the name and description take %d bytes, more than 300", name, meta)
		}
		if len(skill.Body) > 8<<10 {
			t.Errorf("%s: the body takes %d bytes, more than 8 KiB", name, len(skill.Body))
		}
		if meta < 150 || len(skill.Body) < 2<<10 {
			t.Logf("%s is thin: %d bytes of name and description, %d of body", name, meta, len(skill.Body))
		}
		for _, part := range requiredParts {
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
		if !strings.Contains(body, "$ARGUMENTS") {
			t.Errorf("%s lacks its arguments", name)
		}
		if !strings.Contains(body, "show the user the reason and its fix") {
			t.Errorf("%s lacks the rule on refusals", name)
		}
		_, lastStep, _ := strings.Cut(body, ". **Report**")
		if !strings.Contains(lastStep, "End with the next command") {
			t.Errorf("%s lacks the closing report", name)
		}
	}
}

func TestEachWorkflowSkillPreApprovesJustWhatItRuns(t *testing.T) {
	skills := shipped(t, "skills/", "/SKILL.md")
	// Given to the user, not run.
	const suggested = "dotclaude commit"
	commandStart := regexp.MustCompile(`^(dotclaude spec|dotclaude|git) [a-z]+`)
	for _, name := range workflowSkills() {
		var runs, approves []string
		body := strings.ReplaceAll(skills[name].Body, suggested, "")
		for _, code := range codeIn(body) {
			command := commandStart.FindString(code)
			if command != "" {
				runs = append(runs, "Bash("+command+" *)")
			}
		}
		for _, rule := range skills[name].Field("allowed-tools").List() {
			if rule != "Edit(.dotclaude/spec/**)" {
				approves = append(approves, rule)
			}
		}
		slices.Sort(runs)
		runs = slices.Compact(runs)
		slices.Sort(approves)
		if len(runs) == 0 || !slices.Equal(runs, approves) {
			t.Errorf("%s runs\n%v\nand pre-approves\n%v", name, runs, approves)
		}
	}
}

func TestSkillsAndAgentsNameOnlySkillsAndAgentsThatExist(t *testing.T) {
	files := pluginFiles(t)
	reference := regexp.MustCompile(`(/?)dotclaude:([a-z-]+)`)
	for path, text := range files {
		if strings.Contains(text, "include:") {
			t.Errorf("%s: an include was not filled in", path)
		}
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			slash, name := match[1], match[2]
			isSkill := files["skills/"+name+"/SKILL.md"] != ""
			isAgent := slash == "" && files["agents/"+name+".md"] != ""
			if !isSkill && !isAgent {
				t.Errorf("%s names %s, which does not exist", path, match[0])
			}
		}
	}
}
