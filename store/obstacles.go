package store

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/spec/depgraph"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// Obstacles returns what keeps the package from being claimed, whatever its state: deps that are not done, and paths
// that others hold.
func (s *Store) Obstacles(ctx context.Context, pkg Package) ([]Refusal, error) {
	shared := s.sharedPaths(pkg.Change, pkg.ownsPaths())
	var obstacles map[string][]Refusal
	err := s.ask(ctx, func(t *tx) (err error) {
		obstacles, err = t.obstacles(ctx, pkg.Change, []Package{pkg}, shared)
		return err
	})
	return obstacles[pkg.ID], err
}

// obstacles returns, by id, what keeps each of some packages of the change from being claimed.
func (t *tx) obstacles(
	ctx context.Context, change Change, packages []Package, shared sharedPaths,
) (map[string][]Refusal, error) {
	reasons, err := t.openDeps(ctx, change, packages)
	if err != nil {
		return nil, err
	}
	holds, err := t.holdsNear(ctx, change, packages)
	if err != nil {
		return nil, err
	}
	for _, pkg := range packages {
		for _, hold := range holds.against(pkg, shared) {
			message := fmt.Sprintf("%s is held by %s, which is %s", path.Clean(hold.path), hold.by.Ref(), hold.by.State)
			if reason := hold.by.awaited(CodeOwnsBusy, message); !slices.Contains(reasons[pkg.ID], reason) {
				reasons[pkg.ID] = append(reasons[pkg.ID], reason)
			}
		}
	}
	return reasons, nil
}

// busyPaths is a package's obstacles without its deps, which count only for a claim.
func (t *tx) busyPaths(ctx context.Context, pkg Package, shared sharedPaths) ([]Refusal, error) {
	pkg.Deps = nil
	obstacles, err := t.obstacles(ctx, pkg.Change, []Package{pkg}, shared)
	return obstacles[pkg.ID], err
}

func (t *tx) openDeps(ctx context.Context, change Change, packages []Package) (map[string][]Refusal, error) {
	reasons := map[string][]Refusal{}
	var ids []string
	for _, pkg := range packages {
		ids = append(ids, pkg.Deps...)
	}
	if len(ids) == 0 {
		return reasons, nil
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	rows, err := t.UnfinishedDeps(ctx, db.UnfinishedDepsParams{Change: change.Key, Ids: encodeList(ids)})
	states := make(map[string]string, len(rows))
	for _, row := range rows {
		states[row.ID] = row.State
	}
	for _, pkg := range packages {
		for _, id := range pkg.Deps {
			if state, unfinished := states[id]; unfinished {
				reasons[pkg.ID] = append(reasons[pkg.ID], openDep(pkg, Package{Change: change, ID: id, State: state}))
			}
		}
	}
	return reasons, err
}

func openDep(pkg, dep Package) Refusal {
	waits := fmt.Sprintf("%s waits for %s", pkg.Ref(), dep.ID)
	if dep.State == "" || dep.In(StateCanceled) {
		fix := fmt.Sprintf("take %s out of `deps`, then run: %s", dep.ID, pkg.Change.Revise())
		return CodeDepOpen.Refusal(waits+", which is missing or canceled", fix)
	}
	return dep.awaited(CodeDepOpen, waits+", which is "+dep.State)
}

// hold is a path that a package in flight holds. Like each path in the table holds, it ends in a slash.
type hold struct {
	path string
	by   Package
}

// holdsByPath has, for each owned path, the holds at or below it, and for each folder above one, those on the folder.
type holdsByPath map[string][]hold

func (t *tx) holdsNear(ctx context.Context, change Change, packages []Package) (holdsByPath, error) {
	ranges := holdRanges{}
	for _, pkg := range packages {
		for _, above := range depgraph.Covering(pkg.Owns) {
			ranges.add(above, above+"/")
		}
		for _, owned := range pkg.Owns {
			// "0" is the character after the slash, so the range has all that lies below the path.
			ranges.add(depgraph.Clean(owned), depgraph.Clean(owned)+"0")
		}
	}
	if len(ranges) == 0 {
		return nil, nil
	}
	rows, err := t.HoldsInRanges(ctx, jsonline.String(ranges))
	if err != nil {
		return nil, err
	}
	holds := holdsByPath{}
	changes := map[int64]Change{change.Key: change}
	for _, row := range rows {
		if _, read := changes[row.Change]; !read {
			other, err := t.ChangeByKey(ctx, row.Change)
			if err != nil {
				return nil, err
			}
			changes[row.Change] = changeFrom(other)
		}
		by := Package{Key: row.Package, Change: changes[row.Change], ID: row.ID, State: row.State}
		if t.options.Present(by.Change) {
			holds[row.Lowest] = append(holds[row.Lowest], hold{path: row.Path, by: by})
		}
	}
	return holds, nil
}

// against returns other packages' holds on, below or above what the package owns. Shared paths count on neither side.
func (h holdsByPath) against(pkg Package, shared sharedPaths) []hold {
	pkg.Owns = shared.without(pkg.Owns)
	var found []hold
	for _, covering := range depgraph.Covering(pkg.Owns) {
		for _, hold := range h[rangeStart(covering)] {
			inTheWay := depgraph.Clean(hold.path) == covering || pkg.Claims(strings.TrimSuffix(hold.path, "/"))
			if inTheWay && hold.by.Key != pkg.Key && !shared.has(hold.path) {
				found = append(found, hold)
			}
		}
	}
	return found
}
