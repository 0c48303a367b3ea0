package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/jsonedit"
	"dotclaude/internal/text/jsonline"
)

// scratch returns places in a new folder. The variables are names and values, in turn.
func scratch(t testing.TB, variables ...string) Places {
	home := t.TempDir()
	env := map[string]string{"HOME": home, "CLAUDE_PROJECT_DIR": filepath.Join(home, "project")}
	for pair := range slices.Chunk(variables, 2) {
		env[pair[0]] = pair[1]
	}
	places, err := Locate(func(name string) string { return env[name] }, home)
	if err != nil {
		t.Fatal(err)
	}
	return places
}

func write(t testing.TB, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func content(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func apply(t testing.TB, plan *Plan) {
	t.Helper()
	if err := plan.apply(time.Now()); err != nil {
		t.Fatal(err)
	}
}

func merge(t testing.TB, p Places, scope Scope) settings {
	t.Helper()
	plan, err := p.planMerge(t.Context(), scope, Options{})
	if err != nil {
		t.Fatal(err)
	}
	apply(t, plan)
	file, err := p.read(scope)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func remove(t testing.TB, p Places, scope Scope) *Plan {
	t.Helper()
	plan, err := p.planRemoval(scope)
	if err != nil {
		t.Fatal(err)
	}
	apply(t, plan)
	return plan
}

const handWritten = `{
	"zebra": 12345678901234567890123,
	"ratio": 1.50e0,
	"hooks": {"Stop": [{"command": "make && echo <größe> \u00e9 \/ 🙂"}]},
	"permissions": {
		"allow": [ "Bash(ls *)" , "Bash(dotclaude spec *)" ],
		"deny": [ ]
	},
	"env": { },
	"worktree": {"baseRef" : "fresh"},
	"availableModels": [
		"opus",   "sonnet"
	],
	"autoMode": {"allow": ["Deploys to staging"]},
	"statusLine": {"type": "command", "command": "echo 'a' && b", "padding": 2}
}`

// savedForms are settings files as editors and shells leave them.
func savedForms() []string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(handWritten + "\r\n")
	return []string{
		handWritten, handWritten + "\n", "\ufeff" + handWritten, "\n\n" + handWritten + "  \n\n", utf16,
		strings.ReplaceAll(handWritten, "\n", "\r\n"), strings.ReplaceAll(handWritten, "\n", "\r"),
		strings.Replace(handWritten, "\n", "\r\n", 4), strings.ReplaceAll(handWritten, "\t", "    "),
		strings.NewReplacer("\n", "", "\t", "").Replace(handWritten),
		"", " \r\n", "\ufeff", "{}", "{ }\r\n", "{\n}\n",
		`{"env":{"A":"1"},"env":{"B":"2"}}`, `{"\u0065nv":{},"availableModels":null}`,
	}
}

// roundTrip checks that a merge settles in one run, and that removing it gives back the bytes.
func roundTrip(t testing.TB, p Places, scope Scope, text string) {
	merge(t, p, scope)
	plan, err := p.planSnippet(scope, Options{})
	if err != nil || len(plan.Changes) > 0 {
		t.Errorf("%q still differs after a merge: %v, %v", text, plan, err)
	}
	remove(t, p, scope)
	got := content(t, p.File(scope))
	if got != text {
		t.Errorf("got %q, want %q", got, text)
	}
}

func TestApplyThenRemoveGivesBackTheSameBytes(t *testing.T) {
	for _, text := range savedForms() {
		for _, scope := range Scopes() {
			p := scratch(t)
			write(t, p.File(scope), text)
			roundTrip(t, p, scope, text)
		}
	}
}

func FuzzApplyThenRemove(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := scratch(t)
		write(t, p.File(User), text)
		if _, err := p.planSnippet(User, Options{}); err == nil {
			roundTrip(t, p, User, text)
		}
	})
}

func TestAMergeKeepsTheUsersTextAndLineEnds(t *testing.T) {
	p := scratch(t)
	write(t, p.File(User), strings.ReplaceAll(handWritten, "\n", "\r\n"))
	file := merge(t, p, User)
	got := string(file.saved)
	untouched, _, _ := strings.Cut(handWritten, ` ],`)
	if !strings.HasPrefix(got, strings.ReplaceAll(untouched, "\n", "\r\n")) {
		t.Errorf("the start of the file changed:\n%s", got)
	}
	onlyCRLF := strings.Count(got, "\n") == strings.Count(got, "\r\n")
	indentsWithSpaces := strings.Contains(got, "\n ")
	if !onlyCRLF || indentsWithSpaces || !strings.HasSuffix(got, "}") {
		t.Errorf("new text is not spaced like the old: %q", got)
	}
	rules := file.Texts(key("autoMode.allow"))
	if rules[0] != defaults || rules[1] != "Deploys to staging" {
		t.Errorf("auto mode allows %q", rules)
	}
}

func TestRemoveLeavesWhatTheUserChangedSince(t *testing.T) {
	p := scratch(t)
	write(t, p.File(User), `{"worktree": {"baseRef": "fresh"}}`)
	file := merge(t, p, User)
	file.Insert(key(allowKey), "Bash(make *)", false)
	file.Insert(key("autoMode.soft_deny"), "Deploys", false)
	for path, value := range map[string]string{capKey: `"9"`, statusKey: `"mine"`, "theme": `"dark"`} {
		if err := file.Set(key(path), value); err != nil {
			t.Fatal(err)
		}
	}
	write(t, file.path, string(file.Bytes()))

	plan := remove(t, p, User)
	want := `{"worktree": {"baseRef": "fresh"}, "permissions": {"allow": ["Bash(make *)"]}, "theme": "dark",
		"env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "9"}, "statusLine": {"type": "command", "command": "mine"},
		"autoMode": {"soft_deny": ["$defaults", "Deploys"]}}`
	got := content(t, file.path)
	if !jsonedit.Equal(got, want) {
		t.Errorf("got %s", got)
	}
	if len(plan.Notices) != 2 {
		t.Errorf("told of %q, want the cap and the status line", plan.Notices)
	}
}

func TestTheStatusLineChainsToTheOneInForce(t *testing.T) {
	tests := []struct{ user, local, want string }{
		{"", "", "BIN statusline"},
		{"", "it's && b", `BIN statusline --then 'it'\''s && b'`},
		{"~/line.sh", "", "BIN statusline --then '~/line.sh'"},
		{"dotclaude statusline --then x", "", ""},
		{"x", "tee log | dotclaude statusline", "tee log | dotclaude statusline"},
		{"", "'/gone for good/dotclaude' statusline --then x", "BIN statusline --then x"},
		{"", `bun --no-env-file "/old/bin/dotclaude-statusline"`, "BIN statusline"},
	}
	for _, c := range tests {
		p := scratch(t)
		write(t, p.Marketplace.Binary(), "")
		for scope, command := range map[Scope]string{User: c.user, Local: c.local} {
			if command != "" {
				write(t, p.File(scope), `{"statusLine":{"type":"command","command":`+jsonline.String(command)+`}}`)
			}
		}
		got := merge(t, p, Local).Text(key(statusKey))
		want := strings.Replace(c.want, "BIN", shell.Quote(p.Marketplace.Binary()), 1)
		if got != want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheCapFollowsTheAccountExceptInASharedFile(t *testing.T) {
	p := scratch(t, "CLAUDE_CODE_RATE_LIMIT_TIER", "default_claude_max_20x")
	for scope, want := range map[Scope]string{User: "20", Project: "5", Local: "20"} {
		got := merge(t, p, scope).Text(key(capKey))
		if got != want {
			t.Errorf("%s: got %s, want %s", scope, got, want)
		}
	}
}
