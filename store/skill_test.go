package store

import (
	"slices"
	"testing"
	"time"
)

func (s *timedStore) applyToSkill(path string, action SkillAction) (record SkillRecord, err error) {
	err = s.UpdateSkills(s.t.Context(), func(tx *SkillTx) error {
		record, err = tx.Apply(s.t.Context(), Skill{Path: path}, action)
		return err
	})
	return record, err
}

func TestAnActionReturnsTheRecordThatIsThenRead(t *testing.T) {
	s := newTimedStore(t)
	applied, err := s.applyToSkill("a", SkillLoad)
	s.must(err)
	want := SkillRecord{
		Score: 0.7, Salience: 0.55, Recency: 0.15, Confidence: 0.6, Kept: 1,
		Loads: 1, CreatedAt: s.now, LoadedAt: s.now,
	}
	read, err := s.SkillRecords(t.Context())
	if err != nil || applied != want || len(read) != 1 || read["a"] != want {
		t.Errorf("got %+v, and then %+v (%v)", applied, read, err)
	}
}

func TestAnUnknownActionOrAnEmptyPathRecordsNothing(t *testing.T) {
	s := newTimedStore(t)
	for path, action := range map[string]SkillAction{"a": "praise", "": SkillLoad} {
		if _, err := s.applyToSkill(path, action); err == nil {
			t.Errorf("%s on %q passed", action, path)
		}
	}
	records, err := s.SkillRecords(t.Context())
	if err != nil || len(records) != 0 {
		t.Errorf("got %v (%v)", records, err)
	}
}

func TestARecordIsStaleFromTheForecastDay(t *testing.T) {
	s := newTimedStore(t)
	_, err := s.applyToSkill("a", SkillSuccess)
	s.must(err)
	staleAt, err := s.SkillStaleAt(t.Context(), "a")
	s.must(err)
	for now, want := range map[time.Time]bool{staleAt.Add(-time.Second): false, staleAt: true} {
		s.now = now
		records, err := s.SkillRecords(t.Context())
		if record, found := records["a"]; err != nil || !found || record.Stale != want {
			t.Errorf("at %v: %+v (%v)", now, records, err)
		}
	}
	_, err = s.applyToSkill("a", SkillPin)
	s.must(err)
	staleAt, err = s.SkillStaleAt(t.Context(), "a")
	if err != nil || !staleAt.IsZero() {
		t.Errorf("pinned, it is stale at %v (%v)", staleAt, err)
	}
}

func TestAnArchivedSkillHasNoRecordUntilItIsUsedAgain(t *testing.T) {
	s := newTimedStore(t)
	_, err := s.applyToSkill("a", SkillLoad)
	s.must(err)
	s.must(s.UpdateSkills(t.Context(), func(tx *SkillTx) error {
		_, err := tx.Archive(t.Context(), Skill{Path: "a"})
		return err
	}))
	archived, err := s.ArchivedSkills(t.Context())
	if err != nil || !slices.Equal(archived, []string{"a"}) {
		t.Errorf("archived are %q (%v)", archived, err)
	}
	records, err := s.SkillRecords(t.Context())
	if err != nil || len(records) > 0 {
		t.Errorf("got %v (%v)", records, err)
	}
	record, err := s.applyToSkill("a", SkillFailure)
	if err != nil || record.Loads != 0 || record.Failures != 1 {
		t.Errorf("got %+v (%v)", record, err)
	}
}

func TestACurationStartsRecordsAndCountsOnBothSidesOfNow(t *testing.T) {
	s := newTimedStore(t)
	began := s.now
	records, err := s.BeginCuration(t.Context(), []Skill{{Path: "a"}})
	if err != nil || !records["a"].CreatedAt.Equal(began) {
		t.Errorf("got %+v (%v)", records, err)
	}
	for minutes, want := range map[time.Duration]bool{-60: false, -59: true, 59: true, 60: false} {
		s.now = began.Add(minutes * time.Minute)
		got, err := s.CuratedWithin(t.Context(), time.Hour)
		if err != nil || got != want {
			t.Errorf("after %d minutes: %v (%v)", minutes, got, err)
		}
	}
}
