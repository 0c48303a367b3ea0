package store

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pressly/goose/v3"

	"dotclaude/migrations"
)

func TestAStoreOfTheFirstReleaseServesHooksUntilAMoveUpgradesIt(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "store.db")
	old := &timedStore{t: t, Store: newStore(path, "mode=rwc&_pragma=journal_mode(WAL)", Options{})}
	provider, err := goose.NewProvider(goose.DialectSQLite3, old.pool, migrations.Files)
	must(t, err)
	_, err = provider.UpTo(t.Context(), 4)
	must(t, err)
	old.schema = 4
	pkg := old.planChange("login", 1)[0]
	old.finish(pkg)
	must(t, old.Close())

	hook, err := Open(t.Context(), path, Options{Write: true})
	must(t, err)
	pkg, err = hook.Package(t.Context(), pkg.Change, pkg.ID)
	must(t, err)
	version, err := hook.SchemaVersion(t.Context())
	if err != nil || version != 4 || !pkg.In(StateDone) {
		t.Errorf("the schema is %d, and the package %s (%v)", version, pkg.State, err)
	}
	changeType, err := hook.Type(t.Context(), pkg.Change)
	if err != nil || changeType != TypeFeature {
		t.Errorf("the type is %s (%v)", changeType, err)
	}
	if _, _, err := hook.Begin(t.Context(), "crash", "", Spec{Type: TypeFix}); !errors.Is(err, ErrOutdated) {
		t.Errorf("a fix, whose type this schema would lose, gave %v", err)
	}
	must(t, hook.Close())

	s, err := Open(t.Context(), path, Options{Write: true, Backups: filepath.Join(dir, "backups")})
	must(t, err)
	defer s.Close()
	_, err = s.Reopen(t.Context(), pkg, Reopening{Reason: "reverted"})
	must(t, err)
	pkg, err = s.Package(t.Context(), pkg.Change, pkg.ID)
	if err != nil || !pkg.In(StateDoing) || !pkg.Proven {
		t.Errorf("got %+v (%v)", pkg, err)
	}
}

func TestAMergeFromDoingIsProvenOnlyAfterAFailedMergeOfTheApprovedCommit(t *testing.T) {
	s := newTimedStore(t)
	pkg := s.planChange("login", 1)[0]
	s.finish(pkg)
	events, err := s.Events(t.Context(), pkg.Change)
	must(t, err)
	at := slices.IndexFunc(events, func(e Event) bool { return e.Is(MoveMerge) })
	merge := events[at]

	failed := &Run{Command: "true", Exit: 1}
	for name, c := range map[string]struct {
		between Event
		proven  bool
	}{
		"a failed command": {Event{Move: merge.Move, SHA: merge.SHA, Verify: failed}, true},
		"a conflict":       {Event{Move: merge.Move, SHA: merge.SHA}, false},
		"another commit":   {Event{Move: merge.Move, SHA: "other", Verify: failed}, false},
		"a failed verify":  {Event{Move: string(MoveVerify), SHA: merge.SHA, Verify: failed}, false},
	} {
		between := c.between
		between.ID = "between"
		between.At = merge.At
		between.Package = merge.Package
		between.Seq = merge.Seq
		between.From = Approved
		between.State = Doing
		again := merge
		again.After = between.ID
		again.Seq++
		again.From = Doing
		history := History{Origin: pkg.Change.Origin, ID: "login", Journal: pkg.Change.Journal}
		history.Events = slices.Concat(events[:at], []Event{between, again})

		clone := memory(t)
		imported, err := clone.Import(t.Context(), Import{Histories: slices.Values([]History{history})})
		must(t, err)
		got, err := clone.Package(t.Context(), imported[0].Change, pkg.ID)
		if err != nil || !got.In(StateDone) || got.Proven != c.proven {
			t.Errorf("after %s it is %s, and proven is %t (%v)", name, got.State, got.Proven, err)
		}
	}
}
