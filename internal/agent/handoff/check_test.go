package handoff

import (
	"strings"
	"testing"
)

const whole = `# Handoff

## Goal
Add login.

## Constraints
> Keep the API.

## State
The form is done.

## Next step
Write the test.

## Ruled out
None
`

func messages(text string) string {
	var all []string
	for _, gap := range gaps("f", text) {
		all = append(all, gap.Message)
	}
	return strings.Join(all, "\n")
}

func TestHeadingsCountAsPeopleWriteThem(t *testing.T) {
	replacements := map[string][]string{
		"## Constraints": {
			"### 2. The user’s constraints (verbatim)",
			"## **CONSTRAINTS:**",
			"Constraints of the user\n---",
			"# 📌 Constraints",
		},
		"## Next step":      {"## Next Steps", "## Next\u00a0step ##"},
		"## Ruled out":      {"## Ruled-out approaches", "## What was ruled out, and why", "## Ruled out and why"},
		"The form is done.": {"### Files\nform.go", "```\n## Goal\n```", "表单已完成", "- TODO: the test", "<form> is done"},
	}
	for old, forms := range replacements {
		for _, form := range forms {
			got := messages(strings.Replace(whole, old, form, 1))
			if got != "" {
				t.Errorf("%q: %s", form, got)
			}
		}
	}
}

func TestAGapIsNamedWithItsLine(t *testing.T) {
	const empty = "f:9: the section State is empty, or only a placeholder"
	tests := []struct{ old, replacement, want string }{
		{whole, " \n", "f:1: is empty"},
		{"## State", "## State machine", "f:1: has no section State"},
		{"## State\n", "```\n## State\n```\n", "f:1: has no section State"},
		{"The form is done.", "", empty},
		{"The form is done.", "- TODO\n1.\n…", empty},
		{"The form is done.", "<what is done>", empty},
		{"The form is done.", "<!-- what\nis done -->", empty},
		{"The form is done.", "### Files", empty},
		{"The form is done.", "## Notes\nSome.", empty},
		{"None\n", "```\ngo te", "f:16: a code fence or a comment is never closed, so the file looks cut off"},
	}
	for _, test := range tests {
		got := messages(strings.Replace(whole, test.old, test.replacement, 1))
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.replacement, got, test.want)
		}
	}
}

func TestAFileCutOffBeforeItsLastWordIsRefused(t *testing.T) {
	for end := range strings.Index(whole, "None") + 1 {
		if messages(whole[:end]) == "" {
			t.Errorf("passed %q", whole[:end])
		}
	}
}
