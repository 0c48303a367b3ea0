package specfile

import (
	"strings"
	"testing"

	"dotclaude/internal/text/frontmatter"
)

func findingsOf(line string) Findings {
	var findings Findings
	newFile(&findings, "r.md", "### REQ-1: First\n\nText.\n\n"+line+"\n\nMore.\n").requirements("c")
	return findings
}

func TestNearHeadingsAreWarnedOfAndNotRefused(t *testing.T) {
	for _, line := range []string{
		"### ✅ REQ-8: Unlock", "### 2. REQ-8: Unlock", "### 2.1 REQ-8 Unlock", "### New requirement REQ-8: Unlock",
		"### 要件REQ-8：解除", "### \u200bREQ-8: Unlock", "### (REQ-8) Unlock", `### "REQ-8": Unlock`, "### Unlock (REQ-8)",
		"### ~~REQ-8~~: Unlock", `### <a id="u"></a>REQ-8: Unlock`, "### ✅ `REQ-8`: Unlock", "### ✅ Req 8: Unlock",
		"## REQ-8 Unlock", "## **REQ-8**: Unlock", "#### 🔒 REQ-8: Unlock", "# Story REQ-8 – Unlock",
		"> ### REQ-8: Unlock", "- ### REQ-8: Unlock", "###✅ REQ-8: Unlock", "<h3>REQ-8: Unlock</h3>",
		"✅ REQ-8: Unlock\n---", "**REQ-8: Unlock**", "**REQ-8** — Unlock", "**REQ-8 Unlock**", "REQ-8：Unlock",
		"1. REQ-8: Unlock", "- [x] **REQ-8:** Unlock", "Requirement REQ-8: Unlock", "[REQ-8](https://x.test): Unlock",
		"> REQ-8: Unlock", "**The new one, REQ-8: Unlock**",
	} {
		found := findingsOf(line)
		named := len(found.Warnings) == 1 && found.Warnings[0].Line == 5 &&
			strings.Contains(found.Warnings[0].Cause, "`### REQ-8: <name>`")
		if !named || len(found.Faults) > 0 {
			t.Errorf("%q: warnings %v, faults %v", line, found.Warnings, found.Faults)
		}
	}
}

func TestCitationsAreNoNearHeadings(t *testing.T) {
	for _, line := range []string{
		"REQ-8 says more.", "This is as in REQ-8: it locks.", "## Notes on REQ-8", "- REQ-1: First",
		"### Prereq 8: Keys",
		"```\n### ✅ REQ-8: Unlock\n```", "<!-- REQ-8: Unlock -->", "**REQ-8** applies too.", "### Requirements",
	} {
		if found := findingsOf(line); len(found.Warnings)+len(found.Faults) > 0 {
			t.Errorf("%q: warnings %v, faults %v", line, found.Warnings, found.Faults)
		}
	}
}

func briefWith(line string) Brief {
	const head = "---\nschema: dotclaude-spec/2\nkind: package\nid: P1\n"
	return ParseBrief("P1.md", "P1", head+line+"\n---\n## Goal\nA.\n## Acceptance\nB.\n")
}

func TestTitleLosesNothingInSilence(t *testing.T) {
	for _, c := range []struct {
		typed, title string
		warns        bool
	}{
		{"Fix issue #12", "Fix issue #12", false},
		{"#12 is fixed", "#12 is fixed", false},
		{"Login: fix #12", "Login: fix #12", false},
		{"Fix issue\n  #12", "Fix issue #12", false},
		{"Port to C#\n# a comment line", "Port to C#", false},
		{`"Fix # 12"`, "Fix # 12", false},
		{"Fix #12 # for now", "Fix #12", true},
		{"Fix issue # 12", "Fix issue", true},
		{`"Fix" #12`, "Fix", true},
	} {
		brief := briefWith("title: " + c.typed)
		if brief.Brief.Title != c.title || (len(brief.Warnings) > 0) != c.warns || len(brief.Faults) > 0 {
			t.Errorf("%q: title %q, warnings %v, faults %v", c.typed, brief.Brief.Title, brief.Warnings, brief.Faults)
		}
	}
}

func TestListItemThatEndsAtAHashIsWarnedOf(t *testing.T) {
	for typed, warns := range map[string]bool{
		"owns: docs/issue #12.md":        true,
		"owns:\n  - a\n  - issue #12.md": true,
		"satisfies: REQ-1 #2":            true,
		"owns:\n  - src # the code":      false,
		`owns: ["issue #12.md"]`:         false,
	} {
		if brief := briefWith(typed); (len(brief.Warnings) > 0) != warns {
			t.Errorf("%q: warnings %v", typed, brief.Warnings)
		}
	}
}

func TestVerifyThatYAMLWouldRewriteIsWarnedOfUnlessQuoted(t *testing.T) {
	for command, warns := range map[string]bool{
		"! [ -f x ]": true, "[ -f x ]": true, "! grep a b": true, "{ a; b; }": true, "grep 'a #b' f": true,
		"make test": false, "make test # all": false, "[ -f x ] && make": false, "grep a#b f": false,
	} {
		typed := briefWith("verify: " + command)
		if typed.Brief.Verify != command || (len(typed.Warnings) > 0) != warns {
			t.Errorf("%q: read as %q, warnings %v", command, typed.Brief.Verify, typed.Warnings)
		}
		written := briefWith("verify: " + frontmatter.Quote(command))
		if written.Brief.Verify != command || len(written.Warnings) > 0 {
			t.Errorf("%q, quoted: read as %q, warnings %v", command, written.Brief.Verify, written.Warnings)
		}
	}
}
