package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// This file says who is to blame for a failed command: the code, the set-up, or the base that the work was merged to.

// blame gives the evidence of a failure its cause. The merge lock is taken unless Home carries it.
func (c *commands) blame(ctx context.Context, inPlace bool) error {
	if !c.failed() {
		return nil
	}
	cause, why, err := c.findCause(ctx, inPlace)
	if ctx.Err() != nil {
		return fmt.Errorf("the search for the cause of a failure was stopped, and nothing was recorded: %w", ctx.Err())
	}
	if err != nil {
		c.w.Notifyf("could not try the command without the work: %v", err)
	}
	c.evidence.Detail.Cause = cause
	if why != "" && c.evidence.Note != "" {
		why = c.evidence.Note + "; " + why
	}
	if why != "" {
		c.evidence.Note = why
	}
	return nil
}

func (c *commands) findCause(ctx context.Context, inPlace bool) (_ store.Cause, why string, err error) {
	missing := c.missingDependency(ctx)
	lacksIt := "the main checkout has " + missing + ", which is not in git, and this one has not"
	_, metLimit := sandbox.Named(c.evidence.Note)
	switch {
	case metLimit && c.culprit == prepareCommand:
		return store.CauseSetup, "", nil // also if it is the work that needs a new dependency
	case slices.ContainsFunc(strings.Split(missing, "/"), isInstallFolder):
		return store.CauseSetup, lacksIt, nil
	case missing == "" && !c.mayFailWithoutWork():
		return store.CauseCode, "", nil
	case inPlace && (len(c.edits) == 0 || len(c.edits) >= maxEdits):
		return store.CauseCode, "", nil // not all of the work could be taken back
	}
	without, err := c.tryWithoutWork(ctx, inPlace, missing)
	switch {
	case err != nil:
		return store.CauseCode, "", err
	case missing != "" && !without.hasPath:
		return store.CauseSetup, lacksIt, nil
	case without.culprit == prepareCommand && c.culprit == prepareCommand:
		return store.CauseSetup, "it fails without the work too", nil
	case slices.ContainsFunc(c.dirtied, func(path string) bool { return slices.Contains(without.dirtied, path) }):
		return store.CauseSetup, "`prepare` changes them without the work too", nil
	case without.culprit == standingCommand || without.culprit == generateCommand:
		return store.CauseBase, "it fails without the work too", nil
	}
	return store.CauseCode, "", nil
}

// mayFailWithoutWork reports whether what failed is meant to pass on the main checkout's commit.
func (c *commands) mayFailWithoutWork() bool {
	byPrepare := len(c.dirtied) > 0 && c.config.Prepare != ""
	return byPrepare || slices.Contains([]string{prepareCommand, standingCommand, generateCommand}, c.culprit)
}

// withoutWork is how the commands ended without the work.
type withoutWork struct {
	// culprit names the one that failed, if any did.
	culprit string
	// hasPath says that the path in question was there afterwards. Then it is built, and the work broke that.
	hasPath bool
	// dirtied has the tracked files that prepare changed, if that was the question.
	dirtied []string
}

// tryWithoutWork runs prepare and the failed command on the main checkout's commit less the work.
// inPlace says that this commit has the work.
func (c *commands) tryWithoutWork(ctx context.Context, inPlace bool, path string) (withoutWork, error) {
	home := c.Home
	if home.Lock == nil {
		held, err := c.w.Project.Lock(ctx, "merge", func() { c.w.Notifyf("waiting for a merge to end") })
		if err != nil {
			return withoutWork{}, err
		}
		defer held.Release()
		home.Lock = held.File
	}
	checkout, err := scratch.Open(c.w.Project, home)
	if err != nil {
		return withoutWork{}, err
	}
	head, err := home.Head(ctx)
	if err != nil {
		return withoutWork{}, err
	}
	if err := checkout.Reset(ctx, head.Commit, c.config.Cache.Paths); err != nil {
		return withoutWork{}, err
	}
	if inPlace {
		if err := takeBack(ctx, checkout.Git, c.edits); err != nil {
			return withoutWork{}, err
		}
		if err := checkout.FollowAttributes(ctx, recordedPaths(c.edits)); err != nil {
			return withoutWork{}, err
		}
	}
	without := commands{Work: c.Work, config: c.config, dir: checkout.Dir, unlogged: true}
	if err := without.prepare(ctx); err != nil {
		return withoutWork{}, err
	}
	if len(c.dirtied) > 0 && !inPlace {
		status, err := checkout.Git.Status(ctx)
		return withoutWork{dirtied: status.Edited}, err
	}
	if c.culprit != prepareCommand {
		err = without.run(ctx, c.culprit, c.evidence.Run.Command)
	}
	return withoutWork{culprit: without.culprit, hasPath: textfile.Exists(filepath.Join(checkout.Dir, path))}, err
}

// takeBack puts each edited path in a checkout as it was before.
func takeBack(ctx context.Context, g git.Git, edits []store.Edit) error {
	var entries strings.Builder
	for _, edit := range edits {
		entry := edit.Before
		if entry == "" {
			// The mode 0 removes the path.
			_, id, _ := strings.Cut(edit.After, " ")
			entry = "0 " + id
		}
		fmt.Fprintf(&entries, "%s\t%s\x00", entry, edit.Path)
	}
	if _, err := g.Output(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	tree, err := g.Run(ctx, "write-tree")
	if err != nil {
		return err
	}
	// git removes only the files that its index has.
	if _, err := g.Run(ctx, "read-tree", "--reset", "HEAD"); err != nil {
		return err
	}
	_, err = g.Run(ctx, scratch.Undisturbed("read-tree", "--reset", "-u", tree)...)
	return err
}
