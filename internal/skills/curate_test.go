package skills

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"dotclaude/internal/sys/textfile"
)

// archiveDay curates on day first and then at each interval, and returns the day on which something is archived.
func (r *rig) archiveDay(first, interval int) int {
	for r.day = first; r.day < 400; r.day += interval {
		if len(r.curate().Archived) > 0 {
			return r.day
		}
	}
	return -1
}

func TestTheDayOfArchivingIsTheSameWithWeeklyAndDailyCuration(t *testing.T) {
	for _, interval := range []int{1, 7, 35} {
		r := newRig(t)
		r.create("a")
		if on := r.show("a").ArchiveOn; on != "2030-03-12" {
			t.Errorf("day 70 is forecast as %s", on)
		}
		if day := r.archiveDay(0, interval); day != 70 {
			t.Errorf("with a pass every %d days: day %d", interval, day)
		}
	}
}

func TestAWeeklyPassOnAnotherWeekdayArchivesAtItsFirstChance(t *testing.T) {
	r := newRig(t)
	r.create("a")
	if day := r.archiveDay(3, 7); day != 73 {
		t.Errorf("day %d", day)
	}
}

func TestAGoodRecordDelaysTheArchiveButNotForEver(t *testing.T) {
	r := newRig(t)
	r.create("a")
	r.do(1, succeeded, "a")
	if day := r.archiveDay(200, 1); day != 207 {
		t.Errorf("day %d", day)
	}
}

func TestAFreshCloneKnowsALearnedSkillAndStartsItsClock(t *testing.T) {
	origin, clone := newRig(t), newRig(t)
	origin.create("a")
	put(t, clone.Root, ".claude/skills/a", origin.show("a").Text)
	// With no success, seven steps reach exactly 0.15.
	if day := clone.archiveDay(100, 7); day != 163 {
		t.Errorf("day %d", day)
	}
}

func TestOnlyLearnedUnpinnedProjectSkillsAreArchived(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"dead", "pinned", "rewritten"} {
		r.create(name)
	}
	r.do(1, pinned, "pinned")
	r.do(99, failed, "pinned")
	put(t, r.Root, ".claude/skills/by-hand", sample("by-hand", "true"))
	r.do(5, failed, "by-hand")
	put(t, r.Root, ".claude/skills/rewritten", sample("rewritten", "true"))
	put(t, r.Home, ".claude/skills/personal", tidy(sample("personal", "true"), "personal", true))
	put(t, r.Home, "elsewhere/linked", tidy(sample("linked", "true"), "linked", true))
	must(t, os.Symlink(filepath.Join(r.Home, "elsewhere/linked"), filepath.Join(r.Root, hostShelf, "linked")))
	text := r.show("dead").Text

	for r.day = 0; r.day < 800; r.day += 50 {
		if stuck := r.curate().Stuck; len(stuck) > 0 {
			t.Fatal(stuck)
		}
	}
	r.wantOrder("pinned by-hand linked personal rewritten")
	if kept := r.Archived(); len(kept) != 1 || kept[0].Text != text || kept[0].Path != ".dotclaude/skill-archive/dead" {
		t.Errorf("the archive holds %+v", kept)
	}
}

func TestADryRunMovesNothing(t *testing.T) {
	r := newRig(t)
	r.create("a")
	r.day = 70
	curation, err := r.Curate(t.Context(), true)
	if must(t, err); len(curation.Archived) != 1 {
		t.Errorf("%+v", curation)
	}
	r.wantOrder("a")
	if due, err := r.passDue(t.Context()); !due {
		t.Errorf("it counted as a pass: %v", err)
	}
}

func TestTheAutomaticCuratorRunsAtMostOnceAWeek(t *testing.T) {
	r := newRig(t)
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
	for obstacle, code := range map[string]string{archiveShelf + "/a/notes": "archived", archiveShelf: "not-moved"} {
		r := newRig(t)
		r.create("a")
		must(t, textfile.Replace(filepath.Join(r.Root, obstacle), nil))
		r.day = 70
		if got := r.curate(); len(got.Archived) != 0 || len(got.Stuck) != 1 || got.Stuck[0].Code != code {
			t.Errorf("%+v", got)
		}
		r.wantScore("a", 0.145154)
	}
}

func TestASkillThatComesBackStartsANewRecord(t *testing.T) {
	for way, c := range map[string]struct {
		back  func(r *rig)
		score float64
	}{
		"restored": {func(r *rig) {
			_, err := r.Restore(t.Context(), "a")
			must(t, err)
		}, 0.5},
		"moved back by hand": {func(r *rig) {
			must(t, os.Rename(filepath.Join(r.Root, archiveShelf, "a"), filepath.Join(r.Root, hostShelf, "a")))
		}, 0.5},
		"created again": {func(r *rig) {
			must(t, os.RemoveAll(filepath.Join(r.Root, archiveShelf)))
			r.create("a")
		}, 0.545154},
	} {
		r := newRig(t)
		r.create("a")
		r.do(3, failed, "a")
		r.archiveDay(70, 1)
		c.back(r)
		if again := r.curate().Archived; len(again) > 0 {
			t.Errorf("%s, it was archived again", way)
		}
		r.wantScore("a", c.score)
	}
}
