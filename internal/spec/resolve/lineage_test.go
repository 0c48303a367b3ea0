package resolve

import "testing"

func TestTheJournalsSayWhichWordingIsLater(t *testing.T) {
	w := func(digest string) wording { return wording{"REQ-1", digest} }
	l := lineage{w("a"): {w("b"), w("rival")}, w("b"): {w("c")}, w("c"): {w("")}, w("x"): {w("y")}, w("y"): {w("x")}}
	for _, c := range []struct {
		ours, theirs string
		want         verdict
	}{
		{"c", "a", oursIsLater},
		{"a", "", theirsIsLater},
		{"c", "rival", diverged},
		{"x", "y", diverged},
		{"b", "another requirement", unrelated},
	} {
		if got := l.judge(w(c.ours), w(c.theirs)); got != c.want {
			t.Errorf("%q against %q: got %d, want %d", c.ours, c.theirs, got, c.want)
		}
	}
}
