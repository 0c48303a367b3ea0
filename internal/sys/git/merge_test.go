package git

import (
	"strings"
	"testing"
)

func TestMergeTextKeepsBothEditsOrNamesTheConflict(t *testing.T) {
	const base = "one\ntwo\n\nthree"
	for name, c := range map[string]struct{ ours, theirs, want string }{
		"apart":                     {"1\ntwo\n\nthree", "one\ntwo\n\n3", "1\ntwo\n\n3"},
		"neighbouring lines":        {"1\ntwo\n\nthree", "one\n2\n\nthree", "1\n2\n\nthree"},
		"a line below an edit":      {base + "\nfour", "one\ntwo\n\n3", "one\ntwo\n\n3\nfour"},
		"a paragraph below an edit": {"one\ntwo\n\n3", base + "\n\nfour", "one\ntwo\n\n3\n\nfour"},
		"the same edit":             {"one\n2\n\nthree", "one\n2\n\nthree", "one\n2\n\nthree"},
		"one line twice":            {"one\n2\n\nthree", "one\nII\n\nthree", ""},
		"an edit of a deleted line": {"one\n\nthree", "one\n2\n\nthree", ""},
		"two lines at one place":    {base + "\nfour", base + "\nfive", ""},
	} {
		sides := Sides{Ours: c.ours, Base: base, Theirs: c.theirs, OursLabel: "a", TheirsLabel: "b"}
		got, clean, err := MergeText(t.Context(), sides)
		switch {
		case err != nil:
			t.Fatal(err)
		case c.want == "" && (clean || !strings.Contains(got, "<<<<<<< a\n") || strings.Contains(got, "\x1e")):
			t.Errorf("%s: got %q, want a conflict", name, got)
		case c.want != "" && (!clean || got != c.want):
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
