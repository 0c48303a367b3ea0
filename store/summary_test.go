package store

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"
)

func (s *timedStore) finish(pkg Package) {
	s.t.Helper()
	ctx := s.t.Context()
	afterMove := func(_ []Event, err error) {
		s.t.Helper()
		s.must(err)
		pkg.Change, err = s.Reread(ctx, pkg.Change)
		s.must(err)
		pkg, err = s.Package(ctx, pkg.Change, pkg.ID)
		s.must(err)
	}
	evidence := Evidence{SHA: "abc", Run: &Run{Command: "true"}}
	afterMove(s.Implement(ctx, pkg, Claim{}))
	afterMove(s.Verify(ctx, pkg, evidence))
	afterMove(s.Review(ctx, pkg, Verdict{Approve: true, SHA: evidence.SHA}))
	afterMove(s.Merge(ctx, pkg, evidence))
}

func TestASummaryCountsOneChangesPackagesAndAllLiveRuns(t *testing.T) {
	s := newTimedStore(t)
	wantSummary := func(change Change, want Summary) {
		t.Helper()
		got, err := s.Summary(t.Context(), change)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
	wantSummary(Change{}, Summary{})

	login := s.planChange("login", 1)
	s.planChange("signup", 2)
	s.finish(login[0])
	later := s.now.Add(time.Minute)
	s.saveRuns(AgentRun{ExpiresAt: later}, AgentRun{ExpiresAt: s.now}, AgentRun{ExpiresAt: later, Outcome: AgentKilled})
	last := UsageSample{At: later, SevenDay: &UsageWindow{Used: 40, ResetsAt: later}}
	s.addUsage(UsageSample{At: s.now}, last)
	wantSummary(login[0].Change, Summary{Packages: 2, Done: 1, LiveRuns: 1, LastUsage: &last})
	wantSummary(Change{}, Summary{LiveRuns: 1, LastUsage: &last})
}

func TestEventCountsAgreeWithEvents(t *testing.T) {
	s := newTimedStore(t)
	packages := slices.Concat(s.planChange("login", 1), s.planChange("signup", 2))
	s.finish(packages[0])
	counts, err := s.EventCounts(t.Context())
	s.must(err)
	for _, pkg := range packages {
		events, err := s.Events(t.Context(), pkg.Change)
		if err != nil || counts[pkg.Change.Key] != len(events) {
			t.Errorf("%s has %d events, and the counts are %v (%v)", pkg.Change.ID, len(events), counts, err)
		}
	}
}

func TestTheLastFinishIsNoOlderThanAskedFor(t *testing.T) {
	s := newTimedStore(t)
	s.finish(s.planChange("login", 1)[1])
	got, err := s.LastFinish(t.Context(), s.now)
	if err != nil || got != (Finish{ChangeID: "login", PackageID: "P2"}) {
		t.Errorf("got %+v (%v)", got, err)
	}
	_, err = s.LastFinish(t.Context(), s.now.Add(time.Millisecond))
	if !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestRecentReturnsNoChangeForALimitBelowOne(t *testing.T) {
	s := newTimedStore(t)
	s.planChange("login", 1)
	for _, limit := range []int{0, -1} {
		changes, err := s.Recent(t.Context(), limit)
		s.must(err)
		if len(changes) > 0 {
			t.Errorf("with the limit %d, it returns %v", limit, changes)
		}
	}
}
