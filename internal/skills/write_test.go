package skills

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"

	"dotclaude/store"
)

func TestOfManyCreatesAtOnceOneWins(t *testing.T) {
	r := newFixture(t)
	var won atomic.Int32
	var creators sync.WaitGroup
	for range 8 {
		creators.Go(func() {
			_, err := r.Create(t.Context(), "a", strings.NewReader(sample("a", "sleep 0.1")), RunOptions{})
			if err == nil {
				won.Add(1)
			}
		})
	}
	creators.Wait()
	if won.Load() != 1 {
		t.Errorf("%d won", won.Load())
	}
	r.wantScore("a", 0.545154)
}

func TestCreateStartsANewRecordWhereASkillWasDeleted(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	r.repeat(3, store.SkillLoad, "a")
	must(t, os.RemoveAll(r.show("a").Dir))
	r.create("a")
	r.wantScore("a", 0.545154)
}

func TestCreateLeavesNoSkillIfItCannotBeRecorded(t *testing.T) {
	r := newFixture(t)
	garbage := []byte("not a database, and long enough to tell")
	must(t, textfile.Replace(filepath.Join(r.Root, project.StoreFile), garbage))
	_, err := r.Create(t.Context(), "a", strings.NewReader(sample("a", "true")), RunOptions{})
	if err == nil || textfile.Exists(filepath.Join(r.Root, hostSkillsDir, "a")) {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedVerifyRecordsNothing(t *testing.T) {
	r := newFixture(t)
	put(t, r.Root, ".claude/skills/a", sample("a", "echo started && sleep 600"))
	ctx, interrupt := context.WithCancel(t.Context())
	if _, err := r.Verify(ctx, "a", RunOptions{Output: onWrite(interrupt)}); err == nil {
		t.Error("it passed")
	}
	r.wantScore("a", 0.5)
}

type onWrite func()

func (f onWrite) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestEditKeepsAChangeMadeWhileItsVerificationRan(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	overwriting := sample("a", `echo theirs > "$CLAUDE_SKILL_DIR/SKILL.md"`)
	_, err := r.Edit(t.Context(), "a", strings.NewReader(overwriting), RunOptions{})
	wantRefusal(t, err, store.CodeMovedMeanwhile)
	text := r.show("a").Text
	if text != "theirs\n" {
		t.Error(text)
	}
}

func TestWrongInputIsAnInputErrorForAnyCaller(t *testing.T) {
	r := newFixture(t)
	r.create("a")
	wantInputError := func(_ any, err error) {
		t.Helper()
		if _, ok := errors.AsType[*input.Error](err); !ok {
			t.Errorf("got %v", err)
		}
	}
	noTime := RunOptions{Timeout: new(time.Duration)}
	wantInputError(r.Create(t.Context(), "b", strings.NewReader(sample("b", "true")), noTime))
	wantInputError(r.Edit(t.Context(), "a", strings.NewReader(sample("a", "true")), noTime))
	wantInputError(r.Verify(t.Context(), "a", noTime))
	wantInputError(r.Outcome(t.Context(), "a", string(store.SkillPin)))
	wantInputError(InstallStarters(r.Places, ""))
	r.wantOrder("a")
	r.wantScore("a", 0.545154)
}
