package board

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"time"

	"dotclaude/internal/sys/filestamp"
)

// How far below a folder a source reaches.
const (
	itself     = 0
	entries    = 1
	everything = 8
)

// sources is what one page was made from. While their stamp stays the same, so does the page.
type sources struct {
	files []fileSource
	// probes ask for what no file's time shows, such as whether a lock is held.
	probes []func() string
	// due is when the page's words for a time go out of date. It is zero if they never do.
	due time.Time
}

type fileSource struct {
	path  string
	depth int
}

func (s *sources) addFiles(depth int, paths ...string) {
	for _, path := range paths {
		s.files = append(s.files, fileSource{path: path, depth: depth})
	}
}

func (s *sources) addProbe(probe func() string) { s.probes = append(s.probes, probe) }

// changesAt says that the page reads differently from then on. A nil s is that of a page that nobody polls.
func (s *sources) changesAt(at time.Time) {
	if s != nil && (s.due.IsZero() || at.Before(s.due)) {
		s.due = at
	}
}

// stamp sums up the sources as they are now. It reads no file, only names, sizes and times. newest is the latest time
// of a file, apart from those in the future, which some other clock has set.
func (s *sources) stamp() (stamp uint64, newest time.Time) {
	future := time.Now().Add(settling)
	counts := func(file filestamp.File) bool {
		if isEmptyLog(file) {
			return false
		}
		if file.Modified.After(newest) && file.Modified.Before(future) {
			newest = file.Modified
		}
		return true
	}
	walk := filestamp.Walk{Counts: counts, ShallowLinks: true}
	hash := fnv.New64a()
	for _, file := range s.files {
		sum, _ := walk.Sum(file.depth, file.path) // what cannot be looked at is not on the page either
		fmt.Fprintln(hash, sum)
	}
	for _, probe := range s.probes {
		fmt.Fprintln(hash, probe())
	}
	return hash.Sum64(), newest
}

// isEmptyLog reports whether a file is the write-ahead log that SQLite makes for a reader, which says nothing.
func isEmptyLog(file filestamp.File) bool {
	return file.Size == 0 && filepath.Ext(file.Name) == ".db-wal"
}
