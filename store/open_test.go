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

func created(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "odd ?#%20 name.db")
	if err := Create(t.Context(), path, Options{}, nil); err != nil {
		t.Fatal(err)
	}
	return path
}

func opened(t *testing.T, path string, options Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAWriterIsDurableAndChecksForeignKeys(t *testing.T) {
	s := opened(t, created(t), Options{Write: true})
	for pragma, want := range map[string]any{"journal_mode": "wal", "synchronous": int64(2), "foreign_keys": int64(1), "busy_timeout": int64(15000)} {
		if table, err := s.Query(t.Context(), "PRAGMA "+pragma); err != nil || table.Rows[0][0] != want {
			t.Errorf("%s is %v, want %v (%v)", pragma, table.Rows, want, err)
		}
	}
}

func TestALockedStoreRefusesAWriteAndAllowsARead(t *testing.T) {
	path := created(t)
	waiter, reader := opened(t, path, Options{Write: true, Wait: time.Millisecond}), opened(t, path, Options{})
	err := opened(t, path, Options{Write: true}).Update(t.Context(), func(*db.Queries, time.Time) error {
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
	dir, failure := t.TempDir(), errors.New("failure")
	path := filepath.Join(dir, "store.db")
	if err := Create(t.Context(), path, Options{}, func(*Store) error { return failure }); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if _, err := Open(t.Context(), path, Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Open gave %v", err)
	}
}

func TestManyOpensUpgradeAnOlderStoreOnceAfterABackup(t *testing.T) {
	dir := t.TempDir()
	path, backups := filepath.Join(dir, "store.db"), filepath.Join(dir, "backups")
	old := newStore(path, "mode=rwc&_pragma=journal_mode(WAL)", Options{})
	provider, err := goose.NewProvider(goose.DialectSQLite3, old.pool, migrations.Files)
	if err == nil {
		_, err = provider.UpTo(t.Context(), 1)
	}
	if err == nil {
		_, _, err = old.Begin(t.Context(), "kept", "", Spec{})
	}
	if err := errors.Join(err, old.Close()); err != nil {
		t.Fatal(err)
	}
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
			if kept, err := s.Named(t.Context(), "kept"); err != nil || len(kept) != 1 {
				t.Errorf("found %v (%v)", kept, err)
			}
		})
	}
	group.Wait()
	if saved, _ := filepath.Glob(filepath.Join(backups, "*.db")); len(saved) != 1 || CheckBackup(t.Context(), saved[0]) != nil {
		t.Errorf("the backups are %v", saved)
	}
}
