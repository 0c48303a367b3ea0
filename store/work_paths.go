package store

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

const (
	// workPathsSchema is the first that has the table work_paths.
	workPathsSchema = 11
	// wholeProject is the work path of a package that owns nothing, and so may change anything.
	wholeProject = ""
)

// PackagesConcerning returns the packages whose verified work may have changed one of the files, and those that were
// merged at one of the commits. It may return others too. They come in the order of [Store.Changes], and then of
// [Store.Packages].
func (s *Store) PackagesConcerning(ctx context.Context, files, merges []string) ([]Package, error) {
	var packages []Package
	err := s.ask(ctx, func(t *tx) (err error) {
		if t.schema < workPathsSchema {
			packages, err = t.allPackages(ctx)
		} else {
			packages, err = t.packagesConcerning(ctx, files, merges)
		}
		return err
	})
	slices.SortFunc(packages, comparePackages)
	return slices.CompactFunc(packages, func(a, b Package) bool { return a.Key == b.Key }), err
}

func (t *tx) packagesConcerning(ctx context.Context, files, merges []string) ([]Package, error) {
	paths := append([]string{wholeProject}, files...)
	for _, file := range files {
		for owned := norm.NFC.String(file); owned != path.Dir(owned); owned = path.Dir(owned) {
			paths = append(paths, owned)
		}
	}
	rows, err := t.PackagesAtPaths(ctx, jsonline.String(append(paths, lists.Map(merges, mergePath)...)))
	return lists.Map(rows, func(row db.PackagesAtPathsRow) Package {
		return packageFrom(changeFrom(row.Change), row.Package)
	}), err
}

// mergePath stands for a merge commit among the paths. An event may have a short id, which git never cuts to fewer
// than four digits.
func mergePath(commit string) string { return "merge:" + commit[:min(4, len(commit))] }

func (t *tx) allPackages(ctx context.Context) ([]Package, error) {
	changes, err := t.ChangesAll(ctx)
	if err != nil {
		return nil, err
	}
	var all []Package
	for _, change := range changes {
		packages, err := packagesOf(ctx, t.Queries, changeFrom(change))
		if err != nil {
			return nil, err
		}
		all = append(all, packages...)
	}
	return all, nil
}

// addWorkPaths brings the table up to date for a package that has these events, and owns these paths.
func (t *tx) addWorkPaths(ctx context.Context, change int64, events []Event, owns []string) error {
	if t.schema < workPathsSchema {
		return nil
	}
	for _, workPath := range workPaths(events, owns) {
		row := db.WorkPathAddParams{Path: workPath, Change: change, Package: events[0].Package}
		if err := t.WorkPathAdd(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

func workPaths(events []Event, owns []string) []string {
	var paths []string
	listsAll := true
	for _, event := range events {
		if !event.In(StateVerified, StateDone) {
			continue
		}
		listsAll = listsAll && event.ListsAllEdits()
		paths = append(paths, event.Generated...)
		if event.Merged != "" && event.Merged != event.SHA {
			paths = append(paths, mergePath(event.Merged))
		}
		for _, edit := range slices.Concat(event.Edits, event.OtherEdits) {
			paths = append(paths, edit.Path)
		}
	}
	if listsAll {
		return paths
	}
	if len(owns) == 0 {
		return append(paths, wholeProject)
	}
	for _, owned := range owns {
		paths = append(paths, strings.TrimSuffix(norm.NFC.String(owned), "/"))
	}
	return paths
}

// ListsAllEdits reports whether a path that a verify does not list is none of its work. The first release listed no
// edits, and its events do not say which one they follow.
func (d Detail) ListsAllEdits() bool { return d.After != "" && d.EditsDigest == "" }
