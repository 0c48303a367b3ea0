package revert

import (
	"context"
	"maps"
	"slices"

	"dotclaude/internal/sys/lists"
)

// renamed returns the name that a commit has for each of the paths whose file was renamed in its history. A rename to
// another of the paths is not followed: it is the work's own, or the undoing of that.
func (w *work) renamed(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	names := map[string]string{}
	// origins has, for each name that is still to be followed, the path that it began as.
	origins := map[string]string{}
	seen := map[string]bool{}
	for _, path := range paths {
		origins[path], seen[path] = path, true
	}
	for len(origins) > 0 {
		current := slices.Sorted(maps.Keys(origins))
		entries, err := w.repository.Entries(ctx, commit, current)
		if err != nil {
			return nil, err
		}
		missing := lists.Filter(current, func(path string) bool { return entries[path] == "" })
		fates, err := w.repository.Fates(ctx, commit, missing)
		if err != nil {
			return nil, err
		}
		next := map[string]string{}
		for old, name := range fates {
			if name != "" && !seen[name] && !w.isNewFile(old, name) {
				seen[name] = true
				next[name] = origins[old]
				names[origins[old]] = name
			}
		}
		origins = next
	}
	return names, nil
}

// entries returns what a commit has for each of the work's paths, under whatever name.
func (w *work) entries(ctx context.Context, commit string) (map[string]string, error) {
	names, err := w.renamed(ctx, commit, w.paths)
	if err != nil {
		return nil, err
	}
	entries, err := w.repository.Entries(ctx, commit, slices.AppendSeq(slices.Clone(w.paths), maps.Values(names)))
	if err != nil {
		return nil, err
	}
	for path, name := range names {
		entries[path] = entries[name]
	}
	return entries, nil
}
