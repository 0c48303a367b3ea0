package store

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// PackagesConcerning returns the packages that may have changed one of the paths, or made one of the merge commits:
// those that own the path or own nothing, those whose verify or merge names it, and those that were merged at the
// commit. It may return others too. They come in the order of [Store.Changes], and then of [Store.Packages].
func (s *Store) PackagesConcerning(ctx context.Context, paths, merges []string) ([]Package, error) {
	keys, err := s.allowedToChange(ctx, paths)
	if err != nil {
		return nil, s.explain(err)
	}
	for _, path := range paths {
		mentioning, err := s.queries.PackagesMentioning(ctx, sureInJSON(path))
		if err != nil {
			return nil, s.explain(err)
		}
		keys = append(keys, mentioning...)
	}
	merged, err := s.mergedAt(ctx, merges)
	if err != nil {
		return nil, s.explain(err)
	}
	keys = append(keys, merged...)
	if len(keys) == 0 {
		return nil, nil
	}
	rows, err := s.queries.PackagesByKeys(ctx, jsonline.String(keys))
	packages := lists.Map(rows, func(row db.PackagesByKeysRow) Package {
		return packageFrom(changeFrom(row.Change), row.Package)
	})
	slices.SortFunc(packages, comparePackages)
	return packages, s.explain(err)
}

// allowedToChange returns the keys of the packages that own one of the paths, or own nothing.
func (s *Store) allowedToChange(ctx context.Context, paths []string) ([]int64, error) {
	rows, err := s.queries.PackageOwnsAll(ctx)
	var keys []int64
	for _, row := range rows {
		brief := Brief{Owns: decode[[]string](row.Owns)}
		if len(brief.Owns) == 0 || slices.ContainsFunc(paths, brief.Claims) {
			keys = append(keys, row.Key)
		}
	}
	return keys, err
}

// mergedAt returns the keys of the packages that were merged at one of the commits. An event may have a short id.
func (s *Store) mergedAt(ctx context.Context, commits []string) ([]int64, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	commits = slices.Sorted(slices.Values(commits))
	rows, err := s.queries.PackageMerges(ctx)
	var keys []int64
	for _, row := range rows {
		at, _ := slices.BinarySearch(commits, row.Merged)
		if row.Merged != "" && at < len(commits) && strings.HasPrefix(commits[at], row.Merged) {
			keys = append(keys, row.Key)
		}
	}
	return keys, err
}

// sureInJSON returns text that JSON with the string contains, whichever characters its writer chose to escape.
func sureInJSON(text string) string {
	mayBeEscaped := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }
	longest := ""
	for part := range strings.FieldsFuncSeq(text, mayBeEscaped) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	if longest == text {
		return `"` + text + `"`
	}
	return longest
}
