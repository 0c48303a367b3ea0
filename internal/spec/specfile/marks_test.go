package specfile

import "testing"

func TestOnlyAMarkWithAReasonExemptsFromProof(t *testing.T) {
	for text, want := range map[string]string{
		"It prints. [UNTESTED: needs a\n  printer]": "needs a printer",
		"[untested\u00a0：needs `lp`]":               "needs `lp`",
		"`[UNTESTED: a]` [UNTESTED: b]":             "b",
		"<!-- [UNTESTED: a] -->":                    "",
		"[UNTESTED] [UNTESTED: ]":                   "",
		"[UNTESTED: never closed":                   "",
	} {
		if got := Untested(text); got != want {
			t.Errorf("%q is exempt for %q, want %q", text, got, want)
		}
	}
}
