package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"

	"dotclaude/internal/sys/textfile"
)

// BackupPath names a backup in dir. Such names sort by time.
func BackupPath(dir string, now time.Time, label string) string {
	return filepath.Join(dir, fmt.Sprintf("store-%s-%s.db", now.UTC().Format("20060102T150405.000Z"), label))
}

// Backup writes a consistent copy of the store to a new file.
func (s *Store) Backup(ctx context.Context, path string) error {
	if textfile.Exists(path) {
		return fmt.Errorf("back up to %s: %w; choose another name", path, fs.ErrExist)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := path + "-new"
	removeDatabase(partial)
	defer removeDatabase(partial)
	if _, err := s.pool.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return fmt.Errorf("back up to %s: %w", path, s.explain(err))
	}
	return install(partial, path)
}

// Check runs SQLite's own checks of the whole file. What they find is ErrCorrupt.
func (s *Store) Check(ctx context.Context) error {
	integrity, err := s.Query(ctx, "PRAGMA integrity_check(3)")
	if err != nil {
		return err
	}
	if verdict := fmt.Sprint(integrity.Rows[0][0]); verdict != "ok" {
		return s.fault(ErrCorrupt, verdict)
	}
	orphans, err := s.Query(ctx, "PRAGMA foreign_key_check")
	if len(orphans.Rows) > 0 {
		table, parent := orphans.Rows[0][0], orphans.Rows[0][2]
		return s.fault(ErrCorrupt, fmt.Sprintf("a row of %s points to a missing row of %s", table, parent))
	}
	return err
}

// CheckBackup reports why the file cannot be restored, if it cannot. An older schema is no obstacle.
func CheckBackup(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	s, _, err := connect(ctx, path, Options{}, "")
	if err != nil {
		return err
	}
	err = s.Check(ctx)
	return errors.Join(err, s.Close())
}

// Restore replaces all of the store's content with a backup's, in one transaction, so that other
// processes may have it open. The store is then to be closed: the next Open upgrades its schema.
func (s *Store) Restore(ctx context.Context, backup string) error {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	return s.explain(conn.Raw(func(driver any) error {
		restore, err := driver.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(uri(backup) + "?mode=ro")
		if err != nil {
			return err
		}
		_, err = restore.Step(-1)
		return errors.Join(err, restore.Finish())
	}))
}
