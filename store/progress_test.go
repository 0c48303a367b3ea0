package store

import (
	"slices"
	"testing"
)

func TestStartedGivesTheEventThatPutAPackageInItsState(t *testing.T) {
	shared := chain(Event{}, "a plan planned", "b implement doing", "c verify verified")
	approved := chain(shared[2], "d review approved")
	for want, events := range map[string][]Event{
		"":  shared[:1],
		"c": slices.Concat(shared, chain(shared[2], "d revise verified", "e revise verified")),
		"d": slices.Concat(shared, approved),
		"e": slices.Concat(shared, approved, chain(approved[0], "e revise doing")),
		// Of a fork, the side that counts has it.
		"p": slices.Concat(shared, approved, chain(shared[2], "p review doing", "q revise doing")),
	} {
		s := memory(t)
		importEvents(t, s, events...)
		started, err := s.Started(t.Context())
		if got := ids(started[1]); err != nil || got != want {
			t.Errorf("after %s it is %q (%v), want %q", ids(events), got, err, want)
		}
	}
}
