package textfile

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// Output writes to a path that the user named. A regular file is replaced as by [Replace]. Anything else, such as a
// named pipe, a device or a stream of this process, is written into and stays what it is.
func Output(ctx context.Context, path string, data []byte) error {
	info, err := os.Stat(path)
	if !Exists(path) || (err == nil && info.Mode().IsRegular() && !isInherited(path)) {
		return Replace(path, data)
	}
	// A named pipe waits for its reader, and no signal ends that wait.
	written := make(chan error, 1)
	go func() { written <- writeInto(path, data) }()
	select {
	case err = <-written:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func writeInto(path string, data []byte) error {
	// O_CREATE is for a symlink whose target is missing.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return errors.Unwrap(err) // the caller names the path
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
