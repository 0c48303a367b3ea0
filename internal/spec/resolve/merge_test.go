package resolve

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dotclaude/internal/spec/specfile"
)

const (
	specFile   = ".dotclaude/spec/specs/auth.md"
	proofsFile = ".dotclaude/spec/proofs/auth.yaml"
)

// spec writes a living spec. A word such as "2b" is REQ-2 with the text b, and any other part is taken as it is.
func spec(parts ...string) string {
	text := specfile.Head("spec", "capability", "auth") + "\n# auth\n"
	for _, part := range parts {
		if rest := strings.TrimLeft(part, "0123456789"); rest != part {
			part = fmt.Sprintf("### REQ-%s: Name\n\n%s", strings.TrimSuffix(part, rest), rest)
		}
		text += "\n" + part + "\n"
	}
	return text
}

func withoutJournals() *referee { return newReferee(func() lineage { return nil }) }

func TestTheMergeIsTheSameWhicheverSideIsOurs(t *testing.T) {
	const fence = "1a\n\n```\n### REQ-9: Only an example\n<<<<<<< HEAD\n```"
	cases := []struct{ name, file, base, ours, theirs, want, left string }{
		{"both add", specFile, spec("1a"), spec("1a", "10a"), spec("1a", "9a"), spec("1a", "9a", "10a"), ""},
		{"both create", specFile, "", spec("2a"), spec("1a"), spec("1a", "2a"), ""},
		{"both add the same", specFile, spec(), spec("1a"), spec("1a", "2a"), spec("1a", "2a"), ""},
		{"one number twice", specFile, spec(), spec("1b"), spec("1a"), spec("1a", "1b"), ""},
		{"edit beside a removal", specFile, spec("1a", "2a"), spec("1b", "2a"), spec("1a"), spec("1b"), ""},
		{"code is text", specFile, spec(fence), spec(fence, "2a"), spec(fence, "3a"), spec(fence, "2a", "3a"), ""},
		{"moved", specFile, spec("1a", "2a"), spec("2a", "1a"), spec("1b", "2a"), spec("2a", "1b"), ""},
		{
			"a heading takes in no stranger", specFile,
			spec("1a"), spec("1a", "## Old", "2a"), spec("1a", "3a"), spec("1a", "3a", "## Old", "2a"), "",
		},
		{"prose", specFile, spec("a\nb"), spec("A\nb", "1a"), spec("a\nB"), spec("A\nB", "1a"), ""},
		{"no last line end", specFile, spec(), strings.TrimSpace(spec("1a")), spec("2a"), spec("1a", "2a"), ""},
		{"deleted and added to", specFile, spec("1a"), "", spec("1a", "2a"), spec("2a"), ""},
		{"deleted and shortened", specFile, spec("1a", "2a"), "", spec("1a"), "", ""},
		{"deleted and edited", specFile, spec("1a"), "", spec("1b"), "", "both sides changed REQ-1"},
		{"both edit", specFile, spec("1a"), spec("1b"), spec("1c"), "", "both sides changed REQ-1"},
		{"both edit prose", specFile, spec("## N\na"), spec("## N\nb"), spec("## N\nc"), "", "the text at `## N`"},
		{"an open fence", specFile, spec(), spec("1a\n```"), spec("2a"), "", "one side cannot be read"},
		{
			"proofs keep comments", proofsFile,
			"# All\n\nREQ-1: A\n", "# All\n\nREQ-1: A\n\n# Why\nREQ-3: C\n",
			"# All\n\nREQ-1: B\n\nREQ-2:\n  - B\n  # Too\n",
			"# All\n\nREQ-1: B\n\nREQ-2:\n  - B\n  # Too\n\n# Why\nREQ-3: C\n", "",
		},
		{"proofs of one", proofsFile, "REQ-1: A\n", "REQ-1: B\n", "REQ-1: C\n", "", "the tests of REQ-1"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, texts := range []sides{{c.base, c.ours, c.theirs}, {c.base, c.theirs, c.ours}} {
				got, reasons, err := withoutJournals().merge(t.Context(), c.file, texts)
				if err != nil {
					t.Fatal(err)
				}
				asNamed := (len(reasons) == 0) == (c.left == "") && strings.Contains(fmt.Sprint(reasons), c.left)
				if got != c.want || !asNamed {
					t.Errorf("got %v and\n%s\nwant %q and\n%s", reasons, got, c.left, c.want)
				}
			}
		})
	}
}

func TestEditsOfDifferentRequirementsAllSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		var base, ours, theirs, want []string
		for number := 1; number <= 8; number++ {
			pick := func() []string {
				return [][]string{nil, {fmt.Sprint(number, "a")}, {fmt.Sprint(number, "b")}}[random.IntN(3)]
			}
			before, after := pick(), pick()
			base, want = append(base, before...), append(want, after...)
			if random.IntN(2) == 0 {
				ours, theirs = append(ours, after...), append(theirs, before...)
			} else {
				ours, theirs = append(ours, before...), append(theirs, after...)
			}
		}
		texts := sides{spec(base...), spec(ours...), spec(theirs...)}
		got, reasons, err := withoutJournals().merge(t.Context(), specFile, texts)
		if got != spec(want...) || len(reasons) > 0 || err != nil {
			t.Fatalf("%v, %v and %v gave %v %v\n%s", base, ours, theirs, reasons, err, got)
		}
	}
}

func TestJournalsKeepEveryLine(t *testing.T) {
	// A line of the original's log has no id, so one that is repeated may be a second event.
	got := unite("head\nsame\nours\n{\"torn", "head\nsame\nsame\ntheirs")
	if want := "head\nsame\nours\n{\"torn\nsame\ntheirs\n"; got != want {
		t.Errorf("got %q", got)
	}
}
