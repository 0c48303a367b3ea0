package filestamp

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileThatChangedWithinATickHasNoStamp(t *testing.T) {
	dir := t.TempDir()
	before := Now(t.TempDir())
	if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if stamp := before.Of(1, dir); stamp != 0 || stamp.Matches(stamp) {
		t.Errorf("got the stamp %d", stamp)
	}
	later := Clock{now: time.Now().Add(time.Minute)}
	if !later.Of(1, dir).Matches(later.Of(1, dir)) {
		t.Error("an old file's stamps differ")
	}
}

func TestTheTickIsLongerWhereTimesAreInWholeSeconds(t *testing.T) {
	clock := Clock{now: time.Unix(101, 0)}
	for changed, want := range map[time.Time]bool{
		time.Unix(100, 0): false, time.Unix(98, 0): true, time.Unix(100, 1): true,
		time.Unix(100, 990e6): false, time.Unix(200, 1): false,
	} {
		if clock.isPast(changed) != want {
			t.Errorf("isPast(%v) is %v", changed, !want)
		}
	}
}

func TestWhatAWalkNotices(t *testing.T) {
	for name, c := range map[string]struct {
		walk    Walk
		notices bool
	}{
		"it follows a link":              {Walk{}, true},
		"it stays shallow behind a link": {Walk{ShallowLinks: true}, false},
		"it passes over a file":          {Walk{Counts: func(file File) bool { return file.Name != "file" }}, false},
	} {
		dir, target := t.TempDir(), t.TempDir()
		file := filepath.Join(target, "folder", "file")
		must(t, os.Mkdir(filepath.Dir(file), 0o777))
		must(t, os.WriteFile(file, nil, 0o666))
		must(t, os.Symlink(target, filepath.Join(dir, "link")))
		before, _ := c.walk.Sum(8, dir)
		must(t, os.WriteFile(file, []byte("more"), 0o666))
		if after, complete := c.walk.Sum(8, dir); !complete || (after != before) != c.notices {
			t.Errorf("%s: the sums are %d and %d, and complete is %t", name, before, after, complete)
		}
	}
}

func TestAFileThatCannotBeLookedAtHasNoStamp(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	later := Clock{now: time.Now().Add(time.Minute)}
	if later.Of(0, link) == 0 {
		t.Error("a missing file has no stamp")
	}
	must(t, os.Symlink(link, link))
	if stamp := later.Of(0, link); stamp != 0 {
		t.Errorf("a link to itself has the stamp %d", stamp)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
