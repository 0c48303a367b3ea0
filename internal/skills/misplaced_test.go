package skills

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const skillText = "---\nname: x\ndescription: Sorts the shelf. Use when books come back.\n---\nSort it.\n"

// shelf returns the places of a project with one file in its folder of skills.
func shelf(t *testing.T, file, text string) Places {
	places := scratch(t)
	path := filepath.Join(places.Root, hostSkillsDir, file)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
	return places
}

func TestAMisplacedSkillIsAWarningWithItsCure(t *testing.T) {
	causes := map[string]string{
		"group/deep/SKILL.md":    "too deep; move it to skills/deep/SKILL.md",
		"group/deep/skill.md":    "too deep; move it to skills/deep/SKILL.md",
		"repo/skills/a/SKILL.md": "too deep; move it to skills/a/SKILL.md",
		"loose.md":               "a loose file; move it to skills/loose/SKILL.md",
		"SKILL.md":               "a loose file; move it to skills/<name>/SKILL.md",
		"sort/sort.md":           "not named SKILL.md",
		"sort/SKILLS.md":         "not named SKILL.md",
	}
	for file, cause := range causes {
		places := shelf(t, file, skillText)
		warnings := Discover(places).Warnings()
		if len(warnings) != 1 || !strings.Contains(warnings[0], file+":1:") || !strings.Contains(warnings[0], cause) {
			t.Errorf("%s: got %q", file, warnings)
		}
		report, err := Lint(places)
		must(t, err)
		if report.Warnings != 1 || report.Errors != 0 || report.Findings[0].Rule != "misplaced" {
			t.Errorf("%s: got %+v", file, report)
		}
	}
}

func TestFilesThatAreNoSkillsGetNoWarning(t *testing.T) {
	files := map[string]string{
		"README.md":                    skillText,
		"notes.md":                     "# Notes\n",
		"index.md":                     "---\ntitle: Skills\ndescription: Our skills.\n---\n",
		"shared/style.md":              "# Style\n",
		"good/reference.md":            skillText,
		"good/examples/one/SKILL.md":   skillText,
		".archive/old/SKILL.md":        skillText,
		"tool/node_modules/a/SKILL.md": skillText,
	}
	for file, text := range files {
		places := shelf(t, file, text)
		put(t, places.Root, hostSkillsDir+"/good", sample("good", "true"))
		if warnings := Discover(places).Warnings(); len(warnings) > 0 {
			t.Errorf("%s: got %q", file, warnings)
		}
	}
}

func TestLintOfAFolderNamesItsMisplacedSkills(t *testing.T) {
	places := shelf(t, "group/deep/SKILL.md", skillText)
	_, err := Lint(places, hostSkillsDir)
	wantRefusal(t, err, CodeUnknownSkill)
	if !strings.Contains(err.Error(), "too deep") {
		t.Errorf("got %v", err)
	}

	put(t, places.Root, hostSkillsDir+"/good", sample("good", "true"))
	report, err := Lint(places, hostSkillsDir)
	must(t, err)
	if report.Skills != 1 || report.Findings[0].Rule != "misplaced" {
		t.Errorf("got %+v", report)
	}
}

func TestASymlinkLoopEndsTheSearch(t *testing.T) {
	places := shelf(t, "group/notes.md", "# Notes\n")
	must(t, os.Symlink(".", filepath.Join(places.Root, hostSkillsDir, "group", "self")))
	if warnings := Discover(places).Warnings(); len(warnings) > 0 {
		t.Errorf("got %q", warnings)
	}
}
