package skills

import "testing"

func TestTheScoreOfANewSkillAndAfterOneLoad(t *testing.T) {
	r := newRig(t)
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
	r := newRig(t)
	r.create("a")
	r.do(8, succeeded, "a")
	r.do(12, loaded, "a")
	r.wantScore("a", 1.30)
	r.do(100, succeeded, "a")
	r.wantScore("a", 1.45)
}

func TestOfTwoSkillsLoadedEquallyOftenTheFailingOneRanksLower(t *testing.T) {
	r := newRig(t)
	r.create("failing")
	r.create("working")
	r.do(4, loaded, "failing")
	r.do(4, loaded, "working")
	r.wantOrder("failing working")
	r.do(4, failed, "failing")
	r.wantOrder("working failing")
	r.wantScore("failing", 0.759691)
}

func TestDecayFollowsTheClock(t *testing.T) {
	r := newRig(t)
	r.create("a")
	for day, want := range map[int]float64{14: 0.5, 20: 0.5, 21: 0.45, 27: 0.45, 28: 0.4, 69: 0.15, 70: 0.1, 4000: 0.1} {
		if r.day = day; r.show("a").Salience != want {
			t.Errorf("day %d: salience %v, want %v", day, r.show("a").Salience, want)
		}
	}
	r.day = 28
	r.do(1, loaded, "a")
	r.wantScore("a", 0.645154) // from 0.40, not from 0.50
}

func TestASuccessEndsAnIdleSpellAndAFailureDoesNot(t *testing.T) {
	r := newRig(t)
	r.create("working")
	r.create("failing")
	r.day = 28
	r.do(1, succeeded, "working")
	r.do(1, failed, "failing")
	r.day = 42
	if working, failing := r.show("working").Salience, r.show("failing").Salience; working != 0.4 || failing != 0.3 {
		t.Errorf("saliences are %v and %v", working, failing)
	}
}

func TestATrackRecordFadesAndStaysGone(t *testing.T) {
	r := newRig(t)
	r.create("a")
	r.do(10, succeeded, "a")
	for day, want := range map[int]float64{90: 0.161877, 91: 0.161660, 340: 0.045154, 365: 0, 999: 0} {
		if r.day = day; r.show("a").Effectiveness != want {
			t.Errorf("day %d: effectiveness %v, want %v", day, r.show("a").Effectiveness, want)
		}
	}
	r.day = 400
	r.do(1, loaded, "a")
	r.wantScore("a", 0.30)
	r.do(1, failed, "a")
	r.wantScore("a", 0.254846)
}

func TestConfidenceGrowsWithOutcomesAndOnlyBreaksTies(t *testing.T) {
	r := newRig(t)
	r.create("little-tried")
	r.create("much-tried")
	r.do(10, succeeded, "much-tried")
	r.do(10, failed, "much-tried")
	r.wantScore("much-tried", 0.545154)
	r.wantOrder("much-tried little-tried")
	r.do(1, succeeded, "little-tried")
	r.wantOrder("little-tried much-tried")
}

func TestASkillWithNoRecordScoresAsANewRecordDoes(t *testing.T) {
	r := newRig(t)
	put(t, r.Root, ".claude/skills/a", "text")
	before := r.show("a").Record
	r.curate()
	after := r.show("a").Record
	if after.CreatedAt == "" {
		t.Fatal("the curator made no record")
	}
	if after.CreatedAt, after.points = "", 0; after != before {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAPinStopsTheClock(t *testing.T) {
	r := newRig(t)
	r.create("a")
	r.day = 21
	r.do(1, pinned, "a")
	r.day = 500
	r.wantScore("a", 0.495154)
	r.do(1, unpinned, "a")
	r.day = 520
	r.wantScore("a", 0.495154)
	r.do(1, unpinned, "a") // changes nothing
	r.day = 521
	r.wantScore("a", 0.445154)
}

func TestARecordBelongsToThePath(t *testing.T) {
	r := newRig(t)
	put(t, r.Home, ".claude/skills/a", "text")
	r.do(3, loaded, "a")
	put(t, r.Root, ".agents/skills/a", "text")
	r.wantScore("a", 0.5)
	r.wantScore("~/.claude/skills/a", 0.8)
}

func TestSearchPutsNamesBeforeDescriptionsBeforeTexts(t *testing.T) {
	r := newRig(t)
	put(t, r.Root, ".claude/skills/a", "Größe of 100% 数据库")
	put(t, r.Root, ".claude/skills/b", "---\ndescription: GRÖßE\n---\n")
	put(t, r.Root, ".claude/skills/größe", "text")
	for query, want := range map[string]string{"Größe": "größe b a", "größe text": "größe", "数据": "a", "%": "a", "g_": ""} {
		if got := names(Search(r.List(t.Context()), query)); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}
