package script

import (
	"os"
	"path/filepath"
	"testing"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/headless/headlesstest"
)

func FuzzStream(f *testing.F) {
	for _, seconds := range []string{"", " 1.5\n", "-1", "NaN", "Inf", "1e18"} {
		f.Add("working\ndone", "\x1b[31mslow down\n", seconds, exitAtLimit)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, stream, stderr, seconds string, exit int) {
		if err := os.WriteFile(filepath.Join(folder, retryFile), []byte(seconds), 0o600); err != nil {
			t.Fatal(err)
		}
		w := &watcher{folder: folder, now: headlesstest.Now}
		headlesstest.Check(t, w, stream, stderr, exit)
		at := w.retryAt()
		if wait := at.Sub(headlesstest.Now()); !at.IsZero() && (wait < 0 || wait > headless.LongestLimit) {
			t.Errorf("%q asks for a wait of %s", seconds, wait)
		}
	})
}
