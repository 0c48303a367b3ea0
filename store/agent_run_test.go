package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func (s *timedStore) saveRuns(runs ...AgentRun) {
	s.t.Helper()
	for _, run := range runs {
		s.must(s.UpdateAgents(s.t.Context(), func(tx *AgentTx) error { return tx.SaveRun(s.t.Context(), run) }))
	}
}

func (s *timedStore) runs(filter AgentRunFilter) []AgentRun {
	s.t.Helper()
	runs, err := s.AgentRuns(s.t.Context(), filter)
	s.must(err)
	return runs
}

func TestAnAgentRunIsReadAsItWasSaved(t *testing.T) {
	s := newTimedStore(t)
	want := AgentRun{
		Session: "session", ToolUse: "spawn", AgentID: "a1", Agent: "implementer", Model: "model", Worktree: "/work",
		PackageKey: s.planChange("login", 1)[1].Key, Claims: true,
		Turns: 3, ContextTokens: 4000, Warned: true, Outcome: AgentFailed,
		StartedAt: s.now, SeenAt: s.now.Add(time.Millisecond), ExpiresAt: s.now.Add(time.Hour),
	}
	s.saveRuns(want)
	want.Key = 1
	want.ChangeID = "login"
	want.PackageID = "P2"
	got := s.runs(AgentRunFilter{})
	if !slices.Equal(got, []AgentRun{want}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFilterSelectsTheRunsThatMeetAllItsConditions(t *testing.T) {
	s := newTimedStore(t)
	login := s.planChange("login", 1)
	signup := s.planChange("signup", 2)
	minute := func(n time.Duration) time.Time { return s.now.Add(n * time.Minute) }
	s.saveRuns(
		AgentRun{Agent: "working", PackageKey: login[1].Key, Claims: true, StartedAt: minute(-2), ExpiresAt: minute(1)},
		AgentRun{Agent: "expired", PackageKey: login[0].Key, Claims: true, StartedAt: minute(-5), ExpiresAt: minute(0)},
		AgentRun{Agent: "reviewing", PackageKey: login[0].Key, StartedAt: minute(-4), ExpiresAt: minute(1)},
		AgentRun{Agent: "ended", PackageKey: signup[0].Key, StartedAt: minute(-3), Outcome: AgentCompleted},
		AgentRun{Agent: "exploring", StartedAt: minute(-1), ExpiresAt: minute(1)},
	)
	for _, test := range []struct {
		filter AgentRunFilter
		want   string
	}{
		{AgentRunFilter{Live: true}, "reviewing:login/P1 working:login/P2 exploring:/"},
		{AgentRunFilter{Since: minute(-3)}, "ended:signup/P1 working:login/P2 exploring:/"},
		{AgentRunFilter{Change: login[0].Change}, "expired:login/P1 reviewing:login/P1 working:login/P2"},
		{AgentRunFilter{Change: login[0].Change, Claims: true}, "expired:login/P1 working:login/P2"},
		{AgentRunFilter{Change: login[0].Change, Since: minute(-2)}, "working:login/P2"},
		{AgentRunFilter{Package: login[0]}, "expired:login/P1 reviewing:login/P1"},
		{AgentRunFilter{Package: login[0], Live: true}, "reviewing:login/P1"},
		{AgentRunFilter{Package: login[0], Change: signup[0].Change}, ""},
	} {
		var got []string
		for _, run := range s.runs(test.filter) {
			got = append(got, fmt.Sprintf("%s:%s/%s", run.Agent, run.ChangeID, run.PackageID))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestAnIDFindsItsNewestRunAndAnEmptyOneNone(t *testing.T) {
	s := newTimedStore(t)
	s.saveRuns(AgentRun{AgentID: "a1", ToolUse: "spawn"}, AgentRun{AgentID: "a1"}, AgentRun{})
	s.must(s.UpdateAgents(t.Context(), func(tx *AgentTx) error {
		run, err := tx.RunByAgentID(t.Context(), "a1")
		if err != nil || run.Key != 2 {
			t.Errorf("the agent has %+v (%v)", run, err)
		}
		if _, err := tx.RunByAgentID(t.Context(), ""); !errors.Is(err, ErrNotFound) {
			t.Errorf("an empty agent id gives %v", err)
		}
		if _, err := tx.RunByToolUse(t.Context(), ""); !errors.Is(err, ErrNotFound) {
			t.Errorf("an empty tool use gives %v", err)
		}
		return nil
	}))
}

func TestAClaimAndItsReservationAreSavedTogetherOrNotAtAll(t *testing.T) {
	s := newTimedStore(t)
	pkg := s.planChange("login", 1)[0]
	claimAndThen := func(result error) error {
		_, err := s.Implement(t.Context(), pkg, Claim{Reserve: func(tx *AgentTx) error {
			s.must(tx.SaveRun(t.Context(), AgentRun{PackageKey: pkg.Key, Claims: true}))
			return result
		}})
		return err
	}
	want := func(state State, runs int) {
		t.Helper()
		current, err := s.Package(t.Context(), pkg.Change, pkg.ID)
		s.must(err)
		saved := s.runs(AgentRunFilter{})
		if !current.In(state) || len(saved) != runs {
			t.Errorf("the package is %s, with %d runs", current.State, len(saved))
		}
	}

	noPlace := errors.New("no place")
	if err := claimAndThen(noPlace); !errors.Is(err, noPlace) {
		t.Errorf("got %v", err)
	}
	want(StatePlanned, 0)
	s.must(claimAndThen(nil))
	want(StateDoing, 1)
	if claimAndThen(nil) == nil {
		t.Error("a second claim passed")
	}
	want(StateDoing, 1)
}
