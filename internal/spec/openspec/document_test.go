package openspec

import (
	"strings"
	"testing"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
)

func FuzzEachRequirementOfASpecGetsItsNumber(f *testing.F) {
	f.Add("## Requirements\n### Requirement: A\ntext\n#### Scenario: s\n" +
		"```\n### Requirement: B\n```\n### Requirement：C")
	f.Add("---\ntitle: x\n---\n## REMOVED Requirements\n- `### Requirement: A`\n- FROM: `###")
	f.Add("### Requirement:#")
	f.Add("### Requirement: A\n### REQ-1: mine\n")
	f.Fuzz(func(t *testing.T, data string) {
		text, err := textfile.Decode("", []byte(data))
		if err != nil {
			t.Skip()
		}
		doc, err := parse("spec.md", "c", text, asSpec)
		if err != nil {
			t.Skip()
		}
		for _, s := range doc.sections {
			doc.mentions(s) // it must not panic
		}
		doc.layoutFindings() // nor must this
		var number int64
		out := specfile.Head("spec", "capability", "c") + "\n" + doc.rewrite(func(b block) string {
			number++
			return doc.numbered(b, number)
		})
		got := specfile.RequirementsIn("c.md", out)
		if len(got) != len(doc.blocks) {
			t.Errorf("%d requirements became %d:\n%s", len(doc.blocks), len(got), out)
		}
	})
}

func TestSlugGivesDistinctIDs(t *testing.T) {
	names := []string{"auth", "api/v2", "archive", "登录", "注册", "añadir", "_private", strings.Repeat("long/", 40)}
	seen := map[string]bool{}
	for _, name := range names {
		id := slug(name)
		if !ident.Valid(id) || seen[id] {
			t.Errorf("%q became %q", name, id)
		}
		seen[id] = true
	}
}
