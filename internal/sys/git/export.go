package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Export writes the regular files that a commit has at or below the paths into dir, as they are stored.
// Unlike a checkout or `git archive`, it runs no filter and heeds no attribute.
func (g Git) Export(ctx context.Context, commit, dir string, paths ...string) error {
	names, objects, err := g.regularFiles(ctx, commit, paths)
	if err != nil || len(names) == 0 {
		return err
	}
	// For each object, git prints a line with its size, then its content and a line end.
	rest, err := g.Output(ctx, strings.Join(objects, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, name := range names {
		header, content, _ := strings.Cut(rest, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(content) {
			return fmt.Errorf("read %s of %s: git answered %q", name, commit, header)
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content[:size]), 0o600); err != nil {
			return err
		}
		rest = content[size+1:]
	}
	return nil
}

// regularFiles returns the names of the regular files that a commit has at or below the paths, and the object of each.
func (g Git) regularFiles(ctx context.Context, commit string, paths []string) (names, objects []string, err error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}
	entries, err := g.Paths(ctx, append(args, paths...)...)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		// An entry is "mode type object", a tab and the name.
		meta, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta)
		isRegular := strings.HasPrefix(fields[0], "100")
		if isRegular && filepath.IsLocal(name) {
			names = append(names, name)
			objects = append(objects, fields[2])
		}
	}
	return names, objects, nil
}
