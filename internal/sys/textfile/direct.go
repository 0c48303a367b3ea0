package textfile

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// ReadFile is os.ReadFile in four system calls. That one takes ten, since it offers each file to the runtime's poller,
// and a status reads dozens of small files.
func ReadFile(path string) ([]byte, error) {
	file, err := openDirect(path)
	if err != nil {
		return nil, err
	}
	defer file.close()
	return io.ReadAll(file)
}

// directFile is open for reading, and unknown to the runtime's poller.
type directFile struct {
	path       string
	descriptor int
}

func openDirect(path string) (directFile, error) {
	descriptor, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return directFile{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return directFile{path: path, descriptor: descriptor}, nil
}

func (f directFile) Read(buffer []byte) (int, error) {
	count, err := uninterrupted(func() (int, error) { return syscall.Read(f.descriptor, buffer) })
	if err != nil {
		return 0, &fs.PathError{Op: "read", Path: f.path, Err: err}
	}
	if count == 0 && len(buffer) > 0 {
		return 0, io.EOF
	}
	return count, nil
}

func (f directFile) close() {
	_ = syscall.Close(f.descriptor) // nothing was written to it
}

// uninterrupted repeats a system call that a signal has cut off.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}
