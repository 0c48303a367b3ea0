package team

import (
	"context"
	"testing"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

func TestAClaimLapsesByTheObserversClockAlone(t *testing.T) {
	ctx := context.Background()
	opened, err := store.InMemory(ctx, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	type fetch struct {
		second   int
		renewals int64
		outage   bool
	}
	for _, c := range []struct {
		name    string
		claim   Claim
		fetches []fetch
		lapsed  bool
	}{
		{"a lease of silence", Claim{Lease: 60}, []fetch{{second: 0}, {second: 60}}, true},
		{"less than that", Claim{Lease: 60}, []fetch{{second: 0}, {second: 59}}, false},
		{"first seen, however old it says it is", Claim{Lease: 60}, []fetch{{second: 9999}}, false},
		{"renewed", Claim{Lease: 60}, []fetch{{second: 0}, {30, 1, false}, {80, 1, false}}, false},
		{"an outage between", Claim{Lease: 60}, []fetch{{second: 0}, {outage: true}, {second: 90}}, false},
		{"our clock was set back", Claim{Lease: 60}, []fetch{{second: 9999}, {second: 0}, {second: 60}}, true},
		{"a person's", Claim{}, []fetch{{second: 0}, {second: 999999}}, false},
		{"left to a person", Claim{Lease: 60, Stuck: true}, []fetch{{second: 0}, {second: 999999}}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			now := start
			p := &project.Project{Now: func() time.Time { return now }}
			s := &session{Team: &Team{p: p, store: opened}, clone: "us", recordedHere: map[string]bool{}}
			c.claim.State, c.claim.Event, c.claim.Since = Doing, "e", start.AddDate(-1, 0, 0)
			for _, f := range c.fetches {
				if f.outage {
					s.news = s.news.afterOutage()
					continue
				}
				now = start.Add(time.Duration(f.second) * time.Second)
				c.claim.Renewals = f.renewals
				s.ledger = &ledger{Claims: []Claim{c.claim}}
				s.asked = now
				if err := s.observe(ctx); err != nil {
					t.Fatal(err)
				}
			}
			if got := s.news.Claims[0].Lapsed; got != c.lapsed {
				t.Errorf("lapsed is %t", got)
			}
		})
	}
}
