package specfile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dotclaude/internal/project"
	"dotclaude/store"
)

const (
	changeHead = "---\nschema: dotclaude-spec/2\nkind: change\nid: a\nverify: true\n---\n"
	briefText  = `---
schema: dotclaude-spec/2
kind: package
id: P1
title: Café
deps: [P2]
owns:
  - src/a/
  - b c.txt
satisfies: [REQ-1]
verify: [ -f a#b ]
---

## Goal

One.

## Acceptance

Two.
`
)

// saved writes the files of the change "a", and reads it.
func saved(t testing.TB, files map[string]string) *Change {
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, project.ChangesDir, "a", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return ReadChange(root, "a", "a")
}

func TestFilesMeanTheSameHoweverTheyAreSaved(t *testing.T) {
	read := func(save func(string) string) (store.Spec, store.Brief) {
		change := saved(t, map[string]string{
			"change.md":      save(changeHead + "### REQ-1: Naïve\n\nText.\n"),
			"packages/P1.md": save(briefText),
		})
		brief, _ := change.ReadBrief("P1")
		faults := slices.Concat(change.Faults, brief.Faults)
		if len(faults) > 0 {
			t.Fatal(faults)
		}
		change.Spec.Requirements[0].File = ""
		return change.Spec, brief.Brief
	}
	wantSpec, wantBrief := read(func(text string) string { return text })
	if wantBrief.Verify != "[ -f a#b ]" || !slices.Equal(wantBrief.Owns, []string{"src/a/", "b c.txt"}) {
		t.Fatalf("the clean brief reads as %+v", wantBrief)
	}
	waysToSave := map[string]func(string) string{
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark":  func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"trailing space":   func(text string) string { return strings.ReplaceAll(text, "\n", " \n") + "\n\n" },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	}
	for name, save := range waysToSave {
		spec, brief := read(save)
		if !reflect.DeepEqual(spec, wantSpec) || !reflect.DeepEqual(brief, wantBrief) {
			t.Errorf("%s: read %+v and %+v", name, spec, brief)
		}
	}
}

func TestAMistypedRequirementIsAFaultAndNeverLost(t *testing.T) {
	headings := []string{
		"## REQ-2: Two", "#### REQ-2: Two", "###REQ-2: Two", "###\u00a0REQ-2: Two",
		"### REQ 2: Two", "### req-2: Two", "### REQ–2: Two", "### REQ-2 Two", "### REQ-2:",
		"### **REQ-2: Two**", "### REQ-x: Two", "### REQ-99999999999999999999: Two",
		"```", "<!-- open", "<<<<<<< HEAD",
	}
	for _, heading := range headings {
		change := saved(t, map[string]string{"change.md": changeHead + "### REQ-1: One\n\n" + heading + "\n\nText.\n"})
		if len(change.Faults) != 1 || change.Faults[0].Line != 9 {
			t.Errorf("%q: %v", heading, change.Faults)
		}
	}
}

func TestAMistypedBriefIsAFaultAtItsLine(t *testing.T) {
	tests := []struct{ old, replacement, want string }{
		{"id: P1", "id: P2", ":4: `id`"},
		{"title: Café", "wave: first", ":5: `wave`"},
		{"title: Café", "agent: robot", ":5: `agent`"},
		{"title: Café", "deps: []", ":6: `deps` is set twice"},
		{"[P2]", "[P2", ":6: the list in `deps`"},
		{"src/a/", `src\a`, ":7: `owns`"},
		{"src/a/", "src/{a,b}", ":7: `owns` has the wildcard"},
		{"src/a/", "./", ":7: `owns`"},
		{"[ -f a#b ]", "`make test`", ":11: `verify` stands in backticks"},
		{"[ -f a#b ]", "the user's tests pass", ":11: `verify` is no shell command"},
		{"[ -f a#b ]", "\n  - make\n  - make x", ":11: `verify` takes one command"},
		{"[ -f a#b ]", "make\nmake test", ":12: not a `key: value` line"},
		{"## Goal\n\nOne.", "## Goal", ":14: the Goal section is empty"},
		{"schema: dotclaude-spec/2", "schema: 3", ":2: `schema`"},
	}
	for _, test := range tests {
		faults := ParseBrief("P1.md", "P1", strings.Replace(briefText, test.old, test.replacement, 1)).Faults
		if len(faults) != 1 || !strings.Contains(faults[0].Error(), test.want) {
			t.Errorf("%q: %v, want %s", test.replacement, faults, test.want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	files := map[string]string{"change.md": changeHead + strings.Repeat("x", MaxFileSize)}
	for n := range MaxPackages + 1 {
		files[fmt.Sprintf("packages/P%d.md", n)] = ""
	}
	change := saved(t, files)
	change.BriefIDs()
	faults := fmt.Sprint(change.Faults)
	if !strings.Contains(faults, "4 MiB") || !strings.Contains(faults, "5,000 packages") {
		t.Error(faults)
	}
}

func TestAVerifyCommandSurvivesTheTemplates(t *testing.T) {
	commands := []string{
		"true", "[ -f x ]", "! grep a#b x", "echo 'a: b' # c",
		`"my tool" --x "y"`, "a &&\nb", "echo {id} 登录\t\x7f", "1.10",
	}
	for _, command := range commands {
		root := t.TempDir()
		newChange := NewChange{ID: "a", Size: store.Large, Verify: command, Number: 7}
		if _, err := WriteTemplates(root, newChange); err != nil {
			t.Fatal(err)
		}
		change := ReadChange(root, "a", "a")
		brief := change.NewBrief("P1")
		faults := slices.Concat(change.Faults, brief.Faults)
		if change.Spec.Verify != command || brief.Brief.Verify != command || len(faults) > 0 {
			t.Errorf("%q came back as %q and %q: %v", command, change.Spec.Verify, brief.Brief.Verify, faults)
		}
	}
}

func TestTheExampleBriefInTheDesignTemplateIsValid(t *testing.T) {
	_, example, _ := strings.Cut(fill("design.md", "{requirement}", "REQ-1"), "\n    ---")
	example = strings.TrimSuffix(strings.ReplaceAll("---"+example, "\n    ", "\n"), "-->\n")
	brief := ParseBrief("P1.md", "P1", example)
	if len(brief.Faults) > 0 || len(brief.Brief.Owns) != 2 {
		t.Errorf("%+v", brief)
	}
}

// What archiving writes must read back as the same requirement.
func FuzzRequirements(f *testing.F) {
	f.Add("### REQ-1: One\n\nText.\n\n```\n### REQ-9: no\n```\n## Other\n### REQ-02：二\n    code\n")
	f.Add("### REQ-1: a #\n> ### REQ-2: b\n<!--\n### REQ-3: c\n-->\nx\n===\n")
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Contains(body, "\r") {
			t.Skip("textfile turns line ends into \\n")
		}
		const head = "---\nschema: dotclaude-spec/2\nkind: spec\ncapability: a\n---\n"
		ParseBrief("P1.md", "P1", body) // it must not panic
		var findings Findings
		requirements := findings.parse("a.md", head+body, "spec", "capability", "a").requirements("a")
		if len(findings.Faults) > 0 {
			return
		}
		for _, want := range requirements {
			got := new(Findings).parseSpec("a", head+want.Source+"\n")
			if len(got) != 1 || got[0].Number != want.Number || got[0].Digest != want.Digest {
				t.Errorf("%+v came back as %+v", want, got)
			}
		}
	})
}
