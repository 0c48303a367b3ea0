package board

import (
	"encoding/binary"
	"hash/maphash"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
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

// stamp sums up the sources as they are now. It reads no file, only names, sizes and times.
type stamp struct {
	hash maphash.Hash
	// newest is the latest time of a file, apart from those after limit, which some other clock has set.
	newest, limit time.Time
}

func (s *sources) stamp(seed maphash.Seed) (sum uint64, newest time.Time) {
	st := stamp{limit: time.Now().Add(settling)}
	st.hash.SetSeed(seed)
	for _, file := range s.files {
		st.add(unix.AT_FDCWD, "", file.path, file.depth)
	}
	for _, probe := range s.probes {
		st.hash.WriteString(probe() + "\x00")
	}
	return st.hash.Sum64(), st.newest
}

// add takes the name from the open folder, whose path is dir. That spares the kernel the walk to it.
func (st *stamp) add(folder int, dir, name string, depth int) {
	var info unix.Stat_t
	if unix.Fstatat(folder, name, &info, 0) != nil || isEmptyLog(name, info.Size) {
		return
	}
	var figures [24]byte
	binary.LittleEndian.PutUint64(figures[0:], info.Ino)
	binary.LittleEndian.PutUint64(figures[8:], uint64(info.Size))
	binary.LittleEndian.PutUint64(figures[16:], uint64(info.Ctim.Nano())) // unlike Mtim, no program can put it back
	st.hash.WriteString(name)
	st.hash.Write(figures[:])
	if modified := time.Unix(info.Mtim.Unix()); modified.After(st.newest) && modified.Before(st.limit) {
		st.newest = modified
	}
	if depth == 0 || info.Mode&unix.S_IFMT != unix.S_IFDIR {
		return
	}
	if unix.Fstatat(folder, name, &info, unix.AT_SYMLINK_NOFOLLOW) == nil && info.Mode&unix.S_IFMT == unix.S_IFLNK {
		depth = entries // a link may lead to a large tree, which would be walked every second
	}
	st.addEntries(filepath.Join(dir, name), depth-1)
}

func (st *stamp) addEntries(dir string, depth int) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // what cannot be listed is not on the page either
	descriptor := int(folder.Fd())
	for _, name := range names {
		st.add(descriptor, dir, name, depth)
	}
}

// isEmptyLog reports whether a file is the write-ahead log that SQLite makes for a reader, which says nothing.
func isEmptyLog(name string, size int64) bool { return size == 0 && filepath.Ext(name) == ".db-wal" }
