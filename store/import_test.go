package store

import (
	"fmt"
	"slices"
	"testing"
)

func TestClonesSettleAForkTheSameWayInAnyOrder(t *testing.T) {
	event := func(id string, seq int64, state State) Event {
		return Event{ID: id, Package: "P1", Seq: seq, State: string(state)}
	}
	for name, fork := range map[string][2]Event{
		"done beats canceled":            {event("a", 2, StateDone), event("b", 9, StateCanceled)},
		"canceled beats a higher seq":    {event("a", 2, StateCanceled), event("b", 9, StateApproved)},
		"the higher seq wins":            {event("a", 10, StateApproved), event("b", 9, StateBlocked)},
		"a reject beats an approval":     {event("a", 4, StateDoing), event("b", 4, StateApproved)},
		"blocked is the least advanced":  {event("a", 2, StateBlocked), event("b", 2, StatePlanned)},
		"verified is less than approved": {event("a", 4, StateVerified), event("b", 4, StateApproved)},
	} {
		winner, loser := fork[0], fork[1]
		for _, order := range [][2]Event{{winner, loser}, {loser, winner}} {
			s := memory(t)
			importEvents(t, s, order[0])
			importEvents(t, s, order[1])
			state := queryValue(t, s, "SELECT state FROM v_packages")
			if state != winner.State {
				t.Errorf("%s, importing %s first: the package is %v", name, order[0].State, state)
			}
		}
	}
}

// provenHistory returns the events of a package that passed every gate.
func provenHistory() []Event {
	event := func(seq int64, move Move, from, to State, sha string) Event {
		return Event{
			ID: fmt.Sprint(seq), Package: "P1", Seq: seq,
			Move: string(move), From: string(from), State: string(to), SHA: sha,
		}
	}
	verify := event(3, MoveVerify, StateDoing, StateVerified, "abc")
	verify.Verify = &Run{Command: "true"}
	return []Event{
		event(1, MovePlan, "", StatePlanned, ""),
		event(2, MoveImplement, StatePlanned, StateDoing, ""),
		verify,
		event(4, MoveReview, StateVerified, StateApproved, "abc"),
		event(5, MoveMerge, StateApproved, StateDone, "abc"),
	}
}

func TestProofNeedsEachLinkOfTheChain(t *testing.T) {
	for name, test := range map[string]struct {
		edit   func(events []Event)
		proven int64
	}{
		"whole":                      {func([]Event) {}, 1},
		"imported in reverse":        {func(e []Event) { slices.Reverse(e) }, 1},
		"verified without a commit":  {func(e []Event) { e[2].SHA, e[3].SHA = "", "" }, 0},
		"verified with exit 1":       {func(e []Event) { e[2].Verify.Exit = 1 }, 0},
		"approved at another commit": {func(e []Event) { e[3].SHA = "other" }, 0},
		"a claimed earlier state":    {func(e []Event) { e[3].State, e[3].Verdict = Doing, Reject }, 0},
	} {
		events := provenHistory()
		test.edit(events)
		s := memory(t)
		importEvents(t, s, events...)
		proven := queryValue(t, s, "SELECT proven FROM v_packages WHERE state = 'done'")
		if proven != test.proven {
			t.Errorf("%s: proven is %v", name, proven)
		}
	}
}
