package store

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"dotclaude/internal/sys/lists"
)

// clone is one of several stores that share a clock and the change login, which has the package P1.
type clone struct {
	*Store
	t   *testing.T
	now *time.Time
}

// newClone has P1 in progress, for REQ-1 in the wording "five".
func newClone(t *testing.T) *clone {
	c := emptyClone(t, new(time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)))
	_, _, err := c.Begin(t.Context(), "login", "", Spec{Size: Medium})
	must(t, err)
	c.revise(text(1, "five"))
	c.moved(c.Implement(t.Context(), c.pkg(), Claim{}))
	return c
}

func emptyClone(t *testing.T, now *time.Time) *clone {
	s, err := InMemory(t.Context(), Options{Now: func() time.Time {
		*now = now.Add(time.Second)
		return *now
	}})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return &clone{Store: s, t: t, now: now}
}

func text(number int64, digest string) Requirement {
	return Requirement{Number: number, Capability: "login", Name: "Lockout", Digest: digest}
}

func (c *clone) clone() *clone {
	other := emptyClone(c.t, c.now)
	other.pull(c)
	return other
}

// withoutAfter gives an event as the first release imports it.
func withoutAfter(event Event) Event {
	event.After = ""
	return event
}

// ofFirstRelease gives an event as the first release writes it.
func ofFirstRelease(event Event) Event {
	if event.Is(MoveVerify, MoveReview, MoveMerge, MoveArchive) {
		event.Spec = nil
		event.Brief = nil
	}
	return withoutAfter(event)
}

func unchanged(event Event) Event { return event }

func (c *clone) pull(from *clone) { c.pullAs(unchanged, from) }

func (c *clone) pullAs(convert func(Event) Event, sources ...*clone) {
	for _, from := range sources {
		change := from.change()
		events, err := from.Events(c.t.Context(), change)
		must(c.t, err)
		history := History{Origin: change.Origin, ID: change.ID, Events: lists.Map(events, convert)}
		_, err = c.Import(c.t.Context(), Import{Histories: slices.Values([]History{history})})
		must(c.t, err)
	}
}

func (c *clone) moved(_ []Event, err error) {
	c.t.Helper()
	must(c.t, err)
}

func (c *clone) change() Change {
	change, err := c.Reread(c.t.Context(), Change{Key: 1})
	must(c.t, err)
	return change
}

func (c *clone) pkg() Package {
	pkg, err := c.Package(c.t.Context(), c.change(), "P1")
	must(c.t, err)
	return pkg
}

func (c *clone) revise(requirements ...Requirement) {
	c.t.Helper()
	brief := Brief{Verify: "true", Satisfies: lists.Map(requirements, Requirement.ID)}
	c.moved(c.Revise(c.t.Context(), c.change(), Revision{
		Spec:   Spec{Size: Medium, Verify: "true", Requirements: requirements},
		Briefs: []Proposal{{ID: "P1", Brief: brief}},
	}))
}

func (c *clone) renumber(from, to int64) {
	numbers := map[int64]int64{from: to}
	c.moved(c.Restate(c.t.Context(), Restatement{Change: c.change(), Move: "renumber", Note: "n", Numbers: numbers}))
}

func (c *clone) rebase(number int64, digest string) {
	reword := func(r Requirement) Requirement {
		if r.Number == number {
			r.Digest = digest
		}
		return r
	}
	c.moved(c.Restate(c.t.Context(), Restatement{Change: c.change(), Move: "rebase", Note: "r", Requirement: reword}))
}

func passedAtABC() Evidence { return Evidence{SHA: "abc", Run: &Run{Command: "true"}} }

func (c *clone) verify() { c.moved(c.Verify(c.t.Context(), c.pkg(), passedAtABC())) }

func (c *clone) approve() {
	c.verify()
	c.moved(c.Review(c.t.Context(), c.pkg(), Verdict{Approve: true, SHA: "abc"}))
}

func (c *clone) build() {
	c.approve()
	c.moved(c.Merge(c.t.Context(), c.pkg(), passedAtABC()))
}

func (c *clone) archive() {
	c.moved(c.Accept(c.t.Context(), c.change()))
	c.moved(c.Archive(c.t.Context(), c.change(), "archive/2030-01-01-login", Living{}))
}

// storeCovers gives P1 the wording that the first release would have stored.
func (c *clone) storeCovers(digest string) {
	_, err := c.pool.ExecContext(c.t.Context(), `UPDATE packages SET covers = json_object('REQ-1', ?)`, digest)
	must(c.t, err)
}

func (c *clone) wantCovers(want string) {
	c.t.Helper()
	if got := fmt.Sprint(c.pkg().Covers); got != "map["+want+"]" {
		c.t.Errorf("P1 covers %s, want %s", got, want)
	}
	must(c.t, c.CheckWording(c.t.Context(), c.change()))
}

func (c *clone) wantDelivered(want ...string) {
	c.t.Helper()
	deliveries, err := c.Deliveries(c.t.Context())
	must(c.t, err)
	if got := lists.Map(deliveries, func(d Delivery) string { return d.Digest }); !slices.Equal(got, want) {
		c.t.Errorf("delivered %v, want %v", got, want)
	}
}

func wantRefusal(t *testing.T, err error, code Code) {
	t.Helper()
	if refused, ok := errors.AsType[*Refused](err); !ok || !refused.Has(string(code)) {
		t.Errorf("got %v, want %s", err, code)
	}
}

// inEveryForm checks a new clone of both sides, whichever release wrote or imported their events.
func inEveryForm(a, b *clone, check func(*clone)) {
	for _, convert := range []func(Event) Event{unchanged, withoutAfter, ofFirstRelease} {
		c := emptyClone(a.t, a.now)
		c.pullAs(convert, a, b)
		check(c)
	}
}

func TestALostRestatementLeavesALaterWordingAlone(t *testing.T) {
	for name, test := range map[string]struct {
		later []Requirement
		want  string
	}{
		"the old number has a new use": {[]Requirement{text(1, "nine"), text(2, "five")}, "REQ-1:nine REQ-2:five"},
		"the renumbering is undone":    {[]Requirement{text(1, "five")}, "REQ-1:five"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newClone(t)
			b := a.clone()
			a.approve()
			b.renumber(1, 2)
			b.pull(a)
			b.wantCovers("REQ-2:five")
			b.revise(test.later...)
			b.build()
			inEveryForm(a, b, func(c *clone) { c.wantCovers(test.want) })
		})
	}
}

func TestLostRestatementsKeepADelivery(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.build()
	a.archive()
	b.rebase(1, "five, merged")
	b.renumber(1, 2)
	inEveryForm(a, b, func(c *clone) {
		c.wantCovers("REQ-2:five, merged")
		c.wantDelivered("five, merged")
	})
}

func TestALostRebaseOfAnotherWordingDeliversNothing(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.build()
	b.revise(text(1, "three"))
	b.rebase(1, "three, merged")
	inEveryForm(a, b, func(c *clone) { c.wantCovers("REQ-1:five") })
}

func TestAnArchiveDeliversTheWordingThatWasBuilt(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.build()
	a.archive()
	b.revise(text(1, "three"))
	inEveryForm(a, b, func(c *clone) {
		c.wantCovers("REQ-1:five")
		c.wantDelivered("five")
	})
}

func TestAStoreWithTheWordingOfTheWrongSideArchivesNothingUnbuilt(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.build()
	b.revise(text(1, "three"))
	b.pullAs(ofFirstRelease, a)
	b.storeCovers("three")
	wantRefusal(t, b.CheckWording(t.Context(), b.change()), CodeUnsynced)
	b.archive()
	b.wantDelivered()
	inEveryForm(a, b, func(c *clone) { c.wantDelivered() })
}

func TestAStoreWithTheWordingOfTheWrongSideMergesNothing(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.approve()
	b.revise(text(1, "three"))
	b.pullAs(ofFirstRelease, a)
	b.storeCovers("three")
	wantRefusal(t, b.CanMerge(t.Context(), b.pkg()), CodeUnsynced)
}

func TestOfTwoRevisionsOnlyOneThatWasSurelyBuiltIsCredited(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.revise(text(1, "four"))
	b.revise(text(1, "three"))
	a.build()
	want := []string{"four", "four", unknownWording}
	inEveryForm(a, b, func(c *clone) {
		c.wantCovers("REQ-1:" + want[0])
		want = want[1:]
	})
}

func TestARebaseTellsRequirementsWithOneTextApart(t *testing.T) {
	a := newClone(t)
	a.revise(text(1, "five"), text(2, "five"))
	a.build()
	a.rebase(1, "five, merged")
	a.wantCovers("REQ-1:five, merged REQ-2:five")
}

func TestAVerifyIsNotRecordedForABriefThatASyncBroughtMeanwhile(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	for range 2 {
		a.moved(a.Verify(t.Context(), a.pkg(), Evidence{SHA: "abc", Run: &Run{Command: "true", Exit: 1}}))
	}
	b.revise(text(1, "three"))
	seen := a.pkg()
	a.pull(b)
	_, err := a.Verify(t.Context(), seen, passedAtABC())
	wantRefusal(t, err, CodeMovedMeanwhile)
}
