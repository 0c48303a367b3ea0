package store

import (
	"reflect"
	"testing"
)

func TestProseHasEachBriefAndOnlyTheEventsThatSaySomething(t *testing.T) {
	s := newTimedStore(t)
	packages := s.planChange("login", 1)
	s.planChange("signup", 2)
	_, err := s.Implement(t.Context(), packages[1], Claim{Note: "mind the tabs"})
	s.must(err)

	prose, err := s.Prose(t.Context(), packages[0].Change)
	want := Prose{
		Briefs:  []BriefText{{PackageID: "P1"}, {PackageID: "P2"}},
		Remarks: []Remark{{PackageID: "P2", Note: "mind the tabs"}},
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
		want := []Remark{{PackageID: "P1", Note: "from a"}, {PackageID: "P1", Note: "from b"}}
		if err != nil || !reflect.DeepEqual(prose.Remarks, want) {
			t.Errorf("got %+v (%v)", prose.Remarks, err)
		}
	}
}
