package skills

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

func TestOfManyCreatesAtOnceOneWins(t *testing.T) {
	r := newRig(t)
	var won atomic.Int32
	var creators sync.WaitGroup
	for range 8 {
		creators.Go(func() {
			if _, err := r.Create(t.Context(), "a", sample("a", "sleep 0.1"), Trial{}); err == nil {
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
	r := newRig(t)
	r.create("a")
	r.do(3, loaded, "a")
	must(t, os.RemoveAll(r.show("a").Dir))
	r.create("a")
	r.wantScore("a", 0.545154)
}

func TestCreateLeavesNoSkillIfItCannotBeRecorded(t *testing.T) {
	r := newRig(t)
	must(t, textfile.Replace(filepath.Join(r.Root, project.StoreFile), []byte("not a database, and long enough to tell")))
	if _, err := r.Create(t.Context(), "a", sample("a", "true"), Trial{}); err == nil || textfile.Exists(filepath.Join(r.Root, hostShelf, "a")) {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedVerifyRecordsNothing(t *testing.T) {
	r := newRig(t)
	put(t, r.Root, ".claude/skills/a", sample("a", "echo started && sleep 600"))
	ctx, interrupt := context.WithCancel(t.Context())
	if _, err := r.Verify(ctx, "a", Trial{Output: onWrite(interrupt)}); err == nil {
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
	r := newRig(t)
	r.create("a")
	_, err := r.Edit(t.Context(), "a", sample("a", `echo theirs > "$CLAUDE_SKILL_DIR/SKILL.md"`), Trial{})
	wantRefusal(t, err, "moved-meanwhile")
	if text := r.show("a").Text; text != "theirs\n" {
		t.Error(text)
	}
}
