// Package filestamp tells whether files have changed without reading them, as git's index does. It goes by each file's
// inode, size and times. One of those is the time of the last change, which no program can put back.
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

// Stamp stands for the state of some files. The zero value is for files of which nothing is sure.
type Stamp uint64

// Matches reports whether the files are surely as they were at the earlier stamp.
func (s Stamp) Matches(earlier Stamp) bool { return s != 0 && s == earlier }

// Two writes within one tick of a file system's clock leave the same times. These are the longest ticks of those that
// keep fractions of a second, and of those that do not.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 2 * time.Second
)

// Clock is a moment before the stamps are taken. With the zero value, each stamp of a file is zero.
type Clock struct{ now time.Time }

// Now reads the time from the file system too, since a file server's clock may be behind. It touches the folder.
func Now(dir string) Clock {
	now := time.Now()
	var stat unix.Stat_t
	if os.Chtimes(dir, now, now) != nil || unix.Stat(dir, &stat) != nil {
		return Clock{}
	}
	return Clock{now: time.Unix(0, min(now.UnixNano(), stat.Ctim.Nano()))}
}

// Of stamps the paths, and what is in them down to depth folders. It follows symlinks. Take a stamp before reading
// the files. It is zero if one of them changed so recently that another change might not show.
func (c Clock) Of(depth int, paths ...string) Stamp {
	s := stamper{clock: c, sum: fnv.New64a()}
	for _, path := range paths {
		if !s.add(unix.AT_FDCWD, path, depth) {
			return 0
		}
	}
	return Stamp(s.sum.Sum64())
}

type stamper struct {
	clock  Clock
	sum    hash.Hash64
	record []byte
}

// add takes in the file of that name in the open folder, and reports whether its state is sure.
func (s *stamper) add(dir int, name string, depth int) bool {
	var stat unix.Stat_t
	err := unix.Fstatat(dir, name, &stat, 0)
	if err != nil && !errors.Is(err, unix.ENOENT) {
		return false
	}
	s.record = append(append(s.record[:0], name...), 0)
	for _, figure := range []int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		s.record = binary.LittleEndian.AppendUint64(s.record, uint64(figure))
	}
	_, _ = s.sum.Write(s.record) // it never fails
	if err != nil {
		return true
	}
	if !s.clock.isPast(time.Unix(stat.Ctim.Unix())) {
		return false
	}
	return depth == 0 || stat.Mode&unix.S_IFMT != unix.S_IFDIR || s.addFolder(dir, name, depth-1)
}

// isPast reports whether a write from now on would get a later time.
func (c Clock) isPast(changed time.Time) bool {
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	return changed.Add(tick).Before(c.now)
}

func (s *stamper) addFolder(parent int, name string, depth int) bool {
	dir, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	folder := os.NewFile(uintptr(dir), name)
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	slices.Sort(names)
	return err == nil && !slices.ContainsFunc(names, func(name string) bool { return !s.add(dir, name, depth) })
}
