package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SideIndex returns a Git that works on an index of its own, in the file at path. That index starts as a copy of the
// checkout's, so git need not read every file again, and a sparse checkout stays one.
func (c Checkout) SideIndex(path string) (Git, error) {
	side := Git{Dir: c.Root, Env: []string{"GIT_INDEX_FILE=" + path}}
	own := filepath.Join(c.GitDir, "index")
	info, err := os.Stat(own)
	if errors.Is(err, fs.ErrNotExist) {
		return side, nil
	}
	if err != nil {
		return side, err
	}
	data, err := os.ReadFile(own)
	if err != nil {
		return side, err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return side, err
	}
	// git distrusts the entries that are as young as the index. A later time would hide an edit of that moment.
	return side, os.Chtimes(path, info.ModTime(), info.ModTime())
}

// StageFiles makes the index have the paths as the disk has them, ignored or not. One that is gone is taken out.
func (g Git) StageFiles(ctx context.Context, paths []string) error {
	_, err := g.Output(ctx, nulTerminated(paths),
		"update-index", "--add", "--remove", "--replace", "--ignore-skip-worktree-entries", "-z", "--stdin")
	return err
}

// StageChanges makes the index have the new side of each change.
func (g Git) StageChanges(ctx context.Context, changes []TreeChange) error {
	var entries []string
	for _, change := range changes {
		entries = append(entries, change.NewMode+" "+change.NewID+"\t"+change.Path)
	}
	_, err := g.Output(ctx, nulTerminated(entries), "update-index", "--add", "--replace", "-z", "--index-info")
	return err
}

// Conflict is a path that git could not merge. Each side is an object id, or empty where that side lacks the path.
type Conflict struct {
	Path               string
	Base, Ours, Theirs string
	// Irregular says that some side is a symlink or a submodule.
	Irregular bool
}

// Conflicts returns the unmerged paths below a folder.
func (g Git) Conflicts(ctx context.Context, folder string) ([]Conflict, error) {
	entries, err := g.Paths(ctx, "ls-files", "--unmerged", "-z", "--", folder)
	var conflicts []Conflict
	for _, entry := range entries {
		meta, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta) // mode, object, stage
		if len(conflicts) == 0 || conflicts[len(conflicts)-1].Path != path {
			conflicts = append(conflicts, Conflict{Path: path})
		}
		last := &conflicts[len(conflicts)-1]
		last.Irregular = last.Irregular || !isRegular(fields[0])
		switch fields[2] {
		case "1":
			last.Base = fields[1]
		case "2":
			last.Ours = fields[1]
		case "3":
			last.Theirs = fields[1]
		}
	}
	return conflicts, err
}

// AsCheckedOut returns an object's content as a checkout would write it to the path: through its filters, and with
// its line ends.
func (g Git) AsCheckedOut(ctx context.Context, object, path string) (string, error) {
	return g.Output(ctx, "", "cat-file", "--filters", "--path="+path, object)
}

func nulTerminated(entries []string) string {
	return strings.Join(append(slices.Clone(entries), ""), "\x00")
}
