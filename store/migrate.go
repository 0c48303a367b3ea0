package store

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"

	"dotclaude/internal/sys/lock"
	"dotclaude/migrations"
)

const (
	// oldestUsable is the oldest schema that hooks and reads use as it is. So no later migration may change a table
	// that it has, and a query of a later table must ask the store's schema first.
	oldestUsable = 4
	// proofsSchema is the first that has the table proofs.
	proofsSchema = 6
	// typesSchema is the first that has the table change_types.
	typesSchema = 7
	// billsSchema is the first that has the table run_bills.
	billsSchema = 9
	// teamSchema is the first that has the table team_news.
	teamSchema = 10
)

// latestVersion is the number of the newest migration.
func latestVersion() int64 {
	files, _ := migrations.Files.ReadDir(".") // embedded, and sorted by name
	number, _, _ := strings.Cut(files[len(files)-1].Name(), "_")
	version, _ := strconv.ParseInt(number, 10, 64)
	return version
}

// migrate brings an older store up to date, after a backup. Of many callers at once, one does the work.
func migrate(ctx context.Context, path string, options Options, seen int64) error {
	if options.Backups == "" {
		return (&Store{path: path}).fault(ErrOutdated, fmt.Sprintf("its schema is version %d", seen))
	}
	migrating, err := lock.Acquire(ctx, filepath.Join(options.Backups, "migrate.lock"), nil)
	if err != nil {
		return fmt.Errorf("upgrade the store %s: %w", path, err)
	}
	defer migrating.Release()

	options.Write = true
	s, version, err := connect(ctx, path, options, "")
	if err != nil {
		return err
	}
	defer s.Close()
	if version == latestVersion() {
		return nil
	}
	backup := BackupPath(options.Backups, s.options.Now(), fmt.Sprintf("schema-%d", version))
	if err := s.Backup(ctx, backup); err != nil {
		return err
	}
	return s.upgrade(ctx)
}

func (s *Store) upgrade(ctx context.Context) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.pool, migrations.Files,
		goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return s.explain(err)
	}
	_, err = provider.Up(ctx)
	return s.explain(err)
}

// SchemaVersion returns the number of the last migration that the store has had.
func (s *Store) SchemaVersion(ctx context.Context) (int64, error) {
	version, err := s.queries.SchemaVersion(ctx)
	return version, s.explain(err)
}
