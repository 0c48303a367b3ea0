// Package filestamp tells whether files have changed without reading them, as git's index does. It goes by each file's
// inode, size and times. One of those is the time of the last change, which no program can put back.
package filestamp

import (
	"os"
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
	settled := true
	isSettled := func(file File) bool {
		settled = settled && c.isPast(file.Changed)
		return settled
	}
	sum, complete := Walk{Counts: isSettled, sorted: true}.Sum(depth, paths...)
	if !settled || !complete {
		return 0
	}
	return Stamp(sum)
}

// isPast reports whether a write from now on would get a later time.
func (c Clock) isPast(changed time.Time) bool {
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	return changed.Add(tick).Before(c.now)
}
