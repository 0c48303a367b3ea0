package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// These keep the resume prompt short in a large project. `dotclaude spec status` has the rest.
const (
	maxChanges  = 3
	maxPackages = 25
)

// readStore calls read with the store of the project at dir, if there is one.
func readStore(ctx context.Context, dir string, access project.Access, read func(*store.Store) error) error {
	p, err := project.Find(dir, os.Getenv, time.Now) // a read uses neither the actor nor the clock
	if errors.Is(err, git.ErrNoRepository) {
		return nil
	} else if err != nil {
		return err
	}
	s, err := p.Open(ctx, access)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer s.Close()
	return read(s)
}

// Finished names the newest merge or accept since the session began, or is empty.
func (s *Session) Finished(ctx context.Context, dir string) (finished string, err error) {
	if s.MergeDone {
		return "", nil
	}
	err = readStore(ctx, dir, project.Access{Wait: 100 * time.Millisecond}, func(st *store.Store) error {
		last, err := st.LastFinish(ctx, s.Began)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		case last.PackageID == "":
			finished = "the change " + last.ChangeID + " is accepted"
		default:
			finished = "the package " + last.ChangeID + "/" + last.PackageID + " is merged"
		}
		return nil
	})
	return finished, err
}

// Resume returns the prompt that goes on from a handoff. It refuses one that is not complete.
// A store that cannot be read is no obstacle, since the file is what cannot be had again.
func Resume(ctx context.Context, dir, path string) (string, error) {
	text, err := Read(path)
	if err != nil {
		return "", err
	}
	var lines []string
	err = readStore(ctx, dir, project.Access{}, func(s *store.Store) error {
		changes, err := s.Recent(ctx, maxChanges)
		if len(changes) == 0 && err == nil {
			lines = []string{"No change is open."}
		}
		for _, change := range changes {
			progress, err := s.Progress(ctx, change)
			if err != nil {
				return err
			}
			lines = append(lines, describe(change, progress)...)
		}
		return err
	})
	if err != nil {
		lines = []string{fmt.Sprintf("The store could not be read: %v. Run `dotclaude doctor`.", err)}
	}
	return resumePrompt(path, text, strings.Join(lines, "\n")), nil
}

// describe lists a change's open packages that can move, each with its next command.
func describe(change store.Change, progress store.Progress) []string {
	var movable []string
	done, waiting := 0, 0
	for _, pkg := range progress.Packages {
		ready := slices.ContainsFunc(progress.Ready, func(p store.Package) bool { return p.ID == pkg.ID })
		switch {
		case pkg.State == store.Done:
			done++
		case pkg.State == store.Planned && !ready:
			waiting++
		case pkg.Open():
			movable = append(movable, fmt.Sprintf("  %s (%s) is %s; next: %s", pkg.Ref(), pkg.Title, pkg.State, pkg.Next()))
		}
	}
	head := fmt.Sprintf("The change %s is %s. Packages done: %d; waiting for others: %d. See: %s", change.ID, change.State, done, waiting, change.Next())
	if len(movable) > maxPackages {
		movable = append(movable[:maxPackages], fmt.Sprintf("  and %d more", len(movable)-maxPackages))
	}
	return append([]string{head}, movable...)
}
