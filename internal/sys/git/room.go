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

// CheckRoom fails with ENOSPC if the checkout's disk cannot take the files that differ between two
// commits. git would write some of them and stop.
func (g Git) CheckRoom(ctx context.Context, from, to string) error {
	entries, err := g.Paths(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	if err != nil {
		return err
	}
	// Entries alternate between ":mode mode object object status" and the path.
	objects := to + "\n"
	for i := 0; i < len(entries); i += 2 {
		objects += strings.Fields(entries[i])[3] + "\n"
	}
	sizes, err := g.Output(ctx, objects, "cat-file", "--batch-check=%(objectsize)")
	if err != nil {
		return err
	}
	var disk syscall.Statfs_t
	if err := syscall.Statfs(g.Dir, &disk); err != nil || disk.Blocks == 0 {
		return nil //nolint:nilerr // some file systems do not say
	}
	const block, forRefs = 4096, 16
	needed := uint64(forRefs * block)
	for line := range strings.Lines(sizes) {
		size, _ := strconv.ParseUint(strings.TrimSpace(line), 10, 64) // a deleted file is "missing"
		needed += size + block
	}
	if checkout, err := Locate(g.Dir); err == nil {
		if index, err := os.Stat(filepath.Join(checkout.GitDir, "index")); err == nil {
			needed += uint64(index.Size())
		}
	}
	if disk.Bavail*uint64(disk.Bsize) < needed {
		return fmt.Errorf("%s needs %d KiB for the new files: %w", g.Dir, needed/1024, syscall.ENOSPC)
	}
	return nil
}
