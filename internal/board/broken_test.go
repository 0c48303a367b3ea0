package board

import (
	"strings"
	"testing"
	"time"

	g "maragu.dev/gomponents"

	"dotclaude/internal/proof/check"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

func TestABrokenRequirementsRowLeadsToItsSpecExceptInAnExport(t *testing.T) {
	now := time.Now()
	requirement := store.Requirement{Number: 7, Capability: "auth", Name: "Lockout"}
	answer := check.Answer{
		Stamp:    check.Stamp{Commit: "3f1c9a20b7de", At: now.Add(-time.Hour)},
		Problems: []check.Problem{{Message: "TestLockout fails"}},
	}
	broken := view.Broken{
		Checked: view.Checked{Requirement: requirement, Status: check.Broken, Last: &answer},
		Step:    steps.OfBroken(requirement, nil),
	}
	row := g.Group{renderer{now: now}.brokenRow(broken)}.String()
	for _, want := range []string{`href="/specs/auth#REQ-7"`, "TestLockout fails", ">3f1c9a2<", "1h ago", "--bisect"} {
		if !strings.Contains(row, want) {
			t.Errorf("%s is not in %s", want, row)
		}
	}
	row = g.Group{renderer{now: now, exported: map[string]bool{}}.brokenRow(broken)}.String()
	if strings.Contains(row, "<a ") {
		t.Errorf("the export has a link: %s", row)
	}
}
