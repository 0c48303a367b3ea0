package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// CheckSpace fails with ENOSPC if the checkout's disk cannot take the files that differ between two
// commits. git would write some of them and stop.
func (g Git) CheckSpace(ctx context.Context, from, to string) error {
	needed, err := g.spaceNeeded(ctx, from, to)
	if err != nil {
		return err
	}
	available, known := spaceAvailable(g.Dir)
	if known && available < needed {
		return fmt.Errorf("%s needs %d KiB for the new files: %w", g.Dir, needed/1024, syscall.ENOSPC)
	}
	return nil
}

// spaceNeeded estimates the bytes that git writes to go from one commit to the other: the files, the index and refs.
func (g Git) spaceNeeded(ctx context.Context, from, to string) (uint64, error) {
	changes, err := g.TreeChanges(ctx, from, to)
	if err != nil {
		return 0, err
	}
	objects := []string{to}
	for _, change := range changes {
		objects = append(objects, change.NewID)
	}
	sizes, err := g.Output(ctx, strings.Join(objects, "\n")+"\n", "cat-file", "--batch-check=%(objectsize)")
	if err != nil {
		return 0, err
	}
	const blockSize = 4096
	const blocksForRefs = 16
	needed := blocksForRefs*blockSize + g.indexSize()
	for line := range strings.Lines(sizes) {
		size, _ := strconv.ParseUint(strings.TrimSpace(line), 10, 64) // a deleted file is "missing"
		needed += size + blockSize
	}
	return needed, nil
}

// indexSize returns the size of the checkout's index, or 0 if it has none.
func (g Git) indexSize() uint64 {
	checkout, err := g.Checkout()
	if err != nil {
		return 0
	}
	index, err := os.Stat(filepath.Join(checkout.GitDir, "index"))
	if err != nil {
		return 0
	}
	return uint64(index.Size())
}

// spaceAvailable returns the free bytes on the folder's disk. Some file systems do not report them.
func spaceAvailable(dir string) (available uint64, known bool) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil || disk.Blocks == 0 {
		return 0, false
	}
	return disk.Bavail * uint64(disk.Bsize), true
}
