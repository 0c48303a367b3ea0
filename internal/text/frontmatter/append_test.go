package frontmatter

import "testing"

func TestAppendKeepsTheLayoutAndTheComments(t *testing.T) {
	for before, want := range map[string]string{
		"owns: [a] # see [1]":            `owns: [a, "b c"] # see [1]`,
		"owns: [\n  a, # x\n  z # y\n ]": "owns: [\n  a, # x\n  z, \"b c\" # y\n ]",
		`owns: ["a]",]`:                  `owns: ["a]", "b c",]`,
		"owns:\n- a # x\n# - z":          "owns:\n- a # x\n- \"b c\"\n# - z",
		"owns: a, z # x":                 `owns: [a, z, "b c"] # x`,
		"owns: []":                       `owns: ["b c"]`,
	} {
		const end = "\nwave: 1\n---\nBody\n"
		if got := Append("---\n"+before+end, "owns", []string{"b c"}); got != "---\n"+want+end {
			t.Errorf("%q became %q", before, got)
		}
	}
}
