package specfile

import "testing"

func TestRenumberChangesWholeIDsOnly(t *testing.T) {
	tests := map[string]string{
		"### REQ-1: Like REQ-2":                      "### REQ-2: Like REQ-30",
		"(REQ-001), `REQ-1`, _REQ-1_, 见REQ-1。":       "(REQ-2), `REQ-2`, _REQ-2_, 见REQ-2。",
		"REQ-10 PREQ-1 REQ-1a req-1 REQ- REQ-":       "REQ-10 PREQ-1 REQ-1a req-1 REQ- REQ-",
		"---\nverify: |\n  t REQ-1\n---\nREQ-1":      "---\nverify: |\n  t REQ-1\n---\nREQ-2",
		"---\nsatisfies:\n- req-1\nid: REQ-1\n---\n": "---\nsatisfies:\n- REQ-2\nid: REQ-1\n---\n",
	}
	for text, want := range tests {
		got := Renumber(text, map[int64]int64{1: 2, 2: 30})
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
