package filestamp

import (
	"encoding/binary"
	"errors"
	"hash"
	"hash/fnv"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// File is a file or a folder that a Walk has come across.
type File struct {
	// Name is the path that was given or, for an entry of a folder, its own name.
	Name string
	Size int64
	// Modified is when its content was written. Changed is when anything about it was, and cannot be put back.
	Modified, Changed time.Time
}

// Walk says how to sum up files. It follows symlinks.
type Walk struct {
	// Counts, if set, is asked about each file. One that it turns down is taken for missing.
	Counts func(File) bool
	// ShallowLinks takes only the entries of a folder behind a symlink, since that may lead to a large tree.
	ShallowLinks bool

	// sorted is for a sum that is kept for long. Otherwise entries that are listed in a new order count as changed.
	sorted bool
}

// Sum sums up the paths, and what is in them down to depth folders. Unlike a Stamp, it can miss the second of two
// writes within a tick. complete is false if a file that may be there could not be looked at.
func (w Walk) Sum(depth int, paths ...string) (sum uint64, complete bool) {
	s := walker{Walk: w, sum: fnv.New64a(), complete: true}
	for _, path := range paths {
		s.add(unix.AT_FDCWD, path, depth)
	}
	return s.sum.Sum64(), s.complete
}

type walker struct {
	Walk
	sum      hash.Hash64
	record   []byte
	complete bool
}

// add takes in the file of that name in the open folder. That spares the kernel the walk to it.
func (s *walker) add(dir int, name string, depth int) {
	stat := s.stat(dir, name)
	s.record = append(append(s.record[:0], name...), 0)
	for _, figure := range []int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		s.record = binary.LittleEndian.AppendUint64(s.record, uint64(figure))
	}
	_, _ = s.sum.Write(s.record) // it never fails
	if depth == 0 || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		return
	}
	if s.ShallowLinks && depth > 1 && isLink(dir, name) {
		depth = 1
	}
	if err := s.addEntries(dir, name, depth-1); err != nil {
		s.complete = false
	}
}

// stat returns the zero value for a file that is missing, or does not count.
func (s *walker) stat(dir int, name string) unix.Stat_t {
	var stat unix.Stat_t
	if err := unix.Fstatat(dir, name, &stat, 0); err != nil {
		s.complete = s.complete && errors.Is(err, unix.ENOENT)
		return unix.Stat_t{}
	}
	modified, changed := time.Unix(stat.Mtim.Unix()), time.Unix(stat.Ctim.Unix())
	if s.Counts != nil && !s.Counts(File{Name: name, Size: stat.Size, Modified: modified, Changed: changed}) {
		return unix.Stat_t{}
	}
	return stat
}

func isLink(dir int, name string) bool {
	var stat unix.Stat_t
	return unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil && stat.Mode&unix.S_IFMT == unix.S_IFLNK
}

func (s *walker) addEntries(parent int, name string, depth int) error {
	dir, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	folder := os.NewFile(uintptr(dir), name)
	defer folder.Close()
	entries, err := folder.Readdirnames(-1)
	if s.sorted {
		slices.Sort(entries)
	}
	for _, entry := range entries {
		s.add(dir, entry, depth)
	}
	return err
}
