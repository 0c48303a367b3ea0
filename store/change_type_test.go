package store

import (
	"errors"
	"testing"
)

// retype revises a change of planChange to the type, and proposes no brief.
func (s *timedStore) retype(change Change, to ChangeType) ([]Event, error) {
	s.t.Helper()
	change, err := s.Reread(s.t.Context(), change)
	s.must(err)
	spec, err := s.Spec(s.t.Context(), change)
	s.must(err)
	spec.Type = to
	return s.Revise(s.t.Context(), change, Revision{Spec: spec})
}

func TestOnlyAnotherTypeSendsWorkBack(t *testing.T) {
	s := newTimedStore(t)
	pkg := s.claimed(Claim{})
	s.verified(pkg, "c1", nil)

	if events, err := s.retype(pkg.Change, TypeFeature); err != nil || len(events) > 0 {
		t.Errorf("the default, spelled out, recorded %v (%v)", events, err)
	}
	if _, err := s.retype(pkg.Change, "bug"); !errors.Is(err, ErrInvalid) {
		t.Errorf("an unknown type gave %v", err)
	}
	_, err := s.retype(pkg.Change, TypeFix)
	must(t, err)
	if pkg = s.current(pkg); !pkg.In(StateDoing) {
		t.Errorf("the package is %s", pkg.State)
	}
}

func TestAVerifyThatBeganUnderAnotherTypeIsNotRecorded(t *testing.T) {
	s := newTimedStore(t)
	pkg := s.claimed(Claim{})
	_, err := s.retype(pkg.Change, TypeChore)
	must(t, err)
	_, err = s.Verify(t.Context(), pkg, Evidence{SHA: "c1", Run: &Run{Command: "true"}})
	wantRefusals(t, err, CodeMovedMeanwhile)
}

func TestADonePackageKeepsTheTypeFromBecomingStricter(t *testing.T) {
	for _, c := range []struct {
		from, to ChangeType
		want     []Code
	}{
		{TypeChore, TypeAdopt, []Code{CodeNotShown}},
		{TypeChore, TypeFix, []Code{CodeNotShown}},
		{TypeAdopt, TypeFeature, []Code{CodeNotShown}},
		{TypeFix, TypeFeature, nil},
		{TypeFeature, TypeChore, nil},
	} {
		t.Run(string(c.from+" to "+c.to), func(t *testing.T) {
			s := newTimedStore(t)
			pkg := s.planChange("login", 1)[0]
			_, err := s.retype(pkg.Change, c.from)
			must(t, err)
			s.finish(s.current(pkg))
			_, err = s.retype(pkg.Change, c.to)
			wantRefusals(t, err, c.want...)
		})
	}
}
