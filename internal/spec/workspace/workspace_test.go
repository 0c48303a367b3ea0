package workspace

import (
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/project"
)

func TestOnlyWhoBuiltTheStoreNotesTheImport(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	if err := fixture.Write(dir, 1); err != nil {
		t.Fatal(err)
	}
	p, err := project.Find(dir, func(string) string { return "" }, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	notedAfterOpen := func() time.Time {
		w := New(p, nil)
		if err := w.openOrBuild(t.Context(), project.Access{}); err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		return writtenAt(p.ImportNote())
	}

	built := notedAfterOpen()
	if built.IsZero() {
		t.Fatal("the build left no note")
	}
	if later := notedAfterOpen(); !later.Equal(built) {
		t.Errorf("a caller that found the store built moved the note from %v to %v", built, later)
	}
}
