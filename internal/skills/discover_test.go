package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func paths(skills []Skill) []string {
	var paths []string
	for _, skill := range skills {
		paths = append(paths, skill.Path)
	}
	return paths
}

func wantPaths(t *testing.T, skills []Skill, want ...string) {
	t.Helper()
	got := paths(skills)
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestAllEightLocationsAreRead(t *testing.T) {
	places := scratch(t)
	for _, tool := range []string{"claude", "opencode", "agents", "dirge"} {
		put(t, places.Root, "."+tool+"/skills/p-"+tool, "text")
		put(t, places.Home, "."+tool+"/skills/h-"+tool, "text")
	}
	put(t, places.Root, ".dirge/skills/.archive", "text")
	catalog := Discover(places)
	wantPaths(t, catalog.Skills,
		".claude/skills/p-claude", ".opencode/skills/p-opencode",
		".agents/skills/p-agents", ".dirge/skills/p-dirge",
		"~/.claude/skills/h-claude", "~/.opencode/skills/h-opencode",
		"~/.agents/skills/h-agents", "~/.dirge/skills/h-dirge")
	for _, skill := range catalog.Skills {
		seen := skill.HostName != ""
		if seen != strings.HasSuffix(skill.Name, "claude") {
			t.Errorf("%s has the host name %q", skill.Path, skill.HostName)
		}
	}
}

func TestTheProjectWinsTheNameAndThePersonalSkillTheCommand(t *testing.T) {
	places := scratch(t)
	put(t, places.Root, ".claude/skills/deploy", sample("deploy", "true"))
	put(t, places.Home, ".claude/skills/deploy", sample("deploy", "true"))
	catalog := Discover(places)
	wantPaths(t, catalog.Visible(), ".claude/skills/deploy")
	project := catalog.Skills[0]
	personal := catalog.Skills[1]
	if project.HostName != "" || personal.HostName != "deploy" {
		t.Errorf("host names are %q and %q", project.HostName, personal.HostName)
	}
	warnings := catalog.Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0], "/deploy runs the personal one") {
		t.Errorf("warnings: %q", warnings)
	}
	got := personal.Command("load")
	if got != "dotclaude skill load '~/.claude/skills/deploy'" {
		t.Error(got)
	}
	found, err := Find(places, "~/.claude/skills/deploy")
	if err != nil || found.Scope != Personal {
		t.Errorf("by path: %+v, %v", found, err)
	}
}

func TestOneSkillLinkedIntoTwoLocationsIsOneSkill(t *testing.T) {
	places := scratch(t)
	put(t, places.Root, ".agents/skills/shared", sample("shared", "true"))
	must(t, os.MkdirAll(filepath.Join(places.Root, hostSkillsDir), 0o755))
	must(t, os.Symlink("../../.agents/skills/shared", filepath.Join(places.Root, hostSkillsDir, "shared")))
	catalog := Discover(places)
	wantPaths(t, catalog.Skills, ".claude/skills/shared")
	warnings := catalog.Warnings()
	if warnings != nil {
		t.Error(warnings)
	}
}

func TestAnUnreadableSkillIsReportedAndHidesNoOther(t *testing.T) {
	places := scratch(t)
	dir := filepath.Join(places.Root, hostSkillsDir)
	put(t, dir, "big", strings.Repeat("x", SizeLimit+1))
	put(t, dir, "latin", "caf\xe9")
	must(t, os.Symlink("gone", filepath.Join(dir, "link")))
	must(t, os.Symlink("loop", filepath.Join(dir, "loop")))
	must(t, os.Mkdir(filepath.Join(dir, "pipe"), 0o755))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe", FileName), 0o644))
	put(t, dir, "renamed", "text")
	must(t, os.Rename(filepath.Join(dir, "renamed", FileName), filepath.Join(dir, "renamed", "SKILL.md.txt")))
	must(t, os.Mkdir(filepath.Join(dir, "not-a-skill"), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "README.md"), nil, 0o644))
	put(t, dir, "sound", "text")
	put(t, places.Home, ".claude/skills/big", "text")

	catalog := Discover(places)
	wantPaths(t, catalog.Visible(), ".claude/skills/sound", "~/.claude/skills/big")
	causes := []string{
		"limit of 1 MiB", "not UTF-8", "leads nowhere", "symbolic links", "not a regular file",
		"must be named SKILL.md",
	}
	if len(catalog.Unreadable) != len(causes) {
		t.Fatal(catalog.Warnings())
	}
	for i, cause := range causes {
		if !strings.Contains(catalog.Unreadable[i].Cause, cause) {
			t.Errorf("got %v, want %q", catalog.Unreadable[i], cause)
		}
	}
	_, err := Find(places, "latin")
	wantRefusal(t, err, "bad-file")
}

func TestFrontMatterWithNoEndIsListedWithAWarning(t *testing.T) {
	places := scratch(t)
	put(t, places.Root, ".claude/skills/open", "---\ndescription: Lost.\n# Title\n")
	catalog := Discover(places)
	wantPaths(t, catalog.Skills, ".claude/skills/open")
	warnings := catalog.Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0], "no closing") {
		t.Error(warnings)
	}
}

func TestASubfolderAddsItsOwnLocations(t *testing.T) {
	places := scratch(t)
	places.Dir = filepath.Join(places.Root, "web", "src")
	put(t, places.Root, "web/.claude/skills/near", "text")
	put(t, places.Root, "api/.claude/skills/aside", "text")
	put(t, places.Root, ".claude/skills/top", "text")
	wantPaths(t, Discover(places).Skills, "web/.claude/skills/near", ".claude/skills/top")
}

func TestSkillsOfAHomeThatIsTheProjectStayPersonal(t *testing.T) {
	places := scratch(t)
	places.Root = places.Home
	places.Dir = places.Home
	put(t, places.Home, ".claude/skills/mine", "text")
	wantPaths(t, Discover(places).Skills, "~/.claude/skills/mine")
}

func TestClaudeConfigDirMovesThePersonalLocation(t *testing.T) {
	places := scratch(t)
	places.Config = t.TempDir()
	put(t, places.Config, "skills/moved", "text")
	put(t, places.Home, ".claude/skills/left", "text")
	found := Discover(places).Skills
	wantPaths(t, found, "$CLAUDE_CONFIG_DIR/skills/moved", "~/.claude/skills/left")
	if found[0].HostName != "moved" || found[1].HostName != "" {
		t.Errorf("host names are %q and %q", found[0].HostName, found[1].HostName)
	}
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for label, c := range map[string]struct{ text, name, description string }{
		"none":        {"# Title\n", "folder", ""},
		"no name":     {"---\ndescription: d\n---\n", "folder", "d"},
		"colon":       {"---\nname: n\ndescription: Use when: asked\n---\n", "n", "Use when: asked"},
		"block":       {"---\nname: n\ndescription: |\n  one\n  two\n---\n", "n", "one two"},
		"nested name": {"---\nname: n\nmetadata:\n  name: other\n---\n", "n", ""},
		"windows":     {"\ufeff---\r\nname: n\r\ndescription: 'it''s'\r\n---\r\n", "n", "it's"},
		"number":      {"---\nname: 1.10\n---\n", "1.10", ""},
	} {
		places := scratch(t)
		put(t, places.Root, ".claude/skills/folder", c.text)
		got := Discover(places).Skills[0]
		if got.Name != c.name || got.Description != c.description {
			t.Errorf("%s: got %q and %q", label, got.Name, got.Description)
		}
	}
}
