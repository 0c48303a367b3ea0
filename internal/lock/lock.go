// Package lock takes file locks that end with their process, so none is ever left behind.
package lock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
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
	// Polling, unlike a blocking flock, can be canceled.
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return Lock{file}, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return Lock{}, errors.Join(fmt.Errorf("lock %s: %w", path, err), file.Close())
		}
		if waiting != nil {
			waiting()
			waiting = nil
		}
		select {
		case <-ctx.Done():
			return Lock{}, errors.Join(fmt.Errorf("wait for %s: %w", path, ctx.Err()), file.Close())
		case <-time.After(pause):
		}
	}
}

// Release gives the lock up, also for a daemon that a child process left with the file open.
func (l Lock) Release() {
	_ = syscall.Flock(int(l.File.Fd()), syscall.LOCK_UN) // closing releases it too
	_ = l.File.Close()
}
