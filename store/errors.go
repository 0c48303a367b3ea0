package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// What can be wrong with the file. Match them with errors.Is. Their messages name the path and the cure.
var (
	ErrLocked   = errors.New("is locked by another process")
	ErrCorrupt  = errors.New("is corrupt")
	ErrNewer    = errors.New("was written by a newer dotclaude")
	ErrOutdated = errors.New("needs an upgrade")
	ErrReadOnly = errors.New("cannot be written")
	ErrDisk     = errors.New("could not be saved")
)

// ErrNotFound is a change, package or text that the store does not have.
var ErrNotFound = errors.New("not in the store")

const codeError = sqlite3.SQLITE_ERROR

// resultCode returns SQLite's primary result code, or 0 for any other error.
func resultCode(err error) int {
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		return failed.Code() & 0xff
	}
	return 0
}

// explain gives an error of SQLite's its cause and cure.
func (s *Store) explain(err error) error {
	switch resultCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		return s.fault(ErrLocked, "nothing was changed")
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return s.fault(ErrCorrupt, err.Error())
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return s.fault(ErrReadOnly, "it or its folder is read-only")
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return s.fault(ErrDisk, "the disk is full or failing: "+err.Error())
	}
	return err
}

func (s *Store) fault(kind error, detail string) error {
	cures := map[error]string{
		ErrLocked: "End that process's transaction (an open sqlite3 shell, perhaps), and run the command again.",
		ErrCorrupt: "It was left as it is. Run `dotclaude restore` for the newest backup, " +
			"or `dotclaude restore --from-files` to rebuild it.",
		ErrNewer:    "It was left as it is. Upgrade dotclaude.",
		ErrOutdated: "Run `dotclaude doctor`.",
		ErrReadOnly: "Give yourself write permission to both (`chmod u+w`), and run the command again.",
		ErrDisk:     "Free some space, and run the command again.",
	}
	return fmt.Errorf("the store %s %w (%s). %s", s.path, kind, detail, cures[kind])
}
