package why

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"dotclaude/internal/sys/git"
)

// blamed is the lines in question, with the history of HEAD. That is nil if git does not track the file.
type blamed struct {
	lines []git.Blamed
	graph *git.Graph
}

func blame(ctx context.Context, repository git.Git, file string, first, last int) (blamed, error) {
	data, err := os.ReadFile(filepath.Join(repository.Dir, file))
	if err != nil {
		return blamed{}, fmt.Errorf("name a file of this checkout: %w", err)
	}
	count := len(slices.Collect(strings.Lines(string(data))))
	if first > count {
		return blamed{}, fmt.Errorf("%s has no line %d: its last is %d", file, first, count)
	}
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil {
		return blamed{}, err
	}
	known, err := repository.Paths(ctx, "ls-files", "-z", "--", file)
	if err != nil {
		return blamed{}, err
	}
	if head != "" && len(known) > 0 {
		return blameTracked(ctx, repository, file, first, min(last, count))
	}
	var lines []git.Blamed
	for line := max(first, 1); line <= min(cmp.Or(last, count), count); line++ {
		lines = append(lines, git.Blamed{Line: line})
	}
	return blamed{lines: lines}, nil
}

// blameTracked reads the lines and the graph side by side, since each may walk the whole history.
func blameTracked(ctx context.Context, repository git.Git, file string, first, last int) (blamed, error) {
	var found blamed
	var reading errgroup.Group
	reading.Go(func() (err error) {
		found.graph, err = repository.Graph(ctx)
		return err
	})
	lines, err := repository.Blame(ctx, file, first, last)
	graphErr := reading.Wait()
	found.lines = lines
	return found, cmp.Or(err, graphErr)
}
