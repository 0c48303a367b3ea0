// Package lock takes file locks that end with their process, so none is ever left behind.
package lock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"dotclaude/internal/sys/textfile"
)

// Lock is a lock that was acquired. A child process that inherits File keeps it locked if this process is killed.
type Lock struct{ File *os.File }

// Acquire waits for the lock at path. If another process has it, waiting is called once, unless it is nil.
func Acquire(ctx context.Context, path string, waiting func()) (Lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Lock{}, fmt.Errorf("make the folder for locks: %w", err)
	}
	file, err := open(path)
	if err != nil {
		return Lock{}, fmt.Errorf("take a lock: %w", err)
	}
	lock := Lock{File: file}
	err = lock.flock(syscall.LOCK_EX | syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		if waiting != nil {
			waiting()
		}
		// A blocking flock cannot be canceled, so it runs in a goroutine that may outlive this call.
		result := make(chan error, 1)
		go func() { result <- lock.flock(syscall.LOCK_EX) }()
		select {
		case err = <-result:
		case <-ctx.Done():
			go lock.releaseAfter(result)
			return Lock{}, fmt.Errorf("wait for %s: %w", path, ctx.Err())
		}
	}
	if err != nil {
		_ = file.Close() // nothing was written to it
		return Lock{}, fmt.Errorf("lock %s: %w", path, err)
	}
	return lock, nil
}

// Try takes the lock at path unless another process has it. taken says whether it did.
func Try(ctx context.Context, path string) (lock Lock, taken bool, err error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	busy := false
	lock, err = Acquire(ctx, path, func() {
		busy = true
		giveUp()
	})
	if busy && err != nil {
		return Lock{}, false, nil
	}
	return lock, err == nil, err
}

// Held reports whether some process has the lock at path. It does not wait, and makes no file.
func Held(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	// A shared lock, so that two who only ask do not see each other.
	probe := Lock{File: file}
	defer probe.Release()
	return errors.Is(probe.flock(syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// open opens a lock file for writing, which NFS demands for an exclusive lock. A local disk does not, so there a file
// that another user made, or one on a read-only mount, will do as well.
func open(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if textfile.IsDenied(err) {
		return os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o666)
	}
	return file, err
}

// releaseAfter releases the lock once a flock call that nobody waits for has returned.
func (l Lock) releaseAfter(result <-chan error) {
	<-result //nolint:errcheck // the file is closed whether or not the call succeeded
	l.Release()
}

// flock calls flock(2), and again if a signal interrupts it.
func (l Lock) flock(how int) error {
	for {
		err := syscall.Flock(int(l.File.Fd()), how)
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// Release unlocks the file, even if a daemon that a child process started still has it open.
func (l Lock) Release() {
	_ = l.flock(syscall.LOCK_UN) // closing releases it too
	_ = l.File.Close()
}
