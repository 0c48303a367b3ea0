package skills

import (
	"testing"

	"dotclaude/store"
)

func TestTheScoreOfANewSkillAndAfterOneLoad(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.wantScore("a", 0.545154)
	_, err := r.Load(t.Context(), "a")
	must(t, err)
	for day, want := range map[int]float64{0: 0.745154, 14: 0.745154, 15: 0.595154, -30: 0.745154} {
		r.day = day
		r.wantScore("a", want)
	}
}

func TestSalienceAndEffectivenessHaveCaps(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.repeat(8, store.SkillSuccess, "a")
	r.repeat(12, store.SkillLoad, "a")
	r.wantScore("a", 1.30)
	r.repeat(100, store.SkillSuccess, "a")
	r.wantScore("a", 1.45)
}

func TestOfTwoSkillsLoadedEquallyOftenTheFailingOneRanksLower(t *testing.T) {
	r := newFixture(t)
	r.create("failing")
	r.create("working")
	r.repeat(4, store.SkillLoad, "failing")
	r.repeat(4, store.SkillLoad, "working")
	r.wantOrder("failing working")
	r.repeat(4, store.SkillFailure, "failing")
	r.wantOrder("working failing")
	r.wantScore("failing", 0.759691)
}

func TestDecayFollowsTheClock(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	saliences := map[int]float64{14: 0.5, 20: 0.5, 21: 0.45, 27: 0.45, 28: 0.4, 69: 0.15, 70: 0.1, 4000: 0.1}
	for day, want := range saliences {
		r.day = day
		if r.show("a").Salience != want {
			t.Errorf("day %d: salience %v, want %v", day, r.show("a").Salience, want)
		}
	}
	r.day = 28
	r.repeat(1, store.SkillLoad, "a")
	r.wantScore("a", 0.645154) // from 0.40, not from 0.50
}

func TestASuccessEndsTheIdleDaysAndAFailureDoesNot(t *testing.T) {
	r := newFixture(t)
	r.create("working")
	r.create("failing")
	r.day = 28
	r.repeat(1, store.SkillSuccess, "working")
	r.repeat(1, store.SkillFailure, "failing")
	r.day = 42
	working := r.show("working").Salience
	failing := r.show("failing").Salience
	if working != 0.4 || failing != 0.3 {
		t.Errorf("saliences are %v and %v", working, failing)
	}
}

func TestATrackRecordFadesAndStaysGone(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.repeat(10, store.SkillSuccess, "a")
	for day, want := range map[int]float64{90: 0.161877, 91: 0.161660, 340: 0.045154, 365: 0, 999: 0} {
		r.day = day
		if r.show("a").Effectiveness != want {
			t.Errorf("day %d: effectiveness %v, want %v", day, r.show("a").Effectiveness, want)
		}
	}
	r.day = 400
	r.repeat(1, store.SkillLoad, "a")
	r.wantScore("a", 0.30)
	r.repeat(1, store.SkillFailure, "a")
	r.wantScore("a", 0.254846)
}

func TestConfidenceGrowsWithOutcomesAndOnlyBreaksTies(t *testing.T) {
	r := newFixture(t)
	r.create("little-tried")
	r.create("much-tried")
	r.repeat(10, store.SkillSuccess, "much-tried")
	r.repeat(10, store.SkillFailure, "much-tried")
	r.wantScore("much-tried", 0.545154)
	r.wantOrder("much-tried little-tried")
	r.repeat(1, store.SkillSuccess, "little-tried")
	r.wantOrder("little-tried much-tried")
}

func TestASkillWithNoRecordScoresAsANewRecordDoes(t *testing.T) {
	r := newFixture(t)
	put(t, r.Root, ".claude/skills/a", "text")
	before := r.show("a").Record
	r.mustCurate()
	after := r.show("a").Record
	if after.CreatedAt == "" {
		t.Fatal("the curator made no record")
	}
	after.CreatedAt = ""
	if after != before {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAPinStopsTheClock(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.day = 21
	r.repeat(1, store.SkillPin, "a")
	r.day = 500
	r.wantScore("a", 0.495154)
	r.repeat(1, store.SkillUnpin, "a")
	r.day = 520
	r.wantScore("a", 0.495154)
	r.repeat(1, store.SkillUnpin, "a") // changes nothing
	r.day = 521
	r.wantScore("a", 0.445154)
}

func TestARecordBelongsToThePath(t *testing.T) {
	r := newFixture(t)
	put(t, r.Home, ".claude/skills/a", "text")
	r.repeat(3, store.SkillLoad, "a")
	put(t, r.Root, ".agents/skills/a", "text")
	r.wantScore("a", 0.5)
	r.wantScore("~/.claude/skills/a", 0.8)
}

func TestSearchPutsNamesBeforeDescriptionsBeforeTexts(t *testing.T) {
	r := newFixture(t)
	put(t, r.Root, ".claude/skills/a", "Größe of 100% 数据库")
	put(t, r.Root, ".claude/skills/b", "---\ndescription: GRÖßE\n---\n")
	put(t, r.Root, ".claude/skills/größe", "text")
	for query, want := range map[string]string{
		"Größe":      "größe b a",
		"größe text": "größe",
		"数据":         "a",
		"%":          "a",
		"g_":         "",
	} {
		got := names(r.List(t.Context(), Query{Words: query}))
		if got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}
