package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"dotclaude/migrations"
	"dotclaude/store/db"
)

func createStore(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "odd ?#%20 name.db")
	if err := Create(t.Context(), path, Options{}, nil); err != nil {
		t.Fatal(err)
	}
	return path
}

func openStore(t *testing.T, path string, options Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAWriterIsDurableAndChecksForeignKeys(t *testing.T) {
	s := openStore(t, createStore(t), Options{Write: true})
	pragmas := map[string]any{
		"journal_mode": "wal",
		"synchronous":  int64(2),
		"foreign_keys": int64(1),
		"busy_timeout": int64(15000),
	}
	for pragma, want := range pragmas {
		got := queryValue(t, s, "PRAGMA "+pragma)
		if got != want {
			t.Errorf("%s is %v, want %v", pragma, got, want)
		}
	}
}

func TestALockedStoreRefusesAWriteAndAllowsARead(t *testing.T) {
	path := createStore(t)
	waiter := openStore(t, path, Options{Write: true, Wait: time.Millisecond})
	reader := openStore(t, path, Options{})
	writer := openStore(t, path, Options{Write: true})
	err := writer.Update(t.Context(), func(*db.Queries, time.Time) error {
		if _, _, err := waiter.Begin(t.Context(), "a", "", Spec{}); !errors.Is(err, ErrLocked) {
			t.Errorf("the write gave %v", err)
		}
		_, err := reader.Changes(t.Context())
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAFailedBuildLeavesNoStore(t *testing.T) {
	dir := t.TempDir()
	failure := errors.New("failure")
	path := filepath.Join(dir, "store.db")
	err := Create(t.Context(), path, Options{}, func(*Store) error { return failure })
	if !errors.Is(err, failure) {
		t.Fatal(err)
	}
	left, err := os.ReadDir(dir)
	must(t, err)
	if len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if _, err := Open(t.Context(), path, Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open gave %v", err)
	}
}

func TestManyOpensUpgradeAnOlderStoreOnceAfterABackup(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "store.db")
	backups := filepath.Join(dir, "backups")
	old := newStore(path, "mode=rwc&_pragma=journal_mode(WAL)", Options{})
	provider, err := goose.NewProvider(goose.DialectSQLite3, old.pool, migrations.Files)
	must(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	must(t, err)
	old.schema = 1
	_, _, err = old.Begin(t.Context(), "kept", "", Spec{})
	must(t, err)
	must(t, old.Close())
	if _, err := Open(t.Context(), path, Options{}); !errors.Is(err, ErrOutdated) {
		t.Fatalf("without a folder for backups, Open gave %v", err)
	}

	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			s, err := Open(t.Context(), path, Options{Backups: backups})
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			kept, err := s.Named(t.Context(), "kept")
			if err != nil || len(kept) != 1 {
				t.Errorf("found %v (%v)", kept, err)
			}
		})
	}
	group.Wait()
	saved, err := filepath.Glob(filepath.Join(backups, "*.db"))
	must(t, err)
	if len(saved) != 1 {
		t.Fatalf("the backups are %v", saved)
	}
	must(t, CheckBackup(t.Context(), saved[0]))
}
