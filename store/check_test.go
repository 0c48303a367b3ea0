package store

import (
	"errors"
	"slices"
	"testing"
)

func TestAnArgumentThatNoGateCouldAcceptIsAnError(t *testing.T) {
	ctx := t.Context()
	passed := func(command, commit string) Evidence { return Evidence{SHA: commit, Run: &Run{Command: command}} }
	begin := func(id string, spec Spec) func(*Store, Package) ([]Event, error) {
		return func(s *Store, _ Package) ([]Event, error) {
			_, events, err := s.Begin(ctx, id, "", spec)
			return events, err
		}
	}
	for name, call := range map[string]func(*Store, Package) ([]Event, error){
		"an id with a path":        begin("../not an id", Spec{Size: Medium}),
		"no id":                    begin("", Spec{Size: Medium}),
		"a type":                   begin("b", Spec{Size: Medium, Type: "bug"}),
		"a size":                   begin("b", Spec{Size: "huge"}),
		"a capability with a path": begin("b", Spec{Requirements: []Requirement{{Number: 9, Capability: "../x"}}}),
		"a claim's decision": func(s *Store, pkg Package) ([]Event, error) {
			return s.Implement(ctx, pkg, Claim{Decision: "banana"})
		},
		"a review's decision": func(s *Store, pkg Package) ([]Event, error) {
			return s.Review(ctx, pkg, Verdict{Findings: []string{"slow"}, Decision: "banana"})
		},
		"a verify of another command": func(s *Store, pkg Package) ([]Event, error) {
			return s.Verify(ctx, pkg, passed("echo", "abc"))
		},
		"a commit that reads as an option": func(s *Store, pkg Package) ([]Event, error) {
			return s.Verify(ctx, pkg, passed("true", "--all"))
		},
		"a merge of another command": func(s *Store, pkg Package) ([]Event, error) {
			return s.Merge(ctx, pkg, passed("echo", "abc"))
		},
		"a merge of another commit": func(s *Store, pkg Package) ([]Event, error) {
			return s.Merge(ctx, pkg, passed("true", "def"))
		},
		"a package id": func(s *Store, pkg Package) ([]Event, error) {
			return s.Revise(ctx, pkg.Change, Revision{Briefs: []Proposal{{ID: "../P"}}})
		},
		"an archive folder": func(s *Store, pkg Package) ([]Event, error) {
			return s.Archive(ctx, pkg.Change, "archive/../../x", Living{})
		},
		"an archive folder that is no id": func(s *Store, pkg Package) ([]Event, error) {
			return s.Archive(ctx, pkg.Change, "archive/not an id", Living{})
		},
		"an imported name": func(s *Store, pkg Package) ([]Event, error) {
			events := []Event{{ID: "e", Package: "../P", Seq: 1, State: Planned}}
			history := History{Origin: pkg.Change.Origin, ID: pkg.Change.ID, Events: events}
			_, err := s.Import(ctx, Import{Histories: slices.Values([]History{history})})
			return nil, err
		},
		"a new name": func(s *Store, pkg Package) ([]Event, error) {
			return s.Restate(ctx, Restatement{Change: pkg.Change, Move: "rename", Name: "a b", Folder: "b"})
		},
		"a restatement's move": func(s *Store, pkg Package) ([]Event, error) {
			return s.Restate(ctx, Restatement{Change: pkg.Change, Move: "revise"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := memory(t)
			pkg := approvedPackage(t, s)
			before := countEvents(t, s)
			if _, err := call(s, pkg); !errors.Is(err, ErrInvalid) {
				t.Errorf("got %v", err)
			}
			if after := countEvents(t, s); after != before {
				t.Errorf("the store had %v events, and has %v", before, after)
			}
		})
	}
}

func TestAnApprovalOfAnotherCommitIsAnError(t *testing.T) {
	a := newClone(t)
	a.verify()
	_, err := a.Review(t.Context(), a.pkg(), Verdict{Approve: true, SHA: "def"})
	if !errors.Is(err, ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestANewNameWithoutAFolderKeepsTheFolder(t *testing.T) {
	s := newTimedStore(t)
	change := s.planChange("login", 1)[0].Change
	_, err := s.Restate(t.Context(), Restatement{Change: change, Move: "rename", Name: "signin"})
	s.must(err)
	if change, err = s.Reread(t.Context(), change); err != nil || change.ID != "signin" || change.Folder != "login" {
		t.Errorf("got %+v (%v)", change, err)
	}
}

func TestARequirementWithoutACapabilityGetsThatOfItsChange(t *testing.T) {
	spec := Spec{Size: Medium, Requirements: []Requirement{{Number: 1}}}
	_, events, err := memory(t).Begin(t.Context(), "login", "", spec)
	must(t, err)
	if got := events[0].Spec.Requirements[0].Capability; got != "login" {
		t.Errorf("got %q", got)
	}
}

// approvedPackage returns a package whose command is `true`, approved at the commit abc.
func approvedPackage(t *testing.T, s *Store) Package {
	ctx := t.Context()
	change, _ := plan(t, s, []Brief{{}})
	read := func() Package {
		now, err := s.Reread(ctx, change)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := s.Package(ctx, now, "P0")
		if err != nil {
			t.Fatal(err)
		}
		return pkg
	}
	must := func(_ []Event, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(s.Implement(ctx, read(), Claim{}))
	must(s.Verify(ctx, read(), Evidence{SHA: "abc", Run: &Run{Command: "true"}}))
	must(s.Review(ctx, read(), Verdict{Approve: true, SHA: "abc"}))
	return read()
}

func countEvents(t *testing.T, s *Store) any {
	table, err := s.Query(t.Context(), "SELECT count(*) FROM v_events")
	if err != nil {
		t.Fatal(err)
	}
	return table.Rows[0][0]
}
