package git

import (
	"context"
	"slices"
	"strings"
)

// SubmoduleMode is the mode of a submodule's entry in a tree.
const SubmoduleMode = "160000"

// TreeChange is a path that differs between two commits. On a side that lacks it, the mode and the id are zeros.
type TreeChange struct {
	Path             string
	OldMode, NewMode string
	OldID, NewID     string
}

// LeavesFile reports whether the path is a file or a symlink after the change.
func (c TreeChange) LeavesFile() bool { return c.NewMode != "000000" && c.NewMode != SubmoduleMode }

// TreeChanges compares two commits. A rename is two changes.
func (g Git) TreeChanges(ctx context.Context, from, to string) ([]TreeChange, error) {
	entries, err := g.Paths(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	var changes []TreeChange
	// Entries alternate between ":mode mode object object status" and the path.
	for pair := range slices.Chunk(entries, 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, TreeChange{
			Path: pair[1], OldMode: fields[0], NewMode: fields[1], OldID: fields[2], NewID: fields[3],
		})
	}
	return changes, nil
}
