package git

import (
	"context"
	"slices"
	"strings"
)

// SubmoduleMode is the mode of a submodule's entry in a tree.
const SubmoduleMode = "160000"

// absentMode is the mode on the side of a change that lacks the path.
const absentMode = "000000"

// isRegular reports whether a mode, or an entry that starts with one, is that of a regular file.
func isRegular(mode string) bool { return strings.HasPrefix(mode, "100") }

// TreeChange is a path that differs between two commits. On a side that lacks it, the mode and the id are zeros.
type TreeChange struct {
	Path             string
	OldMode, NewMode string
	OldID, NewID     string
}

// LeavesFile reports whether the path is a file or a symlink after the change.
func (c TreeChange) LeavesFile() bool { return c.NewMode != absentMode && c.NewMode != SubmoduleMode }

// TreeChanges compares two commits. A rename is two changes.
func (g Git) TreeChanges(ctx context.Context, from, to string) ([]TreeChange, error) {
	entries, err := g.Paths(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	if err != nil {
		return nil, err
	}
	var changes []TreeChange
	for pair := range slices.Chunk(entries, 2) {
		changes = append(changes, parseTreeChange(pair[0], pair[1]))
	}
	return changes, nil
}

// parseTreeChange reads git's raw format, in which ":mode mode object object status" comes before each path.
func parseTreeChange(record, path string) TreeChange {
	fields := strings.Fields(strings.TrimLeft(record, "\n:"))
	return TreeChange{Path: path, OldMode: fields[0], NewMode: fields[1], OldID: fields[2], NewID: fields[3]}
}
