package store

import (
	"errors"
	"slices"
	"testing"
	"time"

	"dotclaude/internal/sys/lists"
)

func wantRefusals(t *testing.T, err error, want ...Code) []Refusal {
	t.Helper()
	var reasons []Refusal
	if refused, ok := errors.AsType[*Refused](err); ok {
		reasons = refused.Reasons
	} else {
		must(t, err)
	}
	if got := lists.Map(reasons, func(r Refusal) Code { return Code(r.Code) }); !slices.Equal(got, want) {
		t.Fatalf("refused as %v, want %v", reasons, want)
	}
	return reasons
}

func (s *timedStore) current(pkg Package) Package {
	s.t.Helper()
	change, err := s.Reread(s.t.Context(), pkg.Change)
	s.must(err)
	pkg, err = s.Package(s.t.Context(), change, pkg.ID)
	s.must(err)
	return pkg
}

// claimed returns a package of a new change that ann has claimed.
func (s *timedStore) claimed(claim Claim) Package {
	s.t.Helper()
	s.options.Actor = "ann"
	pkg := s.planChange("login", 1)[0]
	_, err := s.Implement(s.t.Context(), pkg, claim)
	s.must(err)
	return s.current(pkg)
}

// verified records a verify that passed, a minute after what came before.
func (s *timedStore) verified(pkg Package, sha string, proof *Proof) {
	s.t.Helper()
	s.now = s.now.Add(time.Minute)
	evidence := Evidence{SHA: sha, Run: &Run{Command: "true"}, Detail: Detail{Proof: proof}}
	_, err := s.Verify(s.t.Context(), s.current(pkg), evidence)
	s.must(err)
}

func (s *timedStore) approve(pkg Package, verdict Verdict) (Event, error) {
	verdict.Approve = true
	events, err := s.Review(s.t.Context(), s.current(pkg), verdict)
	if err != nil {
		return Event{}, err
	}
	return events[0], nil
}

func TestWhoIsIndependentOfTheImplementers(t *testing.T) {
	claim := func(actor string) Event { return Event{Move: string(MoveImplement), Actor: actor} }
	spawn := claim("ann")
	spawn.Spawn = true
	decision := claim("ann")
	decision.Decision = FixCode
	reopen := Event{Move: string(MoveReopen), Actor: "bob"}
	client := claim("codex via MCP for ann")
	for name, c := range map[string]struct {
		lineage  []Event
		approver string
		byAgent  bool
		want     Ground
	}{
		"the implementer":               {[]Event{claim("ann")}, "ann", false, ""},
		"the same name in another case": {[]Event{claim("ann")}, "Ann ", false, ""},
		"another person":                {[]Event{claim("ann")}, "bob", false, GroundOtherPerson},
		"another person's agent":        {[]Event{claim("ann")}, "claude for bob", true, GroundOtherPerson},
		"the implementer's agent":       {[]Event{claim("ann")}, "claude for ann", false, ""},
		"an agent on its own work":      {[]Event{claim("claude for ann")}, "claude for ann", false, ""},
		"a person on their session":     {[]Event{claim("claude for ann")}, "ann", false, GroundOwnAgent},
		"a person on their subagent":    {[]Event{spawn}, "ann", false, GroundOwnAgent},
		"an agent in a person's name":   {[]Event{spawn}, "ann", true, ""},
		"a client's own shell":          {[]Event{client}, "Ann Lee", true, ""},
		"an agent on a client's claim":  {[]Event{client}, "claude for Ann Lee", false, ""},
		"a person on a client's claim":  {[]Event{client}, "bob", false, GroundOtherPerson},
		"who was taken over from":       {[]Event{claim("ann"), claim("bob")}, "ann", false, ""},
		"who took over":                 {[]Event{claim("ann"), claim("bob")}, "bob", false, ""},
		"who took over from an agent":   {[]Event{spawn, claim("ann")}, "ann", false, ""},
		"who began before an agent":     {[]Event{claim("ann"), spawn}, "ann", false, ""},
		"who decided for an agent":      {[]Event{spawn, decision, spawn}, "ann", false, GroundOwnAgent},
		"who decided and went on":       {[]Event{spawn, decision}, "ann", false, ""},
		"who reopened":                  {[]Event{claim("ann"), reopen}, "bob", false, ""},
		"an unnamed implementer":        {[]Event{claim(""), claim("ann")}, "bob", false, ""},
		"an unnamed approver":           {[]Event{claim("ann")}, "", false, ""},
		"history without a claim":       {nil, "bob", false, ""},
	} {
		if got := personalGround(c.lineage, c.approver, c.byAgent); got != c.want {
			t.Errorf("%s: the ground is %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyAReviewersCompletedRunOnTheVerifiedCommitCounts(t *testing.T) {
	type scene struct {
		*timedStore
		pkg Package
		run *AgentRun
	}
	for name, c := range map[string]struct {
		alter  func(scene)
		counts bool
	}{
		"as it is":                {func(scene) {}, true},
		"the same commit again":   {func(s scene) { s.verified(s.pkg, "c1", nil) }, true},
		"another commit since":    {func(s scene) { s.verified(s.pkg, "c2", nil) }, false},
		"begun before the verify": {func(s scene) { s.run.StartedAt = s.now.Add(-time.Second) }, false},
		"still running":           {func(s scene) { s.run.Outcome = "" }, false},
		"out of turns":            {func(s scene) { s.run.Outcome = AgentTurnLimit }, false},
		"another kind of agent":   {func(s scene) { s.run.Agent = "dotclaude:investigator" }, false},
		"doing the work":          {func(s scene) { s.run.Claims = true }, false},
		"on no package":           {func(s scene) { s.run.PackageKey = 0 }, false},
		"rejected since": {func(s scene) {
			rejection := Verdict{Findings: []string{"wrong"}, Decision: FixCode}
			_, err := s.Review(s.t.Context(), s.current(s.pkg), rejection)
			s.must(err)
			s.verified(s.pkg, "c1", nil)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTimedStore(t)
			pkg := s.claimed(Claim{})
			s.verified(pkg, "c1", nil)
			run := AgentRun{
				Agent: "dotclaude:reviewer", PackageKey: pkg.Key,
				StartedAt: s.now.Add(time.Second), Outcome: AgentCompleted,
			}
			c.alter(scene{s, pkg, &run})
			must(t, s.UpdateAgents(t.Context(), func(tx *AgentTx) error { return tx.SaveRun(t.Context(), run) }))
			event, err := s.approve(pkg, Verdict{})
			must(t, err)
			if *event.Independent != c.counts || (event.Ground == GroundReviewerAgent) != c.counts {
				t.Errorf("recorded %s", event.Line())
			}
		})
	}
}

func TestTheTermsOfTheFirstClaimKeepAskingForAnIndependentReview(t *testing.T) {
	s := newTimedStore(t)
	pkg := s.claimed(Claim{Terms: &Terms{Review: "independent"}})
	_, err := s.Implement(t.Context(), pkg, Claim{Note: "again", Terms: &Terms{}})
	must(t, err)
	s.verified(pkg, "c1", nil)
	_, err = s.approve(pkg, Verdict{Reason: "it is fine"})
	wantRefusals(t, err, CodeSelfReview)

	s.options.Actor = "bob"
	event, err := s.approve(pkg, Verdict{})
	if err != nil || event.Ground != GroundOtherPerson {
		t.Errorf("recorded %s (%v)", event.Line(), err)
	}
}

func TestDoubtsNeedAReasonWhileTheirVerifyStands(t *testing.T) {
	proof := &Proof{
		Bindings: []Binding{{Requirement: "REQ-1", Digest: "digest", Test: "TestNew", Before: BeforeFailed}},
		Doubts: []Doubt{
			{Kind: DoubtProofReplaced, Requirements: []string{"REQ-1"}, Message: "replaced"},
			{Kind: DoubtTestGone, Tests: TestSample{Count: 3, IDs: []string{"it's 100%s"}}, Message: "gone"},
		},
	}
	s := newTimedStore(t)
	pkg := s.claimed(Claim{})
	s.verified(pkg, "c1", proof)
	pkg = s.current(pkg)
	renumbering := Restatement{Change: pkg.Change, Move: string(MoveRenumber), Numbers: map[int64]int64{1: 9}}
	_, err := s.Restate(t.Context(), renumbering)
	must(t, err)

	_, err = s.approve(pkg, Verdict{Reason: " \n\t"})
	reasons := wantRefusals(t, err, CodeNeedsReason, CodeNeedsReason)
	if reasons[0].Message != "REQ-9: replaced" || reasons[1].Message != `gone: "it's 100%s" and 2 more` {
		t.Errorf("the reasons are %v", reasons)
	}
	event, err := s.approve(pkg, Verdict{Reason: "renamed"})
	if err != nil || event.Note != "renamed" {
		t.Errorf("recorded %s (%v)", event.Line(), err)
	}

	s.verified(pkg, "c2", proof)
	_, err = s.approve(pkg, Verdict{})
	wantRefusals(t, err, CodeNeedsReason, CodeNeedsReason)
	s.verified(pkg, "c3", &Proof{})
	_, err = s.approve(pkg, Verdict{})
	wantRefusals(t, err)
}
