package records

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/resolve"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// checkCheckout refuses a checkout in which a commit of the records alone would be wrong.
func (c *commit) checkCheckout(ctx context.Context) error {
	here := c.w.Project.Here
	homes, err := c.w.Homes(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(homes, c.isHere) {
		return c.w.CheckCheckout("")
	}
	dir := filepath.Join(here.Root, project.Dir)
	if _, err := os.Readlink(dir); err == nil || textfile.Exists(filepath.Join(dir, ".git")) {
		return fmt.Errorf("%s is a link or a repository of its own; commit its files with git, where they are", dir)
	}
	conflicts, err := c.user.Conflicts(ctx, project.Dir)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		return store.CodeMergeConflict.Refuse("git has stopped on a conflict in "+conflicts[0].Path, cmdline.Resolve)
	}
	return checkNoOperation(ctx, here)
}

func (c *commit) isHere(root string) bool { return textfile.SamePlace(root, c.user.Dir) }

// checkNoOperation refuses while git is putting a commit together itself. The records belong in that one.
func checkNoOperation(ctx context.Context, here git.Checkout) error {
	operation, err := here.Operation(ctx)
	if err != nil {
		return err
	}
	fix := fmt.Sprintf("git add %s && git %s --continue", project.Dir, operation)
	switch {
	case operation == "bisect":
		fix = "git bisect reset && " + cmdline.Commit
	case operation == "" && textfile.Exists(filepath.Join(here.GitDir, "SQUASH_MSG")):
		operation = "merge --squash"
		fix = fmt.Sprintf("git add %s && git commit", project.Dir)
	case operation == "":
		return nil
	}
	return store.CodeDirtyWorktree.Refuse(fmt.Sprintf("the checkout is in the middle of `git %s`", operation), fix)
}

// checkArchiveFinished refuses to share a journal that says archived, with living specs that may lack the change.
func (c *commit) checkArchiveFinished(ctx context.Context, change store.Change) error {
	if !c.w.HalfArchived(change) {
		return nil
	}
	elsewhere, err := c.w.GoesOnElsewhere(ctx, change)
	if err != nil || elsewhere {
		return err
	}
	message := change.ID + " is archived, but its folder has not moved"
	return store.CodeWrongState.Refuse(message, cmdline.Spec("archive", change.ID))
}

// noteHalfReopened notes a reopen that was cut off in its files. One that the checkout lacks is in no commit's way.
func (c *commit) noteHalfReopened(ctx context.Context, change store.Change) error {
	left, err := c.w.HalfReopened(ctx, change)
	if err != nil || left == "" {
		return err
	}
	state, err := c.w.JournalState(ctx, change)
	if err != nil {
		return err
	}
	lacks, err := c.w.LacksReopen(ctx, change, state)
	if err == nil && !lacks {
		c.halfReopened = append(c.halfReopened, change)
	}
	return err
}

// checkReopensFinished refuses to share a journal that says reopened, with living specs that may still have the change.
func (c *commit) checkReopensFinished(changes []git.TreeChange) error {
	for _, change := range c.halfReopened {
		isJournal := func(file git.TreeChange) bool { return file.Path == workspace.JournalFile(change) }
		if slices.ContainsFunc(changes, isJournal) {
			message := change.ID + " is reopened, but its folder has not moved"
			return store.CodeWrongState.Refuse(message, cmdline.Spec("reopen", change.ID, `--reason "<why>"`))
		}
	}
	return nil
}

// checkMarkers refuses to share a record with conflict markers, which would stop the sync of every clone.
func checkMarkers(root string, changes []git.TreeChange) error {
	var faults []textfile.Fault
	for _, change := range changes {
		if project.IsRecord(change.Path) {
			faults = append(faults, resolve.Markers(root, change.Path)...)
		}
	}
	return store.Refuse(specfile.BadFiles(faults, cmdline.Commit)...)
}
