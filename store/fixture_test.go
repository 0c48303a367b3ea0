package store

import (
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func memory(t testing.TB) *Store {
	t.Helper()
	s, err := InMemory(t.Context(), Options{})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// queryValue returns the first column of the query's first row.
func queryValue(t *testing.T, s *Store, query string) any {
	t.Helper()
	table, err := s.Query(t.Context(), query)
	must(t, err)
	if len(table.Rows) == 0 {
		t.Fatalf("%s: no rows", query)
	}
	return table.Rows[0][0]
}

// timedStore is a store in memory, on a clock that the test sets.
type timedStore struct {
	*Store
	t   *testing.T
	now time.Time
}

func newTimedStore(t *testing.T) *timedStore {
	s := &timedStore{t: t, now: time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)}
	var err error
	s.Store, err = InMemory(t.Context(), Options{Now: func() time.Time { return s.now }})
	s.must(err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (s *timedStore) must(err error) {
	s.t.Helper()
	must(s.t, err)
}

// planChange makes a change with the packages P1 and P2, which satisfy the requirement with that number.
func (s *timedStore) planChange(id string, number int64) []Package {
	s.t.Helper()
	requirement := Requirement{Number: number, Capability: id, Name: "Name", Digest: "digest"}
	spec := Spec{Size: Medium, Verify: "true", Requirements: []Requirement{requirement}}
	change, _, err := s.Begin(s.t.Context(), id, "", spec)
	s.must(err)
	brief := Brief{Verify: "true", Satisfies: []string{requirement.ID()}}
	briefs := []Proposal{{ID: "P1", Brief: brief}, {ID: "P2", Brief: brief}}
	_, err = s.Revise(s.t.Context(), change, Revision{Spec: spec, Briefs: briefs})
	s.must(err)
	change, err = s.Reread(s.t.Context(), change)
	s.must(err)
	packages, err := s.Packages(s.t.Context(), change)
	s.must(err)
	return packages
}
