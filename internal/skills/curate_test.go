package skills

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"dotclaude/internal/sys/textfile"

	"dotclaude/store"
)

// archiveDay curates on day first and then at each interval, and returns the day on which something is archived.
func (r *fixture) archiveDay(first, interval int) int {
	for r.day = first; r.day < 400; r.day += interval {
		if len(r.mustCurate().Archived) > 0 {
			return r.day
		}
	}
	return -1
}

func TestTheDayOfArchivingIsTheSameWithWeeklyAndDailyCuration(t *testing.T) {
	for _, interval := range []int{1, 7, 35} {
		r := newFixture(t)
		r.create("a")
		on := r.show("a").ArchiveOn
		if on != "2030-03-12" {
			t.Errorf("day 70 is forecast as %s", on)
		}
		day := r.archiveDay(0, interval)
		if day != 70 {
			t.Errorf("with a pass every %d days: day %d", interval, day)
		}
	}
}

func TestAWeeklyPassOnAnotherWeekdayArchivesAtItsFirstChance(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	day := r.archiveDay(3, 7)
	if day != 73 {
		t.Errorf("day %d", day)
	}
}

func TestAGoodRecordDelaysTheArchiveButNotForEver(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.repeat(1, store.SkillSuccess, "a")
	day := r.archiveDay(200, 1)
	if day != 207 {
		t.Errorf("day %d", day)
	}
}

func TestAFreshCloneKnowsALearnedSkillAndStartsItsClock(t *testing.T) {
	origin := newFixture(t)
	clone := newFixture(t)
	origin.create("a")
	put(t, clone.Root, ".claude/skills/a", origin.show("a").Text)
	// With no success, seven steps reach exactly 0.15.
	day := clone.archiveDay(100, 7)
	if day != 163 {
		t.Errorf("day %d", day)
	}
}

func TestOnlyLearnedUnpinnedProjectSkillsAreArchived(t *testing.T) {
	r := newFixture(t)
	for _, name := range []string{"dead", "pinned", "rewritten"} {
		r.create(name)
	}
	r.repeat(1, store.SkillPin, "pinned")
	r.repeat(99, store.SkillFailure, "pinned")
	put(t, r.Root, ".claude/skills/by-hand", sample("by-hand", "true"))
	r.repeat(5, store.SkillFailure, "by-hand")
	put(t, r.Root, ".claude/skills/rewritten", sample("rewritten", "true"))
	put(t, r.Home, ".claude/skills/personal", normalize(sample("personal", "true"), "personal", true))
	put(t, r.Home, "elsewhere/linked", normalize(sample("linked", "true"), "linked", true))
	must(t, os.Symlink(filepath.Join(r.Home, "elsewhere/linked"), filepath.Join(r.Root, hostSkillsDir, "linked")))
	text := r.show("dead").Text

	for r.day = 0; r.day < 800; r.day += 50 {
		stuck := r.mustCurate().Stuck
		if len(stuck) > 0 {
			t.Fatal(stuck)
		}
	}
	r.wantOrder("pinned by-hand linked personal rewritten")
	kept := r.List(t.Context(), Query{Archived: true})
	if len(kept) != 1 || kept[0].Text != text || kept[0].Path != ".dotclaude/skill-archive/dead" {
		t.Errorf("the archive has %+v", kept)
	}
}

func TestADryRunMovesNothing(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.day = 70
	curation, err := r.Curate(t.Context(), true)
	must(t, err)
	if len(curation.Archived) != 1 {
		t.Errorf("%+v", curation)
	}
	r.wantOrder("a")
	due, err := r.curationDue(t.Context())
	must(t, err)
	if !due {
		t.Error("it counted as a curation")
	}
}

func TestTheAutomaticCuratorRunsAtMostOnceAWeek(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	var days []int
	for r.day = 0; r.day < 20; r.day++ {
		var passes atomic.Int32
		var sessions sync.WaitGroup
		for range 4 {
			sessions.Go(func() {
				curation, err := r.CurateWeekly(t.Context())
				if err != nil {
					t.Error(err)
				}
				passes.Add(int32(curation.Checked))
			})
		}
		sessions.Wait()
		for range passes.Load() {
			days = append(days, r.day)
		}
	}
	if len(days) != 3 || days[1] != 7 || days[2] != 14 {
		t.Errorf("passes on days %v", days)
	}
}

func TestASkillThatCannotBeMovedIsNotReportedAsArchived(t *testing.T) {
	codes := map[string]store.Code{archiveDir + "/a/notes": CodeArchived, archiveDir: CodeNotMoved}
	for obstacle, code := range codes {
		r := newFixture(t)
		r.create("a")
		must(t, textfile.Replace(filepath.Join(r.Root, obstacle), nil))
		r.day = 70
		got := r.mustCurate()
		if len(got.Archived) != 0 || len(got.Stuck) != 1 || !got.Stuck[0].Is(code) {
			t.Errorf("%+v", got)
		}
		r.wantScore("a", 0.145154)
	}
}

func TestASkillThatComesBackStartsANewRecord(t *testing.T) {
	for way, c := range map[string]struct {
		back  func(r *fixture)
		score float64
	}{
		"restored": {func(r *fixture) {
			_, err := r.Restore(t.Context(), "a")
			must(t, err)
		}, 0.5},
		"moved back by hand": {func(r *fixture) {
			must(t, os.Rename(filepath.Join(r.Root, archiveDir, "a"), filepath.Join(r.Root, hostSkillsDir, "a")))
		}, 0.5},
		"created again": {func(r *fixture) {
			must(t, os.RemoveAll(filepath.Join(r.Root, archiveDir)))
			r.create("a")
		}, 0.545154},
	} {
		r := newFixture(t)
		r.create("a")
		r.repeat(3, store.SkillFailure, "a")
		r.archiveDay(70, 1)
		c.back(r)
		again := r.mustCurate().Archived
		if len(again) > 0 {
			t.Errorf("%s, it was archived again", way)
		}
		r.wantScore("a", c.score)
	}
}
