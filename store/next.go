package store

import (
	"context"
	"path"
	"slices"

	"dotclaude/store/db"
)

// Progress is where the packages of one change stand.
type Progress struct {
	// Packages are ordered by wave, then by id.
	Packages []Package
	// Ready holds the planned packages that can all be claimed now.
	Ready []Package
	// Obstacles says, by id, what keeps a planned package from being claimed.
	Obstacles map[string][]Refusal
	// Latest has, by id, the event that made a package doing or blocked.
	Latest map[string]Event
}

// Progress asks the gate of Implement about each planned package of the change.
func (s *Store) Progress(ctx context.Context, change Change) (Progress, error) {
	progress := Progress{Latest: map[string]Event{}}
	has := func(states ...string) bool {
		return slices.ContainsFunc(progress.Packages, func(p Package) bool { return slices.Contains(states, p.State) })
	}
	err := s.ask(ctx, func(t *tx) (err error) {
		if progress.Packages, err = packagesOf(ctx, t.Queries, change); err != nil || !change.Open() {
			return err
		}
		if has(Planned) {
			if progress.Obstacles, err = t.obstacles(ctx, change, 0); err != nil {
				return err
			}
			progress.Ready = pickReady(progress)
		}
		var rows []db.Event
		if has(Doing, Blocked) {
			rows, err = t.EventsOfRework(ctx, change.Key)
		}
		for _, row := range rows {
			progress.Latest[row.Package] = eventFrom(row)
		}
		return err
	})
	return progress, err
}

// pickReady takes the unobstructed packages in order, and skips each that overlaps one already taken.
func pickReady(progress Progress) (ready []Package) {
	taken, above := map[string]bool{}, map[string]bool{}
	overlaps := func(owned string) bool {
		return taken[path.Clean(owned)] || above[path.Clean(owned)] || slices.ContainsFunc(parents(owned), func(parent string) bool { return taken[parent] })
	}
	for _, pkg := range progress.Packages {
		if pkg.State != Planned || len(progress.Obstacles[pkg.ID]) > 0 || slices.ContainsFunc(pkg.Owns, overlaps) {
			continue
		}
		ready = append(ready, pkg)
		for _, owned := range pkg.Owns {
			for _, parent := range parents(owned) {
				above[parent] = true
			}
			taken[path.Clean(owned)] = true
		}
	}
	return ready
}

func parents(owned string) (folders []string) {
	for folder := path.Dir(path.Clean(owned)); folder != "." && folder != "/"; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

const cli = "dotclaude spec "

// Next returns the command that usually follows the package's state.
func (p Package) Next() string {
	switch {
	case !p.Change.Open() || !p.Open():
		return cli + "status " + p.Change.ID
	case p.State == Planned:
		return cli + "implement " + p.Ref()
	case p.State == Doing:
		return cli + "verify " + p.Ref()
	case p.State == Verified:
		return cli + "review " + p.Ref() + " approve"
	case p.State == Approved:
		return cli + "merge " + p.Ref()
	}
	return cli + "implement " + p.Ref() + ` --note "<what changed>"`
}

// Next returns the command that usually follows the change's state.
func (c Change) Next() string {
	switch c.State {
	case Draft:
		return cli + "specify " + c.ID
	case Specified:
		return cli + "plan " + c.ID
	case Accepted:
		return cli + "archive " + c.ID
	case Archived, Canceled:
		return cli + "specify <new id>"
	}
	return cli + "status " + c.ID
}

// Revise returns the command that takes the change's edited files through the gate.
func (c Change) Revise() string {
	if c.Size == Large && c.State != Draft {
		return cli + "plan " + c.ID
	}
	return cli + "specify " + c.ID
}
