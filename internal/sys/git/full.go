package git

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// MarkFullDisk adds ENOSPC to the error of a git command, if git says that a disk is full or that of dir is.
// git often reports only which file it could not write.
func MarkFullDisk(err error, dir string) error {
	failed, ok := errors.AsType[*Error](err)
	if !ok || errors.Is(err, syscall.ENOSPC) {
		return err
	}
	if !strings.Contains(strings.ToLower(failed.Stderr), syscall.ENOSPC.Error()) && !isFull(dir) {
		return err
	}
	return fmt.Errorf("%w (%w)", err, syscall.ENOSPC)
}

func isFull(dir string) bool {
	// git has removed the file that did not fit.
	const slack = 1 << 20
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil || disk.Blocks == 0 {
		return false // some file systems do not say
	}
	return disk.Bavail*uint64(disk.Bsize) < slack || disk.Files > 0 && disk.Ffree == 0
}
