package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Contents is what a checkout's folder has besides its commit, and so what would be lost with the folder.
type Contents struct {
	// Uncommitted has the edited, staged and untracked paths.
	Uncommitted []string
	// Repositories has the folders that are repositories of their own, and those of submodules that are not empty.
	Repositories []string
	// Ignored has the ignored files. A folder that has nothing else stands for its files, and ends in a slash.
	Ignored []string
}

// Distrusting puts before a command the settings with which git looks at every file, whatever the user has set.
func Distrusting(args ...string) []string {
	settings := strings.Fields(`-c status.showUntrackedFiles=normal -c core.fsmonitor=false -c core.untrackedCache=false
		-c core.trustctime=true -c core.checkStat=default -c core.ignoreCase=false`)
	return slices.Concat(settings, args)
}

// Contents looks through the whole checkout, whose root Dir must be. It finds what `git status` can be told to hide.
func (g Git) Contents(ctx context.Context) (Contents, error) {
	entries, err := g.Paths(ctx,
		Distrusting("status", "--porcelain", "-z", "--no-renames", "--ignored", "--ignore-submodules=none")...)
	if err != nil {
		return Contents{}, err
	}
	var contents Contents
	for _, entry := range entries {
		if path, ignored := strings.CutPrefix(entry, "!! "); ignored {
			contents.Ignored = append(contents.Ignored, path)
		} else {
			contents.Uncommitted = append(contents.Uncommitted, entry[3:])
		}
	}
	index, err := g.readIndex(ctx)
	if err != nil {
		return Contents{}, err
	}
	hidden, err := g.hiddenEdits(ctx, index)
	if err != nil {
		return Contents{}, err
	}
	contents.Uncommitted = append(contents.Uncommitted, hidden...)
	contents.Repositories, err = g.innerRepositories(index)
	return contents, err
}

// indexEntry is one tracked path.
type indexEntry struct {
	path, object string
	submodule    bool
	// unwatched says that it is marked assume-unchanged or skip-worktree, so that git does not look at the file.
	unwatched bool
}

func (g Git) readIndex(ctx context.Context) ([]indexEntry, error) {
	const watchedTag = "H"
	lines, err := g.Paths(ctx, Distrusting("ls-files", "-v", "--stage", "-z")...)
	index := make([]indexEntry, 0, len(lines))
	for _, line := range lines {
		meta, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(meta) // tag, mode, object, stage
		index = append(index, indexEntry{
			path: path, object: fields[2], submodule: fields[1] == SubmoduleMode, unwatched: fields[0] != watchedTag,
		})
	}
	return index, err
}

// hiddenEdits returns the unwatched files that differ from the index. One that is absent, as in a sparse checkout,
// has nothing to lose.
func (g Git) hiddenEdits(ctx context.Context, index []indexEntry) ([]string, error) {
	var edited []string
	var files []indexEntry
	for _, entry := range index {
		if !entry.unwatched || entry.submodule {
			continue
		}
		info, err := os.Lstat(filepath.Join(g.Dir, entry.path))
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return nil, err
		case info.Mode().IsRegular():
			files = append(files, entry)
		case !g.isStoredLink(ctx, entry):
			edited = append(edited, entry.path)
		}
	}
	differing, err := g.differingFiles(ctx, files)
	return append(edited, differing...), err
}

// isStoredLink reports whether the entry's path is known to be the symlink that the index has.
func (g Git) isStoredLink(ctx context.Context, entry indexEntry) bool {
	target, err := os.Readlink(filepath.Join(g.Dir, entry.path))
	if err != nil {
		return false
	}
	stored, err := g.Output(ctx, "", "cat-file", "blob", entry.object)
	return err == nil && stored == target
}

// differingFiles hashes regular files as `git add` would, and returns those that are not the index's object.
func (g Git) differingFiles(ctx context.Context, files []indexEntry) ([]string, error) {
	var differing []string
	for batch := range slices.Chunk(files, pathsPerCommand) {
		args := []string{"hash-object", "--"}
		for _, file := range batch {
			args = append(args, file.path)
		}
		objects, err := g.Lines(ctx, args...)
		if err != nil {
			return nil, err
		}
		for i, file := range batch {
			if objects[i] != file.object {
				differing = append(differing, file.path)
			}
		}
	}
	return differing, nil
}

// innerRepositories walks the folder itself: git says nothing of a repository in a tracked or an ignored folder, nor of
// files in the folder of a submodule that is not checked out.
func (g Git) innerRepositories(index []indexEntry) ([]string, error) {
	submodules := map[string]bool{}
	for _, entry := range index {
		if entry.submodule {
			submodules[entry.path] = true
		}
	}
	var found []string
	err := filepath.WalkDir(g.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		parent, inside := strings.CutPrefix(filepath.Dir(path), g.Dir+"/")
		if !inside || (entry.Name() != ".git" && !submodules[parent]) {
			return nil
		}
		found = append(found, parent)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return slices.Compact(found), err
}
