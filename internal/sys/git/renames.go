package git

import (
	"context"
	"slices"
	"strings"
)

// Fates returns, for each of the paths that a commit's history has deleted, the name that the last such commit gave
// the file. That is "" if it only deleted it.
func (g Git) Fates(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	fates := map[string]string{}
	for batch := range slices.Chunk(paths, pathsPerCommand) {
		for open := slices.Clone(batch); len(open) > 0; {
			log := strings.Fields("log -1 --format=%H --no-patch --diff-filter=D")
			last, err := g.Run(ctx, slices.Concat(log, logOptions, diffOptions, []string{commit, "--"}, open)...)
			if err != nil {
				return nil, err
			}
			if last == "" {
				break
			}
			gone, err := g.goneIn(ctx, last)
			if err != nil {
				return nil, err
			}
			var rest []string
			for _, path := range open {
				if name, isGone := gone[path]; isGone {
					fates[path] = name
				} else {
					rest = append(rest, path)
				}
			}
			if len(rest) == len(open) {
				break // what it deleted lay in a folder of such a name
			}
			open = rest
		}
	}
	return fates, nil
}

// goneIn returns the new name of each file that a commit renamed, and "" for each that it deleted.
func (g Git) goneIn(ctx context.Context, commit string) (map[string]string, error) {
	fields, err := g.Paths(ctx,
		"diff-tree", "-r", "-z", "--find-renames", "--name-status", "--diff-filter=DR", commit+"^", commit, "--")
	gone := map[string]string{}
	for len(fields) > 1 {
		if fields[0] == "D" {
			gone[fields[1]] = ""
			fields = fields[2:]
		} else {
			gone[fields[1]] = fields[2]
			fields = fields[3:]
		}
	}
	return gone, err
}
