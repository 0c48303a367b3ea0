package openspec

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// tree has the text of each file of a source, by its path.
type tree map[string]string

// sandbox is a project with a source beside it.
type sandbox struct {
	t            *testing.T
	root, source string
}

func newSandbox(t *testing.T) sandbox { return sandbox{t: t, root: t.TempDir(), source: t.TempDir()} }

// run adds the files to the source, and imports it.
func (s sandbox) run(files tree) Report {
	s.t.Helper()
	for name, text := range files {
		if err := textfile.Replace(filepath.Join(s.source, name), []byte(text)); err != nil {
			s.t.Fatal(err)
		}
	}
	p := newPlan(s.root, Options{Dir: s.source, Verify: "true"})
	p.nextNumber = 1
	p.readProject(nil)
	if err := p.readSource(); err != nil {
		s.t.Fatal(err)
	}
	if err := p.write(); err != nil {
		s.t.Fatal(err)
	}
	return p.Report
}

// draft reads a change as the gate does, and sums it up: "+" adds, "~" amends, "-" removes, and "?" is a question.
func (s sandbox) draft(id string) string {
	s.t.Helper()
	files := specfile.ReadChange(s.root, id, id)
	if len(files.Faults)+len(files.Warnings) > 0 {
		s.t.Errorf("%s has faults %v and warnings %v", id, files.Faults, files.Warnings)
	}
	var words []string
	if files.Spec.Type == store.TypeChore {
		words = append(words, "chore")
	}
	for _, r := range files.Spec.Requirements {
		sign := "+"
		if r.Removes {
			sign = "-"
		} else if r.Base != "" {
			sign = "~"
		}
		words = append(words, sign+r.Name)
	}
	return strings.TrimSpace(strings.Join(words, " ") + " " + strings.Repeat("?", len(files.Questions)))
}

// expectReport checks that the report has one entry for each of the texts, and no other.
func expectReport(t *testing.T, report Report, want ...string) {
	t.Helper()
	var entries []string
	for _, fault := range slices.Concat(report.Skipped, report.Notes) {
		entries = append(entries, fault.Error())
	}
	all := strings.Join(entries, "\n")
	missing := slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(all, text) })
	if missing || len(entries) != len(want) {
		t.Errorf("the report is:\n%s\nwant entries with: %q", all, want)
	}
}

func requirement(name, rule string) string {
	return fmt.Sprintf("### Requirement: %s\n%s\n\n#### Scenario: Usual\n- **WHEN** asked\n- **THEN** it is so\n\n",
		name, rule)
}

func rename(from, to string) string {
	return fmt.Sprintf("- FROM: `### Requirement: %s`\n- TO: `### Requirement: %s`\n", from, to)
}

const (
	adds     = "## ADDED Requirements\n"
	modifies = "## MODIFIED Requirements\n"
	removes  = "## REMOVED Requirements\n"
	renames  = "## RENAMED Requirements\n"

	specFile  = "specs/shelf/spec.md"
	deltaFile = "changes/c/specs/shelf/spec.md"
	pastFile  = "changes/archive/2025-03-01-old/specs/shelf/spec.md"
)

var (
	hold     = requirement("Hold", "A hold SHALL last 3 days.")
	longHold = requirement("Hold", "A hold SHALL last 7 days.")
	loan     = requirement("Loan", "A loan SHALL last a month. It MUST be free.")
	card     = requirement("Card", "A member SHALL have a card.")
	fine     = requirement("Fine", "A late book SHALL cost a coin.")
	shelf    = "## Requirements\n" + hold + loan
)

// draftCase is a source with the spec shelf, and what its change c becomes.
type draftCase struct {
	name  string
	delta string
	more  tree
	want  string
	// report has a part of each entry.
	report []string
}

func runDraftCases(t *testing.T, cases []draftCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			files := tree{specFile: shelf}
			if c.delta != "" {
				files[deltaFile] = c.delta
			}
			maps.Copy(files, c.more)
			s := newSandbox(t)
			expectReport(t, s.run(files), c.report...)
			if got := s.draft("c"); got != c.want {
				t.Errorf("the draft is %q, want %q", got, c.want)
			}
		})
	}
}

func TestADeltaIsReadAsOpenSpecReadsItOrReported(t *testing.T) {
	runDraftCases(t, []draftCase{
		{name: "the usual form", delta: adds + card + modifies + longHold, want: "+Card ~Hold"},
		{name: "a section twice", delta: adds + card + "## Added requirements\n" + fine, want: "+Card +Fine"},
		{name: "under Notes", delta: adds + card + "## Notes\n" + fine, want: "+Card",
			report: []string{`:10: "Fine" stands under ` + "`## Notes`"}},
		{name: "under Notes, with a living name", delta: adds + card + "## Notes\n" + longHold, want: "+Card",
			report: []string{`"Hold" stands under`}},
		{name: "under a misspelt section", delta: adds + card + "## Changed\n" + longHold, want: "+Card ?",
			report: []string{`"Hold" stands under`}},
		{name: "above the sections", delta: fine + adds + card, want: "+Card ?", report: []string{"above the first"}},
		{name: "a whole spec", delta: "## Requirements\n" + card, want: "+Card",
			report: []string{"is imported, though"}},
		{name: "a title in a section", delta: removes + "# Old\n### Requirement: Hold\n", want: "-Hold"},
		{name: "no space in the heading", delta: adds + card + strings.Replace(fine, " ", "", 1), want: "+Card +Fine"},
		{name: "no-break spaces", delta: "##\u00a0ADDED Requirements\n###\u00a0Requirement: Card\n", want: "+Card"},
		{name: "a full-width colon", delta: adds + "### Requirement：Card\n", want: "+Card",
			report: []string{"is imported, though"}},
		{name: "two spaces in a section's title", delta: "## ADDED  Requirements\n" + card, want: "+Card",
			report: []string{"is imported, though"}},
		{name: "in a fence", delta: adds + card + "```\n" + fine + "```\n", want: "+Card"},
		{name: "in a comment", delta: adds + card + "<!--\n" + fine + "-->\n", want: "+Card ?",
			report: []string{`"Fine" is a requirement for OpenSpec`}},
		{name: "too deep", delta: adds + card + "#" + fine, want: "+Card ?", report: []string{"its heading is not"}},
		{name: "bold", delta: adds + card + "**Requirement: Fine**\n", want: "+Card ?",
			report: []string{"its heading is not"}},
		{name: "inside the list above", delta: adds + card + "  ### Requirement: Fine\n", want: "+Card ?",
			report: []string{"its heading is not"}},
		{name: "no label", delta: adds + strings.Replace(fine, "Requirement: ", "", 1) + card, want: "+Card ?",
			report: []string{`"Fine" is kept as text only`}},
		{name: "headings that only group", delta: adds + "### Members\n" + card + "### Money\n" + fine,
			want: "+Card +Fine"},
		{name: "a heading inside", delta: adds + card + "### Limits\nOne each.\n", want: "+Card ?",
			report: []string{`"Limits" ends the requirement`}},
		{name: "an underline inside", delta: adds + card + "One each.\n---\n" + fine, want: "+Card +Fine ?",
			report: []string{`"One each." ends the requirement`}},
		{name: "rules in a list", delta: adds + "- A member SHALL have a card.\n", want: "?",
			report: []string{"this section has no"}},
		{name: "sections that say none", delta: adds + card + modifies + "None.\n" + removes + "None.\n", want: "+Card",
			report: []string{":9: this section has no", ":11: this section names no"}},
		{name: "no section", delta: "# Shelf\nA member SHALL have a card.\n", want: "?",
			report: []string{"it has no section"}},
	})
}

func TestOnlyAnEntryRemovesOrRenames(t *testing.T) {
	runDraftCases(t, []draftCase{
		{name: "a reason that cites a heading", want: "-Hold",
			delta: removes + "### Requirement: Hold\n**Migration**: see `### Requirement: Loan`\n- Use a Loan\n"},
		{name: "an example", delta: removes + "* ### Requirement: Hold\n```\n- ### Requirement: Loan\n```\n",
			want: "-Hold"},
		{name: "a numbered bullet", delta: removes + "1. `### Requirement: Hold`\n", want: "-Hold",
			report: []string{"OpenSpec does not read it so"}},
		{name: "a bare name", delta: removes + "- `### Requirement: Hold`\n- Loan\n", want: "-Hold ?",
			report: []string{`:3: it names "Loan"`}},
		{name: "bare names in a rename", delta: renames + "- FROM: Hold\n- TO: Reservation\n", want: "?",
			report: []string{"this section has no", `it names "Hold"`}},
		{name: "two renames in a row", delta: renames + rename("Hold", "Wait") + rename("Wait", "Queue"),
			want: "~Queue"},
		{name: "half a rename", delta: renames + "- FROM: `### Requirement: Hold`\n", want: "?",
			report: []string{"lacks its FROM or its TO"}},
		{name: "a rename of nothing", delta: renames + rename("Wait", "Queue"), want: "?",
			report: []string{`it renames "Wait", which`}},
		{name: "a removal in another case", delta: removes + "### Requirement: hold\n", want: "-Hold ?",
			report: []string{"is taken to mean REQ-1"}},
		{name: "a removal of the old name", delta: renames + rename("Hold", "Wait") + removes + hold, want: "~Wait ?",
			report: []string{`this delta renames it to "Wait" first`}},
	})
}

func TestWhatCouldDoubleARequirementIsAsked(t *testing.T) {
	const before, after = "changes/a/specs/shelf/spec.md", "changes/z/specs/shelf/spec.md"
	runDraftCases(t, []draftCase{
		{name: "modifies an unknown name", delta: modifies + card, want: "+Card ?",
			report: []string{"so it is an addition"}},
		{name: "modifies what a later change adds", delta: modifies + card, more: tree{after: adds + card},
			want: "+Card ?", report: []string{"z brings that name as REQ-4"}},
		{name: "adds what another change modifies", delta: adds + card, more: tree{before: modifies + card},
			want: "+Card", report: []string{"c brings that name as REQ-4"}},
		{name: "adds what another change adds", delta: adds + card, more: tree{before: adds + card},
			want: "+Card ?", report: []string{`a brings "Card" too, as REQ-3`}},
		{name: "adds another change's new name", delta: adds + card,
			more: tree{before: renames + rename("Hold", "card")},
			want: "+Card ?", report: []string{`a brings "Card" too, as REQ-1`}},
		{name: "adds to another spec", delta: adds + card, more: tree{"changes/a/specs/desk/spec.md": adds + card},
			want: "+Card"},
		{name: "removes what another change adds", delta: removes + card, more: tree{after: adds + card},
			want: "?", report: []string{"z brings that name"}},
		{name: "adds a name twice", delta: adds + card + card, want: "+Card ?", report: []string{"a second time"}},
		{name: "modifies and adds", delta: modifies + longHold + adds + hold, want: "~Hold ?",
			report: []string{"a second time"}},
		{name: "modifies and removes", delta: modifies + longHold + removes + hold, want: "-Hold ?",
			report: []string{"a second time"}},
		{name: "removes and adds", delta: removes + hold + adds + longHold, want: "-Hold +Hold",
			report: []string{"adds it again"}},
		{name: "another case", delta: modifies + requirement("HOLD", "A hold SHALL last 7 days."), want: "~HOLD ?",
			report: []string{"is taken to mean REQ-1"}},
		{name: "another form of an accent", delta: adds + requirement("Cafe\u0301", "It SHALL open."),
			more: tree{specFile: shelf + requirement("Caf\u00e9", "It SHALL open.")}, want: "~Cafe\u0301 ?",
			report: []string{"is taken to mean REQ-3", "the spec has already"}},
		{name: "renames to a living name", delta: renames + rename("Hold", "Loan"), want: "?",
			report: []string{"the name of REQ-2"}},
		{name: "modifies the old name", delta: renames + rename("Hold", "Wait") + modifies + longHold,
			want: "+Hold ~Wait ?", report: []string{"so it is an addition"}},
		{name: "adds what the archive renamed", delta: adds + card,
			more: tree{pastFile: renames + rename("Card", "Loan")},
			want: "+Card ?", report: []string{"which 2025-03-01-old renamed"}},
		{name: "adds what was removed long before", delta: adds + card, want: "+Card",
			more: tree{pastFile: removes + card, "changes/c/.openspec.yaml": "created: 2025-04-01\n"}},
		{name: "modifies one of two", delta: modifies + longHold, more: tree{specFile: shelf + hold}, want: "~Hold ?",
			report: []string{"a second requirement is named", "changes only REQ-1"}},
	})
}

func TestWhatCouldLeaveAnOlderOrThinnerTextIsAsked(t *testing.T) {
	const created = "changes/c/.openspec.yaml"
	runDraftCases(t, []draftCase{
		{name: "adds a living name", delta: adds + longHold, want: "~Hold ?", report: []string{"the spec has already"}},
		{name: "adds the living text", delta: adds + hold, want: "~Hold", report: []string{"the spec has already"}},
		{name: "drops a scenario", delta: modifies + "### Requirement: Hold\nA hold SHALL last 7 days.\n",
			want: "~Hold ?", report: []string{`lacks scenarios that the spec has: "Usual"`}},
		{name: "drops one of two with one name", delta: modifies + longHold, want: "~Hold ?",
			more:   tree{specFile: "## Requirements\n" + hold + "#### Scenario: Usual\n- again\n"},
			report: []string{"lacks scenarios"}},
		{name: "drops a scenario's label", delta: modifies + strings.Replace(longHold, "Scenario: ", "", 1),
			want: "~Hold"},
		{name: "drops a rule", delta: modifies + requirement("Loan", "A loan SHALL last a year."), want: "~Loan ?",
			report: []string{"says less than the spec in the statement"}},
		{name: "drops words", delta: modifies + requirement("Hold", "A hold SHALL last."), want: "~Hold ?",
			report: []string{"says less than the spec in the statement"}},
		{name: "drops a step", delta: modifies + strings.Replace(longHold, "asked\n- **THEN**", "told,", 1),
			want: "~Hold ?", report: []string{`says less than the spec in "Usual"`}},
		{name: "has an archived wording", delta: modifies + longHold, more: tree{pastFile: adds + longHold},
			want: "~Hold ?", report: []string{"has lines of 2025-03-01-old"}},
		{name: "has a wording that the archive replaced", delta: modifies + longHold, want: "~Hold ?",
			more: tree{pastFile: modifies + longHold,
				"changes/archive/2025-04-01-new/specs/shelf/spec.md": modifies + hold},
			report: []string{"has lines of 2025-03-01-old"}},
		{name: "has a wording that the spec may never have had", delta: modifies + longHold, want: "~Hold",
			more: tree{pastFile: modifies + longHold}},
		{name: "began before an archived edit", delta: modifies + longHold, want: "~Hold ?",
			more:   tree{pastFile: modifies + hold, created: "schema: spec-driven\ncreated: 2025-02-01\n"},
			report: []string{"archived after this change began"}},
		{name: "began after it", delta: modifies + longHold, want: "~Hold",
			more: tree{pastFile: modifies + hold, created: "created: 2025-03-02\n"}},
		{name: "leaves the end of the living text", delta: removes + loan, want: "-Loan ?",
			more:   tree{specFile: shelf + "### Limits\nTen books.\n"},
			report: []string{"ends the requirement above it", `the text from "Limits" on`}},
		{name: "amends what another change amends", delta: modifies + longHold, want: "~Hold",
			more: tree{"changes/a/specs/shelf/spec.md": removes + hold}, report: []string{"a amends REQ-1 too"}},
		{name: "meets another spec of its name", want: "+Card ?",
			more:   tree{"specs/a/b/spec.md": shelf, "changes/c/specs/a-b/spec.md": adds + card},
			report: []string{"is named a-b", "for OpenSpec that is another spec"}},
	})
}

func TestAFileWhereOpenSpecWouldNotLookIsReported(t *testing.T) {
	var cases []draftCase
	for _, name := range []string{
		"specs/members.md", "specs/shelf/extra.md", "specs/spec.md", "specs/shelf/SPEC.md", "specs/.old/spec.md",
		"spec.md", "spec/shelf/spec.md", "proposal.md",
	} {
		file := "changes/c/" + name
		cases = append(cases, draftCase{name: name, more: tree{file: adds + card}, want: "?", report: []string{file}})
	}
	const proposal = "changes/c/proposal.md"
	runDraftCases(t, append(cases, []draftCase{
		{name: "notes beside a delta", delta: adds + card, more: tree{"changes/c/specs/README.md": "See there.\n"},
			want: "+Card", report: []string{"README.md:0: OpenSpec reads"}},
		{name: "a requirement in the design", delta: adds + card, more: tree{"changes/c/design.md": fine},
			want: "+Card", report: []string{"design.md"}},
		{name: "a change in a folder", more: tree{"changes/c/login/proposal.md": "## Why\n"}, want: "?",
			report: []string{"changes/c/login:0: OpenSpec reads no change"}},
		{name: "two deltas with one name", want: "+Card ?", report: []string{"is named a-b", "another delta"},
			more: tree{"changes/c/specs/a/b/spec.md": adds + card, "changes/c/specs/a-b/spec.md": adds + fine}},
		{name: "hidden, empty and loose", delta: adds + card, want: "+Card",
			more: tree{"changes/.old/tasks.md": "", "specs/.old/spec.md": shelf, "specs/desk.md": shelf,
				"changes/new/.gitkeep": ""},
			report: []string{"changes/.old/tasks.md:0: it is hidden", "specs/.old/spec.md:0: it is hidden",
				"specs/desk.md",
				"changes/new:0: the change has no file"}},
		{name: "in the archive", delta: adds + card, want: "+Card",
			more: tree{pastFile: "```\n", "changes/archive/2025-01-01-first/specs/desk.md": adds + card,
				"changes/archive/2025-01-01-first/specs/shelf/spec.md": adds + "## Notes\n" + hold},
			report: []string{pastFile + ":1:", "first/specs/desk.md", `"Hold" stands under`}},
		{name: "keys without effect", delta: adds + card, want: "+Card",
			report: []string{"skip_specs", "retire_", "no date"},
			more:   tree{"changes/c/.openspec.yaml": "skip_specs: true\nretire_capabilities: true\ncreated: 1/2/25\n"}},
		{name: "keys in a fence", delta: adds + card, want: "+Card", report: []string{"not valid YAML"},
			more: tree{"changes/c/.openspec.yaml": "```yaml\nschema: own\n```\n"}},
		{name: "a proposal with front matter", delta: adds + card, more: tree{proposal: "---\na: b\n---\n"},
			want:   "+Card",
			report: []string{"cannot stand in change.md"}},
	}...))
}

func TestALinkToDeltasIsAskedAbout(t *testing.T) {
	s := newSandbox(t)
	change := filepath.Join(s.source, "changes", "c")
	if err := os.MkdirAll(change, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(change, "specs")); err != nil {
		t.Fatal(err)
	}
	expectReport(t, s.run(nil), "changes/c/specs:0: it is a link")
	if got := s.draft("c"); got != "?" {
		t.Errorf("the draft is %q", got)
	}
}

func TestAChangeThatChangesNoSpecIsAChore(t *testing.T) {
	const chore = "the draft is a chore"
	runDraftCases(t, []draftCase{
		{name: "a proposal", more: tree{"changes/c/proposal.md": "## Why\n"}, want: "chore", report: []string{chore}},
		{name: "skip_specs", more: tree{"changes/c/.openspec.yaml": "skip_specs: true\n"}, want: "chore",
			report: []string{chore}},
		{name: "an empty section", delta: adds, want: "chore", report: []string{chore}},
		{name: "a note for a delta", delta: "No spec changes.\n", want: "chore", report: []string{"no section", chore}},
		{name: "a removal that is done", delta: removes + card, want: "chore", report: []string{"it removes", chore}},
		{name: "a rename to the same name", delta: renames + rename("Hold", "Hold"), want: "chore",
			report: []string{"has done already", chore}},
		{name: "a rename that is done", delta: renames + rename("Wait", "Hold"), want: "chore",
			report: []string{"has done already", chore}},
	})
}

func TestASpecHasTheRequirementsOfItsRequirementsSection(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		report           []string
	}{
		{"Notes", shelf + "## Notes\n" + card, "Hold Loan", []string{`"Card" stands under`}},
		{"Purpose", "## Purpose\n" + card + shelf, "Hold Loan", []string{`"Card" stands under`}},
		{"a delta's section", shelf + modifies + longHold, "Hold Loan", []string{`"Hold" stands under`}},
		{"a second section", shelf + "## Requirements\n" + card, "Hold Loan Card", []string{"is imported, though"}},
		{"a delta for a spec", adds + card + removes + fine, "Card", []string{"is imported, though", `"Fine" stands`}},
		{"no label", "## Requirements\n### Card\nIt SHALL be.\n" + hold, "Hold", []string{`"Card" is kept as text`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandbox(t)
			expectReport(t, s.run(tree{specFile: c.text}), c.report...)
			var names []string
			for _, r := range specfile.ReadSpec(s.root, "shelf").Requirements {
				names = append(names, r.Name)
			}
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("the spec has %q, want %q", got, c.want)
			}
		})
	}
}

func TestASecondRunAsksAboutWhatTheFirstBrought(t *testing.T) {
	s := newSandbox(t)
	s.run(tree{specFile: shelf, deltaFile: adds + card, "changes/c/specs/desk/spec.md": adds + fine})
	report := s.run(tree{
		specFile:                        "## Requirements\n" + longHold + loan,
		"specs/desk/spec.md":            "## Requirements\n" + fine,
		"changes/a/specs/shelf/spec.md": adds + card,
	})
	expectReport(t, report, "it has changed since", "does not have the text of", `c brings "Card" too`,
		`c adds "Fine" too`)
	if got := s.draft("a"); got != "+Card ??" {
		t.Errorf("the draft is %q", got)
	}
	if desk := specfile.ReadSpec(s.root, "desk").Text; !strings.Contains(desk, "[NEEDS CLARIFICATION: is c done?") {
		t.Errorf("the spec has no question:\n%s", desk)
	}
}

func TestARunThatWasCutOffAsksTheSameQuestions(t *testing.T) {
	s := newSandbox(t)
	s.run(tree{"changes/a/specs/shelf/spec.md": modifies + card, "changes/b/specs/shelf/spec.md": adds + card,
		deltaFile: adds + card})
	for _, lost := range [][]string{{"c"}, {"b", "c"}} {
		for _, id := range lost {
			if err := os.RemoveAll(filepath.Join(s.root, ".dotclaude/spec/changes", id)); err != nil {
				t.Fatal(err)
			}
		}
		s.run(nil)
		if got := s.draft("a") + ", " + s.draft("b") + ", " + s.draft("c"); got != "+Card ?, +Card, +Card ?" {
			t.Errorf("without %v, the drafts became %q", lost, got)
		}
	}
}
