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
	entries, err := g.Paths(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}, paths...)...)
	var names []string
	var request strings.Builder
	for _, entry := range entries {
		meta, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(meta); strings.HasPrefix(fields[0], "100") && filepath.IsLocal(name) {
			names = append(names, name)
			request.WriteString(fields[2] + "\n")
		}
	}
	if err != nil || len(names) == 0 {
		return err
	}
	rest, err := g.Output(ctx, request.String(), "cat-file", "--batch=%(objectsize)")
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
