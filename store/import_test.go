package store

import (
	"slices"
	"testing"
)

func TestClonesSettleAForkTheSameWayInAnyOrder(t *testing.T) {
	event := func(id string, seq int64, state string) Event {
		return Event{ID: id, Package: "P1", Seq: seq, State: state}
	}
	for name, fork := range map[string][2]Event{
		"done beats canceled":            {event("a", 2, Done), event("b", 9, Canceled)},
		"canceled beats a higher seq":    {event("a", 2, Canceled), event("b", 9, Approved)},
		"the higher seq wins":            {event("a", 10, Approved), event("b", 9, Blocked)},
		"a reject beats an approval":     {event("a", 4, Doing), event("b", 4, Approved)},
		"blocked is the least advanced":  {event("a", 2, Blocked), event("b", 2, Planned)},
		"verified is less than approved": {event("a", 4, Verified), event("b", 4, Approved)},
	} {
		for _, order := range [][2]Event{fork, {fork[1], fork[0]}} {
			s := memory(t)
			for _, met := range order {
				history := History{Origin: "o", ID: "a", Events: []Event{{ID: "o", Seq: 1, State: Draft, Move: "specify"}, met}}
				if _, err := s.Import(t.Context(), Import{Histories: slices.Values([]History{history})}); err != nil {
					t.Fatal(err)
				}
			}
			if table, err := s.Query(t.Context(), "SELECT state FROM v_packages"); err != nil || table.Rows[0][0] != fork[0].State {
				t.Errorf("%s, meeting %s first: %v (%v)", name, order[0].State, table.Rows, err)
			}
		}
	}
}

func TestProofNeedsEachLinkOfTheChain(t *testing.T) {
	for name, test := range map[string]struct {
		edit   func(events []Event)
		proven int64
	}{
		"whole":                      {func([]Event) {}, 1},
		"met in reverse":             {func(e []Event) { slices.Reverse(e) }, 1},
		"verified without a commit":  {func(e []Event) { e[2].SHA, e[3].SHA = "", "" }, 0},
		"verified with exit 1":       {func(e []Event) { e[2].Verify.Exit = 1 }, 0},
		"approved at another commit": {func(e []Event) { e[3].SHA = "other" }, 0},
		"a claimed earlier state":    {func(e []Event) { e[3].State, e[3].Verdict = Doing, "reject" }, 0},
	} {
		events := []Event{
			{ID: "1", Package: "P1", Seq: 1, Move: "plan", State: Planned},
			{ID: "2", Package: "P1", Seq: 2, Move: "implement", From: Planned, State: Doing},
			{ID: "3", Package: "P1", Seq: 3, Move: "verify", From: Doing, State: Verified, SHA: "abc", Verify: &Run{Command: "true"}},
			{ID: "4", Package: "P1", Seq: 4, Move: "review", From: Verified, State: Approved, SHA: "abc"},
			{ID: "5", Package: "P1", Seq: 5, Move: "merge", From: Approved, State: Done, SHA: "abc"},
		}
		test.edit(events)
		s := memory(t)
		history := History{Origin: "o", ID: "a", Events: append(events, Event{ID: "o", Seq: 1, State: Draft, Move: "specify"})}
		if _, err := s.Import(t.Context(), Import{Histories: slices.Values([]History{history})}); err != nil {
			t.Fatal(err)
		}
		if table, err := s.Query(t.Context(), "SELECT proven FROM v_packages WHERE state = 'done'"); err != nil || table.Rows[0][0] != test.proven {
			t.Errorf("%s: proven is %v (%v)", name, table.Rows, err)
		}
	}
}
