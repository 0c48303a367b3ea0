// Package lock takes file locks that end with their process, so none is ever left behind.
package lock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Lock is a held lock. A child process that inherits File keeps it held if this process is killed.
type Lock struct{ File *os.File }

// Acquire waits for the lock at path. If another process has it, waiting is called once, unless it is nil.
func Acquire(ctx context.Context, path string, waiting func()) (Lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Lock{}, fmt.Errorf("make the folder for locks: %w", err)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o666)
	if err != nil {
		return Lock{}, fmt.Errorf("take a lock: %w", err)
	}
	held := Lock{file}
	if err = held.flock(syscall.LOCK_EX | syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		if waiting != nil {
			waiting()
		}
		// The kernel's wait cannot be canceled, so it goes on beside ours.
		result := make(chan error, 1)
		go func() { result <- held.flock(syscall.LOCK_EX) }()
		select {
		case err = <-result:
		case <-ctx.Done():
			go func() {
				<-result //nolint:errcheck // taken or not, it is given up
				held.Release()
			}()
			return Lock{}, fmt.Errorf("wait for %s: %w", path, ctx.Err())
		}
	}
	if err != nil {
		return Lock{}, errors.Join(fmt.Errorf("lock %s: %w", path, err), file.Close())
	}
	return held, nil
}

func (l Lock) flock(how int) error {
	for {
		if err := syscall.Flock(int(l.File.Fd()), how); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// Release gives the lock up, also for a daemon that a child process left with the file open.
func (l Lock) Release() {
	_ = l.flock(syscall.LOCK_UN) // closing releases it too
	_ = l.File.Close()
}
