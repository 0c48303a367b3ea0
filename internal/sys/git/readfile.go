package git

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// readFile is os.ReadFile in four system calls. That one takes ten, since it offers each file to the runtime's poller,
// and a status reads dozens of git's small files.
func readFile(path string) ([]byte, error) {
	file, err := uninterrupted(func() (int, error) { return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) })
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(file) //nolint:errcheck // nothing was written to it
	var data []byte
	for {
		data = slices.Grow(data, 128)
		count, err := uninterrupted(func() (int, error) { return syscall.Read(file, data[len(data):cap(data)]) })
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if count == 0 {
			return data, nil
		}
		data = data[:len(data)+count]
	}
}

// uninterrupted repeats a system call that a signal has cut off.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}
