package permit

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Listing returns the absolute paths of files that a call reaches without naming them, as things are before the call.
// It may walk a folder or start git, so it is left to a host that has a rule to compare them with.
type Listing func(ctx context.Context) ([]string, error)

// filesBelow lists the files in a folder, at any depth.
func filesBelow(folder string) Listing {
	return func(ctx context.Context) ([]string, error) {
		var files []string
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			files = append(files, path)
			return errors.Join(err, ctx.Err())
		})
		return files, err
	}
}

// unignoredBelow is filesBelow for a program that skips what git ignores, unless it is pointed at an ignored folder.
func unignoredBelow(folder string) Listing {
	return func(ctx context.Context) ([]string, error) {
		files, err := listedByGit(folder, folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")(ctx)
		if err == nil && len(files) == 0 {
			return filesBelow(folder)(ctx)
		}
		return files, err
	}
}

// agentsGit returns a git that takes patterns in paths, as the agent's own does.
func agentsGit(dir string) git.Git {
	return git.Git{Dir: dir, Env: []string{"GIT_LITERAL_PATHSPECS=0"}}
}

// listedByGit lists what a git command in dir prints: paths that start at root, each ended by a NUL.
func listedByGit(root, dir string, args ...string) Listing {
	return func(ctx context.Context) ([]string, error) {
		files, err := agentsGit(dir).Paths(ctx, args...)
		for i, file := range files {
			files[i] = filepath.Join(root, file)
		}
		return files, err
	}
}

// readBelow is read for a program that goes into the folders among the paths.
func (s *script) readBelow(list func(folder string) Listing, dir string, paths ...string) bool {
	if !s.read(dir, paths...) {
		return false
	}
	for _, path := range paths {
		if place, _ := s.agent.readable(dir, path); textfile.IsDir(place) {
			s.effects.UnnamedReads = append(s.effects.UnnamedReads, list(place))
		}
	}
	return true
}

// orHere returns the paths, or the working folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
