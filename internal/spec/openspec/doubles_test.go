package openspec

import (
	"strings"
	"testing"
)

func TestANameThatLooksTheSameIsAsked(t *testing.T) {
	var cases []draftCase
	for _, name := range []string{
		"Hold.", "**Hold**", "`Hold`", "Hold <!-- v2 -->", "Hold\u200b", "Ho\u200bld", "[Hold](a.md)", "Ｈold",
	} {
		cases = append(cases,
			draftCase{name: "adds " + name, delta: adds + requirement(name, "It SHALL wait."), want: "+" + name + " ?",
				report: []string{`has nearly the name of REQ-1, "Hold"`}},
			draftCase{name: "removes " + name, delta: removes + requirement(name, ""), want: "?",
				report: []string{`REQ-1 has nearly that name, "Hold"`}})
	}
	runDraftCases(t, append(cases, []draftCase{
		{name: "renames to it", delta: renames + rename("Loan", "Hold."), want: "~Hold. ?",
			report: []string{"nearly the name of REQ-1"}},
		{name: "renames from it", delta: renames + rename("Hold.", "Loan"), want: "?",
			report: []string{"REQ-1 has nearly that name"}},
		{name: "only corrects it", delta: renames + rename("Hold", "Hold."), want: "~Hold."},
		{name: "another change adds it", delta: adds + requirement("Card.", "It SHALL be."), want: "+Card. ?",
			more: tree{"changes/a/specs/shelf/spec.md": adds + card}, report: []string{`a brings "Card." too`}},
		{name: "two languages", want: "+C++ +C#",
			delta: adds + requirement("C++", "It SHALL build.") + requirement("C#", "It SHALL run.")},
	}...))
}

func TestATextUnderAnotherNameIsAsked(t *testing.T) {
	wait, pass := strings.Replace(hold, "Hold", "Wait", 1), strings.Replace(card, "Card", "Pass", 1)
	runDraftCases(t, []draftCase{
		{name: "a living text", delta: adds + wait, want: "+Wait ?", report: []string{`"Wait" has the text of REQ-1`}},
		{name: "a text that it removes", delta: adds + wait + removes + hold, want: "+Wait -Hold"},
		{name: "twice", delta: adds + card + pass, want: "+Card +Pass ?", report: []string{"c brings the text of"}},
		{name: "in another change", delta: adds + pass, more: tree{"changes/a/specs/shelf/spec.md": adds + card},
			want: "+Pass ?", report: []string{`a brings the text of "Pass" too, as REQ-3`}},
		{name: "no text", delta: adds + "### Requirement: A\n### Requirement: B\n", want: "+A +B"},
	})
}

func TestAnUnknownNameIsLookedForInItsOwnSpecFirst(t *testing.T) {
	other := tree{"specs/bold/spec.md": "## Requirements\n" + hold + card}
	runDraftCases(t, []draftCase{
		{name: "renamed and removed", delta: renames + rename("Hold", "Wait") + removes + hold, more: other,
			want: "~Wait ?", report: []string{`this delta renames it to "Wait" first`}},
		{name: "only in another spec", delta: removes + card, more: other, want: "?",
			report: []string{"REQ-2 of another spec, bold, has that name"}},
	})
}
