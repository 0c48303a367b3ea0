package skills

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/sys/textfile"
)

func TestLintNamesEachBreachWithItsLine(t *testing.T) {
	head := func(lines string) string { return "---\n" + lines + "\n---\nBody.\n" }
	const sound = "name: demo\ndescription: Does it.\n"
	for text, want := range map[string]string{
		head(sound + "license: MIT\nmetadata:\n  a: '[b]'\nallowed-tools: Read\nargument-hint: x"): "",

		head("name: demo\ndescription: " + strings.Repeat("é", 1024)): "",
		head("name: demo\ndescription: " + strings.Repeat("é", 1025)): "3 error description",

		"Body.\n":                                    "1 error front-matter",
		"---\nname: demo\n":                          "1 error front-matter",
		"\n" + head(sound):                           "1 error yaml",
		"---\n" + sound + "---\n":                    "4 warning empty",
		head("description: d"):                       "1 error no-name",
		head("name: demo"):                           "1 error description",
		head("name: other\ndescription: d"):          "2 error name-folder",
		head("name: Demo\ndescription: d"):           "2 error name, 2 error name-folder",
		head("name: demo\ndescription: Use when: x"): "3 error yaml",
		head("name: demo\ndescription: [draft]"):     "3 error yaml",
		head("name: demo\ndescription: Fix PR #1"):   "3 warning description-cut",
		head("name:demo\ndescription: d"):            "1 error yaml",
		head(sound + "description: again"):           "4 error repeated-key",
		head(sound + "version: 1"):                   "4 warning unknown-key",
		head(sound + "compatibility:"):               "4 error compatibility",
		head(sound + "license: [a]"):                 "4 error license",
		head(sound + "metadata: text"):               "4 error metadata",
		head(sound + "metadata:\n  tags: [a]"):       "4 error metadata",
		head(sound + "allowed-tools: [Read]"):        "4 warning allowed-tools",
		head(sound) + strings.Repeat("x\n", 500):     "6 warning length",

		head(sound) + "[a](references/a.md#top) [b](https://example.com/b.md) `[c](c.md)`": "7 warning link",
	} {
		var got []string
		for _, finding := range lint("file", "/nowhere/demo", text) {
			got = append(got, fmt.Sprint(finding.Line, " ", finding.Severity, " ", finding.Rule))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%.100q: got %q, want %q", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "pdf-2", "größe", "部署", strings.Repeat("a", 64)} {
		cause := nameFault(name)
		if cause != "" {
			t.Errorf("%q %s", name, cause)
		}
	}
	for _, name := range []string{
		"", ".", "..", "a.b", "a/b", `a\b`, "a b", "a_b", "A", "-a", "a-", "a--b", "a\n", strings.Repeat("a", 65),
	} {
		if nameFault(name) == "" {
			t.Errorf("%q passes", name)
		}
	}
}

func TestTheStartersAreClean(t *testing.T) {
	var names []string
	for _, starter := range starterSkills() {
		names = append(names, starter.Name)
		findings := lint(starter.File(), starter.Dir, starter.Text)
		if findings != nil {
			t.Error(findings)
		}
	}
	got := strings.Join(names, " ")
	if got != "code-review-feedback systematic-debugging writing-skills" {
		t.Error(got)
	}
}

func TestNormalizeGivesStrictYAMLAndKeepsTheRest(t *testing.T) {
	const mark = "metadata:\n  dotclaude-origin: learned\n"
	for typed, want := range map[string]string{
		"# why\nname: demo\ndescription: >\n  folded\n": "# why\nname: demo\ndescription: >\n  folded\n" + mark,
		"description: Use when: asked\n":                "name: demo\ndescription: 'Use when: asked'\n" + mark,
		"name:demo\ndescription: Fix PR #1\n":           "name: demo\ndescription: 'Fix PR #1'\n" + mark,
		"name: demo\nargument-hint: [a] [b]\n":          "name: demo\nargument-hint: '[a] [b]'\n" + mark,
		"name: demo\npaths:\n\t- a\n\t- b\n":            "name: demo\npaths:\n  - a\n  - b\n" + mark,
		"metadata: {version: 1.10}\nname: demo\n":       "name: demo\n" + mark + "  version: \"1.10\"\n",
		"  name: demo\n  description: d\n":              "name: demo\ndescription: d\n" + mark,
		"{name: demo, description: d}\n":                "name: demo\ndescription: d\n" + mark,
		"name: demo\n" + mark:                           "name: demo\n" + mark,
	} {
		got := normalize("\n---\n"+typed+"---\nBody  \n\n---\nmore", "demo", true)
		if got != "---\n"+want+"---\nBody  \n\n---\nmore\n" {
			t.Errorf("%q became %q", typed, got)
		}
		must(t, yaml.Unmarshal([]byte(strings.Split(got, "---\n")[1]), &map[string]any{}))
	}
}

// FuzzNormalize checks that what Create would save is known as learned, under its name, with the command that was run.
func FuzzNormalize(f *testing.F) {
	for _, head := range []string{
		"description: d",
		"{name: demo, description: d}",
		"  name: demo\n  description: d",
		"description: &a d\nlicense: *a",
		"description: d\nmetadata:",
		"metadata:\n\tk: v\ndescription: \"a\nb\"",
		"description: d\nmetadata: {dotclaude-origin: other}",
	} {
		f.Add(head)
	}
	f.Fuzz(func(t *testing.T, head string) {
		typed, err := textfile.Decode(draftName, []byte("---\n"+head+"\n---\n## Verification\n`true`\n"))
		if err != nil {
			t.Skip()
		}
		draft := parse("/nowhere/demo", normalize(typed, "demo", true))
		library := Library{options: Options{Warn: func(string) {}}}
		if library.textRefusals(typed, draft, true, nil) != nil {
			return
		}
		ran, _ := findVerification(draftName, typed)
		saved, _ := findVerification(draftName, draft.Text)
		if !draft.Learned || draft.Name != "demo" || saved != ran {
			t.Errorf("%q became %q", typed, draft.Text)
		}
	})
}
