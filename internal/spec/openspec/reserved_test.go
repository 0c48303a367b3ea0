package openspec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
)

func TestSourceTextIsNoMarkOfOurs(t *testing.T) {
	const rule = " A hold SHALL last 3 days."
	const escaped, own = "is a mark of dotclaude's, so", "its own `[NEEDS CLARIFICATION`"
	runDraftCases(t, []draftCase{
		{name: "a removal", delta: modifies + requirement("Hold", "[REMOVED: the old timer]"+rule), want: "~Hold ?",
			report: []string{":3: `[REMOVED:` " + escaped}},
		{name: "a removal in lower case", delta: adds + requirement("Card", "\n[removed: a] It SHALL be."),
			want: "+Card ?", report: []string{":4: `[REMOVED:` " + escaped}},
		{name: "a removal further on", delta: modifies + requirement("Hold", rule+" [REMOVED: a]"), want: "~Hold"},
		{name: "a removal in a renamed text", delta: renames + rename("Card", "Pass"), want: "~Pass",
			more: tree{specFile: shelf + requirement("Card", "[REMOVED: a]")}, report: []string{escaped}},
		{name: "an exemption", delta: modifies + requirement("Hold", rule+" [UNTESTED: a]"), want: "~Hold ?",
			report: []string{"`[UNTESTED:` " + escaped}},
		{name: "an exemption in code", delta: modifies + requirement("Hold", rule+" `[UNTESTED: a]`"), want: "~Hold"},
		{name: "a question", delta: adds + card + "[needs clarification: a]\n", want: "+Card ?",
			report: []string{":9: " + own}},
		{name: "questions beside the delta", delta: adds + card, want: "+Card ??",
			more: tree{
				"changes/c/proposal.md": "[NEEDS CLARIFICATION: a]",
				"changes/c/design.md":   "[NEEDS CLARIFICATION]",
			},
			report: []string{"proposal.md:1: " + own, "design.md:1: " + own}},
		{name: "proofs", delta: adds + card, more: tree{"changes/c/proofs.yaml": "REQ-3: [a]\n"}, want: "+Card",
			report: []string{"kept as openspec/proofs.yaml"}},
	})
}

func TestNoImportedRequirementIsExemptFromProof(t *testing.T) {
	const marks = "It SHALL be. [UNTESTED: a] \\[untested ：b]"
	s := newSandbox(t)
	s.run(tree{
		specFile:  "## Requirements\n" + requirement("Hold", marks),
		deltaFile: adds + requirement("Card", marks),
	})
	living := specfile.ReadSpec(s.root, "shelf").Requirements[0]
	drafted := specfile.ReadChange(s.root, "c", "c").Requirements[0]
	for _, text := range []string{living.Text, drafted.Text} {
		if reason := specfile.Untested(text); reason != "" {
			t.Errorf("%q is exempt for %q", text, reason)
		}
	}
}

func TestARenameOfOurOwnTextRemovesNothing(t *testing.T) {
	s := newSandbox(t)
	text := specfile.Head("spec", "capability", "shelf") + "\n### REQ-1: Hold\n\n[REMOVED: the timer] It SHALL last.\n"
	if err := textfile.Replace(s.root+"/"+specfile.LivingFile("shelf"), []byte(text)); err != nil {
		t.Fatal(err)
	}
	expectReport(t, s.run(tree{deltaFile: renames + rename("Hold", "Wait")}), "starts with `[REMOVED:`")
	if got := s.draft("c"); got != "~Wait" {
		t.Errorf("the draft is %q", got)
	}
}

func TestNoHeadingOfTheSourceBecomesAFaultOfOurs(t *testing.T) {
	for _, heading := range []string{
		"### REQ-1: Hold", "#### REQ-001: Detail", "### REQ_2 Hold", "### Req 1", "### **REQ-1**: Hold", "#REQ-1",
	} {
		_, err := parse(specFile, "shelf", "## Requirements\n### Requirement: Hold\n\n"+heading+"\n", asSpec)
		if fault := textfile.AsFault(err); fault == nil || fault.Line != 4 {
			t.Errorf("%q in a spec gives %v", heading, err)
		}
		runDraftCases(t, []draftCase{{name: heading, delta: adds + card, want: "+Card",
			more: tree{"changes/c/proposal.md": "## Why\n\n" + heading + "\n"}, report: []string{"kept as a file"}}})
	}
}

func TestAFileThatIsMovedAsideOverwritesNoOther(t *testing.T) {
	s := newSandbox(t)
	s.run(tree{"changes/c/change.md": "outer", "changes/c/openspec/change.md": "inner"})
	for name, want := range map[string]string{"openspec/change.md": "outer", "openspec/openspec/change.md": "inner"} {
		if got, err := os.ReadFile(filepath.Join(s.root, project.ChangesDir, "c", name)); string(got) != want {
			t.Errorf("%s has %q, %v", name, got, err)
		}
	}
}

func TestALongNameThatIsTakenGivesAValidID(t *testing.T) {
	name := strings.Repeat("a", 100)
	s := newSandbox(t)
	files := tree{
		"changes/" + name + "/proposal.md": "Why", "changes/archive/2025-03-01-" + name + "/proposal.md": "Why",
	}
	s.run(files)
	if again := s.run(files); again.Unchanged != 2 {
		t.Errorf("a second run knows %d of the 2 changes", again.Unchanged)
	}
}
