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
