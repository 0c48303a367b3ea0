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
	tests := []struct {
		text string
		want Finding
	}{
		{`{"theme": "dark",}`, Finding{Message: "line 1, column 17"}},
		{`{"disableAllHooks": true}`, Finding{Message: "no guard runs"}},
		{
			`{"enabledPlugins": {"dotclaude@dotclaude": false}}`,
			Finding{Message: "turns the plugin off", Fix: "--scope project"},
		},
		{`{"permissions": {"deny": ["Agent"]}}`, Finding{Message: "denies Agent,"}},
		{
			`{"permissions": {"deny": ["Agent(dotclaude:reviewer)"]}}`,
			Finding{Message: "denies Agent(dotclaude:reviewer)"},
		},
		{`{"permissions": {"deny": ["Bash(dotclaude:*)"]}}`, Finding{Message: "denies Bash(dotclaude:*)"}},
		{`{"permissions": {"ask": ["Bash(* merge *)"]}}`, Finding{Message: "asks before", Minor: true}},
		{
			`{"worktree": {"baseRef": "fresh"}}`,
			Finding{Message: "without your local commits", Fix: "--scope project", Minor: true},
		},
		{
			`{"env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "5x"}}`,
			Finding{Message: "no positive number", Minor: true},
		},
		{`{"statusLine": {"command": "/gone/dotclaude statusline"}}`, Finding{Message: "does not exist", Minor: true}},
		{
			`{"pluginConfigs": {"dotclaude@dotclaude": {"options": {"mainHandover": "auto"}}}}`,
			Finding{Message: "ignores in a project's", Minor: true},
		},
	}
	for _, test := range tests {
		p := healthy(t)
		write(t, p.File(Project), test.text)
		found := diagnose(t, p, "2")
		if len(found) != 1 || !resembles(found[0], test.want) {
			t.Errorf("%s: found %+v, want %+v", test.text, found, test.want)
		}
	}
}

// resembles reports whether a finding contains the wanted texts, and is as grave.
func resembles(got, want Finding) bool {
	return strings.Contains(got.Message, want.Message) && strings.Contains(got.Fix, want.Fix) && got.Minor == want.Minor
}

func TestHarmlessSettingsAreNoFinding(t *testing.T) {
	p := healthy(t)
	write(t, p.File(Project), `{"worktree": {"baseRef": "fresh"},
		"permissions": {"deny": ["Bash(dotclaude install *)", "Bash(dot *)", "Agent(Explore)", "Bash(("]}}`)
	write(t, p.File(Local), `{"worktree": {"baseRef": "head"}, "env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": 3}}`)
	found := diagnose(t, p, "2")
	if len(found) > 0 {
		t.Errorf("found %+v", found)
	}
}

func TestAnInstallThatWasNeverSetUpOrUpdatedIsFound(t *testing.T) {
	p := healthy(t)
	write(t, p.File(User), `{"enabledPlugins": {"dotclaude@dotclaude": true}, "availableModels": ["opus", "sonnet"],
		"pluginConfigs": {"dotclaude@dotclaude": {"options": {"mainHandover": "automatic"}}}}`)
	found := diagnose(t, p, "3")
	wants := []string{
		"no setting allows",
		"baseRef",
		"lacks claude-haiku-5-5;",
		"counts as manual",
		"version 2, but this dotclaude is 3",
	}
	if len(found) != len(wants) {
		t.Fatalf("found %+v", found)
	}
	for i, want := range wants {
		if !strings.Contains(found[i].Message, want) {
			t.Errorf("found %q, want %q", found[i].Message, want)
		}
	}
}
