package store

import (
	"reflect"
	"testing"
	"time"
)

func (s *timedStore) addUsage(samples ...UsageSample) {
	s.t.Helper()
	s.must(s.UpdateAgents(s.t.Context(), func(tx *AgentTx) error {
		for _, sample := range samples {
			s.must(tx.AddUsage(s.t.Context(), sample))
		}
		return nil
	}))
}

func TestUsageSamplesAreReadAsTheyWereAddedLastFirst(t *testing.T) {
	s := newTimedStore(t)
	noLimits := UsageSample{At: s.now}
	bothLimits := UsageSample{
		At:       s.now.Add(time.Minute),
		FiveHour: &UsageWindow{Used: 12.5, ResetsAt: s.now.Add(time.Hour)},
		SevenDay: &UsageWindow{},
	}
	s.addUsage(noLimits, bothLimits)
	for limit, want := range map[int][]UsageSample{-1: {}, 1: {bothLimits}, 5: {bothLimits, noLimits}} {
		got, err := s.UsageSamples(t.Context(), limit)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("up to %d: got %+v (%v)", limit, got, err)
		}
	}
}

func TestTheOldestUsageSamplesAreDropped(t *testing.T) {
	s := newTimedStore(t)
	added := make([]UsageSample, usageSamplesKept+2)
	for i := range added {
		added[i].At = s.now.Add(time.Duration(i) * time.Minute)
	}
	s.addUsage(added...)
	kept, err := s.UsageSamples(t.Context(), len(added))
	s.must(err)
	oldest := kept[len(kept)-1]
	if len(kept) != usageSamplesKept || oldest != added[2] {
		t.Errorf("%d are kept, from %v", len(kept), oldest.At)
	}
}
