package lock

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFileIsOpenForWritingAsNFSDemands(t *testing.T) {
	lock, err := Acquire(t.Context(), filepath.Join(t.TempDir(), "lock"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Release()
	flags, err := unix.FcntlInt(lock.File.Fd(), unix.F_GETFL, 0)
	if err != nil || flags&unix.O_ACCMODE != unix.O_RDWR {
		t.Errorf("flags %#o, %v", flags, err)
	}
}

func TestFileThatCannotBeWrittenStillLocks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if err := os.WriteFile(path, nil, 0o444); err != nil {
		t.Fatal(err)
	}
	lock, err := Acquire(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	lock.Release()
}
