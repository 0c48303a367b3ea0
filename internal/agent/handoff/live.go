package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// These keep the resume prompt short in a large project. `dotclaude spec status` has the rest.
const (
	maxChanges  = 3
	maxPackages = 25
)

// readStore calls read with the store of the project at dir, if there is one.
func readStore(ctx context.Context, dir string, access project.Access, read func(*workspace.Workspace) error) error {
	p, err := project.Find(dir, os.Getenv, time.Now)
	if errors.Is(err, git.ErrNoRepository) {
		return nil
	}
	if err != nil {
		return err
	}
	s, err := p.Open(ctx, access)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer s.Close()
	return read(workspace.New(p, s))
}

// Finished names the newest merge or accept since the session began, or is empty.
// It is empty too once that change is closed, which leaves nothing to go on with.
func (s *Session) Finished(ctx context.Context, dir string) (finished string, err error) {
	if s.MergeDone {
		return "", nil
	}
	err = readStore(ctx, dir, project.Access{Wait: 100 * time.Millisecond}, func(w *workspace.Workspace) error {
		last, err := w.Store.LastFinish(ctx, s.Began)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		change, err := w.Change(ctx, last.ChangeID)
		switch {
		case err != nil:
			return err
		case !change.Open():
			return nil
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
	err = readStore(ctx, dir, project.Access{}, func(w *workspace.Workspace) (err error) {
		lines, err = describeRecent(ctx, w)
		return err
	})
	if err != nil {
		lines = []string{fmt.Sprintf("The store could not be read: %v. Run `dotclaude doctor`.", err)}
	}
	return resumePrompt(path, text, strings.Join(lines, "\n")), nil
}

func describeRecent(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	changes, err := w.Store.Recent(ctx, maxChanges)
	if err != nil {
		return nil, err
	}
	if len(changes) == 0 {
		return []string{"No change is open."}, nil
	}
	var lines []string
	for _, change := range changes {
		status, err := view.ReadStatus(ctx, w, change)
		if err != nil {
			return nil, err
		}
		lines = append(lines, describe(status)...)
	}
	return lines, nil
}

// describe lists a change's open packages that wait for no other, each with its next step.
func describe(status view.Status) []string {
	var movable []string
	waiting := 0
	for _, step := range status.Steps[1:] {
		pkg, _ := lists.Find(status.Packages, func(p view.Summary) bool { return p.ID == step.Package })
		if step.Kind == steps.Wait && pkg.State == store.StatePlanned {
			waiting++
			continue
		}
		line := fmt.Sprintf("  %s/%s (%s) is %s; next: %s", status.ID, pkg.ID, pkg.Title, pkg.State, step.Sentence())
		movable = append(movable, line)
	}
	next := "Next: " + status.Steps[0].Sentence()
	if status.Steps[0].Kind == steps.Wait {
		next = "See: " + cmdline.Spec("status", status.ID)
	}
	head := fmt.Sprintf("The change %s is %s. Packages done: %d; waiting for others: %d. %s",
		status.ID, status.Status, status.Done, waiting, next)
	if len(movable) > maxPackages {
		movable = append(movable[:maxPackages], fmt.Sprintf("  and %d more", len(movable)-maxPackages))
	}
	return append([]string{head}, movable...)
}
