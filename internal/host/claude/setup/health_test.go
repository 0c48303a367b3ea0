package setup

import (
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/internal/host/claude/install"
	"dotclaude/plugin"
)

// healthy returns places where version 2 of the plugin is installed and the user's settings are set up.
func healthy(t *testing.T) Places {
	p := scratch(t)
	write(t, filepath.Join(p.Marketplace.Plugin(), plugin.Manifest), `{"version": "2"}`)
	write(t, p.Marketplace.Binary(), "")
	write(t, p.File(User), `{"enabledPlugins": {"`+install.ID+`": true}}`)
	merge(t, p, User)
	return p
}

func diagnose(t *testing.T, p Places, version string) []Finding {
	installed, found, err := p.Diagnose(t.Context(), version)
	if err != nil || !installed {
		t.Fatalf("installed: %t, %v", installed, err)
	}
	return found
}

func TestASettingThatBreaksTheWorkflowIsFound(t *testing.T) {
	for text, want := range map[string]Finding{
		`{"theme": "dark",}`:                                                                {Message: "line 1, column 17"},
		`{"disableAllHooks": true}`:                                                         {Message: "no guard runs"},
		`{"enabledPlugins": {"dotclaude@dotclaude": false}}`:                                {Message: "turns the plugin off", Fix: "--scope project"},
		`{"permissions": {"deny": ["Agent"]}}`:                                              {Message: "denies Agent,"},
		`{"permissions": {"deny": ["Agent(dotclaude:reviewer)"]}}`:                          {Message: "denies Agent(dotclaude:reviewer)"},
		`{"permissions": {"deny": ["Bash(dotclaude:*)"]}}`:                                  {Message: "denies Bash(dotclaude:*)"},
		`{"permissions": {"ask": ["Bash(* merge *)"]}}`:                                     {Message: "asks before", Minor: true},
		`{"worktree": {"baseRef": "fresh"}}`:                                                {Message: "without your local commits", Fix: "--scope project", Minor: true},
		`{"env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "5x"}}`:                           {Message: "no positive number", Minor: true},
		`{"statusLine": {"command": "/gone/dotclaude statusline"}}`:                         {Message: "does not exist", Minor: true},
		`{"pluginConfigs": {"dotclaude@dotclaude": {"options": {"mainHandover": "auto"}}}}`: {Message: "ignores in a project's", Minor: true},
	} {
		p := healthy(t)
		write(t, p.File(Project), text)
		found := diagnose(t, p, "2")
		if len(found) != 1 || !strings.Contains(found[0].Message, want.Message) || !strings.Contains(found[0].Fix, want.Fix) || found[0].Minor != want.Minor {
			t.Errorf("%s: found %+v, want %+v", text, found, want)
		}
	}
}

func TestHarmlessSettingsAreNoFinding(t *testing.T) {
	p := healthy(t)
	write(t, p.File(Project), `{"worktree": {"baseRef": "fresh"}, "permissions": {"deny": ["Bash(dotclaude install *)", "Bash(dot *)", "Agent(Explore)", "Bash(("]}}`)
	write(t, p.File(Local), `{"worktree": {"baseRef": "head"}, "env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": 3}}`)
	if found := diagnose(t, p, "2"); len(found) > 0 {
		t.Errorf("found %+v", found)
	}
}

func TestAnInstallThatWasNeverSetUpOrUpdatedIsFound(t *testing.T) {
	p := healthy(t)
	write(t, p.File(User), `{"enabledPlugins": {"dotclaude@dotclaude": true}, "availableModels": ["opus", "sonnet"],
		"pluginConfigs": {"dotclaude@dotclaude": {"options": {"mainHandover": "automatic"}}}}`)
	found := diagnose(t, p, "3")
	wants := []string{"no setting allows", "baseRef", "lacks claude-haiku-5-5;", "counts as manual", "version 2, but this dotclaude is 3"}
	if len(found) != len(wants) {
		t.Fatalf("found %+v", found)
	}
	for i, want := range wants {
		if !strings.Contains(found[i].Message, want) {
			t.Errorf("found %q, want %q", found[i].Message, want)
		}
	}
}
