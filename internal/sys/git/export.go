package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/sys/lists"
)

// Export writes the regular files that a commit has at or below the paths into dir, as they are stored.
// Unlike a checkout or `git archive`, it runs no filter and heeds no attribute.
func (g Git) Export(ctx context.Context, commit, dir string, paths ...string) error {
	files, err := g.RegularFiles(ctx, commit, paths...)
	if err != nil {
		return err
	}
	return g.ExportFiles(ctx, dir, files)
}

// ExportFiles is [Git.Export] for some of the [Git.RegularFiles].
func (g Git) ExportFiles(ctx context.Context, dir string, files map[string]string) error {
	if len(files) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(files))
	objects := lists.Map(names, func(name string) string { return files[name] })
	// For each object, git prints a line with its size, then its content and a line end.
	rest, err := g.Output(ctx, strings.Join(objects, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, name := range names {
		header, content, _ := strings.Cut(rest, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(content) {
			return fmt.Errorf("read %s from the object %s: git answered %q", name, files[name], header)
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

// RegularFiles returns the object of each regular file that a commit has at or below the paths, by the file's name.
func (g Git) RegularFiles(ctx context.Context, commit string, paths ...string) (map[string]string, error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}
	entries, err := g.Paths(ctx, append(args, paths...)...)
	if err != nil {
		return nil, err
	}
	files := make(map[string]string, len(entries))
	for _, entry := range entries {
		// An entry is "mode type object", a tab and the name.
		meta, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta)
		if isRegular(fields[0]) && filepath.IsLocal(name) {
			files[name] = fields[2]
		}
	}
	return files, nil
}
