package textfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

var errNamedPipe = errors.New("is a named pipe; put a regular file in its place")

// Open is os.Open, but refuses a named pipe. Opening one waits for a writer, and no signal ends that wait.
func Open(path string) (*os.File, error) {
	if isInherited(path) {
		return os.Open(path)
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		err = &fs.PathError{Op: "open", Path: path, Err: errNamedPipe}
	}
	if err != nil {
		_ = file.Close() // nothing was written to it
		return nil, err
	}
	return file, nil
}

// isInherited reports whether the path names a stream that the caller passed on purpose, as a shell's <(command) does.
func isInherited(path string) bool {
	return path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}
