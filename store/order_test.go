package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/sys/lists"
)

// chain returns events of P1 that follow one another from the event after, each given as "id move state".
func chain(after Event, steps ...string) []Event {
	var events []Event
	for _, step := range steps {
		words := strings.Fields(step)
		event := Event{ID: words[0], Package: "P1", Move: words[1], State: words[2]}
		event.From = after.State
		event.Seq = after.Seq + 1
		event.After = after.ID
		events = append(events, event)
		after = event
	}
	return events
}

func ids(events []Event) string {
	return strings.Join(lists.Map(events, func(e Event) string { return e.ID }), " ")
}

func importEvents(t *testing.T, s *Store, events ...Event) {
	t.Helper()
	first := Event{ID: "o", Seq: 1, State: Draft, Move: "specify"}
	history := History{Origin: "o", ID: "a", Events: append([]Event{first}, events...)}
	if _, err := s.Import(t.Context(), Import{Histories: slices.Values([]History{history})}); err != nil {
		t.Fatal(err)
	}
}

func firstPackage(t *testing.T, s *Store) Package {
	t.Helper()
	pkg, err := s.Package(t.Context(), Change{Key: 1}, "P1")
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestAReopenOutranksDoneAndALongerHistory(t *testing.T) {
	shared := chain(Event{}, "a plan planned", "b implement doing")
	merged := chain(shared[1], "c verify verified", "d review approved", "e merge done", "f reopen doing")
	longer := chain(shared[1],
		"p verify doing", "q verify doing", "r verify verified", "s review approved", "t merge done")
	for _, sides := range [][][]Event{{merged, longer}, {longer, merged}} {
		s := memory(t)
		importEvents(t, s, slices.Concat(shared, sides[0])...)
		importEvents(t, s, slices.Concat(shared, sides[1])...)
		pkg := firstPackage(t, s)
		events, err := s.PackageEvents(t.Context(), pkg)
		if got := ids(Lineage(events, "P1")); err != nil || !pkg.In(StateDoing) || got != "a b c d e f" {
			t.Errorf("it is %s after %s (%v)", pkg.State, got, err)
		}
	}
}

func TestTheOrderIsTheSameHoweverEventsArriveAndIsThatOfTheFirstRelease(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	states := []string{Planned, Doing, Verified, Approved, Done, Blocked, Canceled}
	for range 40 {
		var events []Event
		for i := range 12 {
			events = append(events, Event{
				ID: fmt.Sprint("e", i), Package: "P1",
				Seq: 1 + random.Int64N(4), State: states[random.IntN(len(states))],
			})
		}
		want := ids(Order(events))
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		if got := ids(Order(events)); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		s := memory(t)
		importEvents(t, s, events...)
		const byStanding = "SELECT group_concat(id, ' ' ORDER BY standing) FROM events WHERE package <> ''"
		table, err := s.Query(t.Context(), byStanding)
		if err != nil || table.Rows[0][0] != want {
			t.Fatalf("the released schema has %v (%v), want %s", table.Rows, err, want)
		}
	}
}

func TestADonePackageHasTheBriefOfItsOwnSideOfAFork(t *testing.T) {
	covering := func(event Event, digest string) Event {
		event.Brief = &Brief{Covers: map[string]string{"REQ-1": digest}}
		return event
	}
	for name, test := range map[string]struct {
		// withoutAfter leaves the events as the first release wrote them.
		withoutAfter, builtOnRevision bool
		want                          string
	}{
		"built on the old wording": {want: "five"},
		"built on the new wording": {builtOnRevision: true, want: "three"},
		"nothing says on which":    {withoutAfter: true, builtOnRevision: true, want: "five"},
	} {
		shared := chain(Event{}, "a plan planned", "b implement doing")
		shared[0] = covering(shared[0], "five")
		revised := covering(chain(shared[1], "r revise doing")[0], "three")
		failed := chain(shared[1], "f verify doing")[0]
		base := failed
		if test.builtOnRevision {
			base = revised
		}
		built := chain(base, "v verify verified", "w review approved", "x merge done")
		events := slices.Concat(shared, []Event{revised, failed}, built)
		for i := range events {
			if test.withoutAfter {
				events[i].After = ""
			}
		}
		s := memory(t)
		importEvents(t, s, events...)
		if got := firstPackage(t, s).Covers["REQ-1"]; got != test.want {
			t.Errorf("%s: it covers %s", name, got)
		}
		// The first release stored the last wording of either side. A sync with no new event corrects that.
		if _, err := s.pool.ExecContext(t.Context(), `UPDATE packages SET covers = '{"REQ-1":"wrong"}'`); err != nil {
			t.Fatal(err)
		}
		importEvents(t, s, events...)
		if got := firstPackage(t, s).Covers["REQ-1"]; got != test.want {
			t.Errorf("%s: after another sync it covers %s", name, got)
		}
	}
}
