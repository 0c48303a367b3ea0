package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store/db"
)

// Options say how a store is opened. The zero value opens it for reading.
type Options struct {
	// Write allows moves. Without it, the store needs no write access and is never changed.
	Write bool
	// Wait is how long to wait for a transaction of a process that is not in the queue. The default is 15 seconds.
	Wait time.Duration
	// Queue, if set, is a lock file at which writers line up. A move is short, so a writer
	// waits its turn there even if its Wait is brief.
	Queue string
	// Backups is the folder for the backup that precedes a migration, and for the migration's lock.
	// Without it, an older store is used as it is, and turns down the moves that are newer than it.
	Backups string
	// Now replaces the clock.
	Now func() time.Time
	// Actor is recorded in each event.
	Actor string
	// Present reports whether a change's files are checked out. One whose files are not holds no paths
	// and is never the default. Without it, all are present.
	Present func(Change) bool
	// Reverted returns the origins of the changes that git has taken back. Their tests guard nothing, and their names
	// and numbers clash with none. Without it, there are none.
	Reverted func() []string
	// Shared returns the files and folders that any package of the change may edit. To own one is no overlap, and
	// keeps no package waiting. It is never called inside a transaction. Without it, no path is shared.
	Shared func(Change) []string

	// dryRun is set for a [Store.Rehearsal].
	dryRun bool
}

// Store is an open store. It is safe for concurrent use.
type Store struct {
	path    string
	options Options
	pool    *sql.DB
	queries *db.Queries
	// schema is the number of the last migration that the file had when it was opened.
	schema int64
	// upgraded says that the file had an older one just before.
	upgraded bool
}

// Open opens an existing store. If there is none, the error is fs.ErrNotExist.
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("open the store %s: %w", path, errors.Unwrap(err))
	}
	// The sqlite3 shell leaves an empty file where it found none.
	if info.Size() == 0 {
		return nil, fmt.Errorf("open the store %s: %w", path, fs.ErrNotExist)
	}
	s, version, err := connect(ctx, path, options, "")
	if errors.Is(err, ErrReadOnly) && !options.Write && !textfile.Exists(path+"-wal") {
		// Even a reader creates files beside a WAL database. With no log there, nobody is writing.
		s, version, err = connect(ctx, path, options, "&immutable=1")
	}
	if err != nil || version == latestVersion() {
		return s, err
	}
	// A hook must not wait for an upgrade, and a reader may have no right to make one.
	if version >= oldestUsable && (options.Backups == "" || !options.Write) {
		return s, nil
	}
	if err := s.Close(); err != nil {
		return nil, err
	}
	if err := migrate(ctx, path, options, version); err != nil {
		return nil, err
	}
	s, err = Open(ctx, path, options)
	if err == nil {
		s.upgraded = true
	}
	return s, err
}

// Create makes a new store at path, with what fill puts in it. It appears whole or not at all.
// The caller keeps others from creating the same path at the same time.
func Create(ctx context.Context, path string, options Options, fill func(*Store) error) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return fmt.Errorf("create the store %s: %w", path, fs.ErrExist)
	}
	building := path + "-new"
	defer removeDatabase(building)
	removeDatabase(building)

	// Nobody sees this file before it is whole and synced, so it needs no log of its own.
	options.Queue = ""
	const settings = "mode=rwc&_pragma=journal_mode(MEMORY)&_pragma=synchronous(OFF)&_pragma=cache_size(-32000)" +
		"&_pragma=temp_store(MEMORY)&_pragma=locking_mode(EXCLUSIVE)"
	s := newStore(building, settings, options)
	s.path = path
	err := s.upgrade(ctx)
	if err == nil && fill != nil {
		err = fill(s)
	}
	if err == nil {
		// Where WAL cannot start, the file keeps its rollback journal.
		_, _ = s.pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return err
	}
	return install(building, path)
}

// InMemory returns an empty store that ends when it is closed.
func InMemory(ctx context.Context, options Options) (*Store, error) {
	options.Queue = ""
	s := newStore(":memory:", "mode=memory", options)
	if err := s.upgrade(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.explain(s.pool.Close()) }

const readOnly = "mode=ro"

func connect(ctx context.Context, path string, options Options, extra string) (*Store, int64, error) {
	mode := readOnly
	if options.Write {
		// A commit is as durable without the file's timestamps, and up to twice as fast.
		_, _ = sqlite.Fdatasync(true) // where there is no fdatasync, fsync stays
		mode = "mode=rw&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"
	}
	s := newStore(path, mode+extra, options)
	version, err := s.queries.SchemaVersion(ctx)
	switch {
	case resultCode(err) == codeError:
		err = s.fault(ErrCorrupt, "it is some other database")
	case err != nil:
		err = s.explain(err)
	case version > latestVersion():
		detail := fmt.Sprintf("its schema is version %d, and this program knows %d", version, latestVersion())
		err = s.fault(ErrNewer, detail)
	}
	if err != nil {
		return nil, 0, errors.Join(err, s.pool.Close())
	}
	s.schema = version
	return s, version, nil
}

func newStore(path, settings string, options Options) *Store {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Reverted == nil {
		options.Reverted = func() []string { return nil }
	}
	if options.Present == nil {
		options.Present = func(Change) bool { return true }
	}
	options.Wait = cmp.Or(options.Wait, patience)
	source := fmt.Sprintf("%s?%s&_pragma=busy_timeout(%d)", uri(path), settings, busyTimeout(options))
	if !strings.HasPrefix(settings, readOnly) {
		source += "&_pragma=foreign_keys(1)"
	}
	pool, _ := sql.Open("sqlite", source) // only an unknown driver makes it fail
	pool.SetMaxOpenConns(1)
	queries := db.New(&repeating{DB: pool, statements: map[string]*sql.Stmt{}})
	return &Store{path: path, options: options, pool: pool, queries: queries, schema: latestVersion()}
}

const patience = 15 * time.Second

// busyTimeout is for reads, which wait only while another process opens or closes the log.
func busyTimeout(options Options) int64 { return max(options.Wait, time.Second).Milliseconds() }

func uri(path string) string { return "file:" + (&url.URL{Path: path}).EscapedPath() }

// install puts a finished database at path, durably.
func install(finished, path string) error {
	if err := syncPath(finished); err != nil {
		return err
	}
	// The log of a deleted store would be replayed into the new one.
	removeDatabase(path)
	if err := os.Rename(finished, path); err != nil {
		return err
	}
	return syncPath(filepath.Dir(path))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	err = file.Sync()
	return errors.Join(err, file.Close())
}

func removeDatabase(path string) {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		_ = os.Remove(path + suffix) // most are not there
	}
}
