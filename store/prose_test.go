package store

import (
	"reflect"
	"testing"

	"dotclaude/internal/sys/lists"
)

func TestProseHasEachBriefAndOnlyTheEventsThatSaySomething(t *testing.T) {
	s := newTimedStore(t)
	packages := s.planChange("login", 1)
	s.planChange("signup", 2)
	events, err := s.Implement(t.Context(), packages[1], Claim{Note: "mind the tabs"})
	s.must(err)

	prose, err := s.Prose(t.Context(), packages[0].Change)
	want := Prose{
		Briefs:  []BriefText{{PackageID: "P1"}, {PackageID: "P2"}},
		Remarks: []Remark{{PackageID: "P2", Note: "mind the tabs", EventID: events[len(events)-1].ID}},
	}
	if err != nil || !reflect.DeepEqual(prose, want) {
		t.Errorf("got %+v (%v)", prose, err)
	}
}

func TestRemarksAreInTheSameOrderInEveryClone(t *testing.T) {
	a := newClone(t)
	b := a.clone()
	a.moved(a.Block(t.Context(), a.pkg(), "from a"))
	b.moved(b.Drop(t.Context(), b.pkg(), "from b"))
	a.pull(b)
	b.pull(a)
	for _, c := range []*clone{a, b} {
		prose, err := c.Prose(t.Context(), c.change())
		notes := lists.Map(prose.Remarks, func(r Remark) string { return r.PackageID + " " + r.Note })
		if err != nil || !reflect.DeepEqual(notes, []string{"P1 from a", "P1 from b"}) {
			t.Errorf("got %+v (%v)", prose.Remarks, err)
		}
	}
}
