package specfile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dotclaude/internal/project"
	"dotclaude/store"
)

const (
	changeHead = "---\nschema: dotclaude-spec/2\nkind: change\nid: a\nverify: true\n---\n"
	briefText  = "---\nschema: dotclaude-spec/2\nkind: package\nid: P1\ntitle: Café\ndeps: [P2]\nowns:\n  - src/a/\n  - b c.txt\nsatisfies: [REQ-1]\nverify: [ -f a#b ]\n---\n\n## Goal\n\nOne.\n\n## Acceptance\n\nTwo.\n"
)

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
		change := saved(t, map[string]string{"change.md": save(changeHead + "### REQ-1: Naïve\n\nText.\n"), "packages/P1.md": save(briefText)})
		brief, _ := change.ReadBrief("P1")
		if faults := append(change.Faults, brief.Faults...); len(faults) > 0 {
			t.Fatal(faults)
		}
		change.Spec.Requirements[0].File = ""
		return change.Spec, brief.Brief
	}
	wantSpec, wantBrief := read(func(text string) string { return text })
	if want := []string{"src/a/", "b c.txt"}; wantBrief.Verify != "[ -f a#b ]" || !reflect.DeepEqual(wantBrief.Owns, want) {
		t.Fatalf("the clean brief reads as %+v", wantBrief)
	}
	for name, save := range map[string]func(string) string{
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark":  func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"trailing space":   func(text string) string { return strings.ReplaceAll(text, "\n", " \n") + "\n\n" },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		if spec, brief := read(save); !reflect.DeepEqual(spec, wantSpec) || !reflect.DeepEqual(brief, wantBrief) {
			t.Errorf("%s: read %+v and %+v", name, spec, brief)
		}
	}
}

func TestAMistypedRequirementIsAFaultAndNeverLost(t *testing.T) {
	for _, heading := range []string{
		"## REQ-2: Two", "#### REQ-2: Two", "###REQ-2: Two", "###\u00a0REQ-2: Two", "### REQ 2: Two", "### req-2: Two", "### REQ–2: Two",
		"### REQ-2 Two", "### REQ-2:", "### **REQ-2: Two**", "### REQ-x: Two", "### REQ-99999999999999999999: Two", "```", "<!-- open", "<<<<<<< HEAD",
	} {
		change := saved(t, map[string]string{"change.md": changeHead + "### REQ-1: One\n\n" + heading + "\n\nText.\n"})
		if len(change.Faults) != 1 || change.Faults[0].Line != 9 {
			t.Errorf("%q: %v", heading, change.Faults)
		}
	}
}

func TestAMistypedBriefIsAFaultAtItsLine(t *testing.T) {
	for edit, want := range map[[2]string]string{
		{"id: P1", "id: P2"}:                      ":4: `id`",
		{"title: Café", "wave: first"}:            ":5: `wave`",
		{"title: Café", "agent: robot"}:           ":5: `agent`",
		{"title: Café", "deps: []"}:               ":6: `deps` is set twice",
		{"[P2]", "[P2"}:                           ":6: the list in `deps`",
		{"src/a/", `src\a`}:                       ":7: `owns`",
		{"src/a/", "src/{a,b}"}:                   ":7: `owns` has the wildcard",
		{"src/a/", "./"}:                          ":7: `owns`",
		{"[ -f a#b ]", "`make test`"}:             ":11: `verify` stands in backticks",
		{"[ -f a#b ]", "the user's tests pass"}:   ":11: `verify` is no shell command",
		{"[ -f a#b ]", "\n  - make\n  - make x"}:  ":11: `verify` takes one command",
		{"[ -f a#b ]", "make\nmake test"}:         ":12: not a `key: value` line",
		{"## Goal\n\nOne.", "## Goal"}:            ":14: the Goal section is empty",
		{"schema: dotclaude-spec/2", "schema: 3"}: ":2: `schema`",
	} {
		faults := ParseBrief("P1.md", "P1", strings.Replace(briefText, edit[0], edit[1], 1)).Faults
		if len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%q: %v, want %s", edit[1], faults, want)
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
	if faults := fmt.Sprint(change.Faults); !strings.Contains(faults, "4 MiB") || !strings.Contains(faults, "5,000 packages") {
		t.Error(faults)
	}
}

func TestAVerifyCommandSurvivesTheTemplates(t *testing.T) {
	for _, command := range []string{"true", "[ -f x ]", "! grep a#b x", "echo 'a: b' # c", `"my tool" --x "y"`, "a &&\nb", "echo {id} 登录\t\x7f", "1.10"} {
		root := t.TempDir()
		if _, err := WriteTemplates(root, Outline{ID: "a", Size: store.Large, Verify: command, Number: 7}); err != nil {
			t.Fatal(err)
		}
		change := ReadChange(root, "a", "a")
		if brief := change.NewBrief("P1"); change.Spec.Verify != command || brief.Brief.Verify != command || len(change.Faults)+len(brief.Faults) > 0 {
			t.Errorf("%q came back as %q and %q: %v", command, change.Spec.Verify, brief.Brief.Verify, append(change.Faults, brief.Faults...))
		}
	}
}

func TestTheExampleBriefInTheDesignTemplateIsValid(t *testing.T) {
	_, example, _ := strings.Cut(fill("design.md", "{requirement}", "REQ-1"), "\n    ---")
	example = strings.TrimSuffix(strings.ReplaceAll("---"+example, "\n    ", "\n"), "-->\n")
	if brief := ParseBrief("P1.md", "P1", example); len(brief.Faults) > 0 || len(brief.Brief.Owns) != 2 {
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
		var findings Findings
		ParseBrief("P1.md", "P1", body)
		requirements := findings.parse("a.md", head+body, "spec", "capability", "a").requirements("a")
		if len(findings.Faults) > 0 {
			return
		}
		for _, want := range requirements {
			if got := new(Findings).parseSpec("a", head+want.Source+"\n"); len(got) != 1 || got[0].Number != want.Number || got[0].Digest != want.Digest {
				t.Errorf("%+v came back as %+v", want, got)
			}
		}
	})
}
