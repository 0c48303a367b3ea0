package plugin_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"dotclaude/plugin"
)

func workflowSkills() []string {
	return []string{"specify", "plan", "implement", "review", "merge", "accept", "archive", "quick", "run", "adopt"}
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
		// A refusal stops the other skills. In run it stops one package.
		stops := strings.Contains(body, "show the user the reason and its fix") || name == "run"
		if !stops || !strings.Contains(body, "Never get around a gate") {
			t.Errorf("%s lacks the rule on refusals", name)
		}
		_, lastStep, _ := strings.Cut(body, ". **Report**")
		if !strings.Contains(lastStep, "End with the next command") {
			t.Errorf("%s lacks the closing report", name)
		}
	}
}

var commandStart = regexp.MustCompile(`^(dotclaude spec|dotclaude|git) [a-z]+`)

// rulesFor returns the permission rule of each command that a text names.
func rulesFor(text string) []string {
	var rules []string
	for _, code := range codeIn(text) {
		if command := commandStart.FindString(code); command != "" {
			rules = append(rules, "Bash("+command+" *)")
		}
	}
	return rules
}

func TestEachWorkflowSkillPreApprovesJustWhatItRuns(t *testing.T) {
	skills := shipped(t, "skills/", "/SKILL.md")
	// What a skill runs although its own text does not name it: the commands of its steps and its guides.
	indirect := map[string]string{
		"run": "`dotclaude spec plan` `dotclaude spec implement` `dotclaude spec verify` `dotclaude spec merge` " +
			"`dotclaude spec grant` `dotclaude spec block`",
		"implement": "`dotclaude spec grant` `dotclaude spec block`",
		"review":    "`dotclaude spec block`",
		"archive":   "`dotclaude spec amend`",
	}
	for _, name := range workflowSkills() {
		body := skills[name].Body
		if name != "run" && name != "adopt" {
			body = strings.ReplaceAll(body, "dotclaude commit", "") // given to the user, not run
		}
		runs := slices.Compact(slices.Sorted(slices.Values(rulesFor(body + indirect[name]))))
		approves := slices.DeleteFunc(skills[name].Field("allowed-tools").List(), func(rule string) bool {
			return rule == "Edit(//**/.dotclaude/spec/**)"
		})
		slices.Sort(approves)
		if len(runs) == 0 || !slices.Equal(runs, approves) {
			t.Errorf("%s runs\n%v\nand pre-approves\n%v", name, runs, approves)
		}
	}
}

func TestTheWayFromAnIdeaToTheArchiveLeavesRoomForRareCases(t *testing.T) {
	skills := shipped(t, "skills/", "/SKILL.md")
	files := pluginFiles(t)
	always := len(skills["specify"].Body) + len(skills["run"].Body) + len(files["guides/plan.md"])
	rare := len(files["guides/outside-owns.md"]) + len(files["guides/revise-spec.md"]) +
		len(files["guides/main-session.md"]) + len(files["guides/stale-base.md"])
	t.Logf("%d bytes always, and %d for the rare cases", always, rare)
	if always+rare > 20_000 {
		t.Errorf("the texts take %d bytes, more than 20,000", always+rare)
	}
}

func TestEveryGuideThatIsNamedExists(t *testing.T) {
	named := regexp.MustCompile(`dotclaude spec guide ([a-z-]+)`)
	for path, text := range pluginFiles(t) {
		for _, match := range named.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(plugin.Guides(), match[1]) {
				t.Errorf("%s names the guide %s, which does not exist", path, match[1])
			}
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
