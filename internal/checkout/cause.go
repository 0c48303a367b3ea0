package checkout

import (
	"context"
	"fmt"
	"strings"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/sys/git"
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
	if c.culprit != prepareCommand && c.culprit != "" {
		if missing := c.missingDependency(ctx); missing != "" {
			return store.CauseSetup, "the main checkout has " + missing + ", which is not in git, and this one has not", nil
		}
	}
	if c.culprit != prepareCommand && c.culprit != standingCommand {
		return store.CauseCode, "", nil
	}
	without, err := c.tryWithoutWork(ctx, inPlace)
	switch {
	case err != nil:
		return store.CauseCode, "", err
	case without == prepareCommand && c.culprit == prepareCommand:
		return store.CauseSetup, "it fails without the work too", nil
	case without == standingCommand:
		return store.CauseBase, "it fails without the work too", nil
	}
	return store.CauseCode, "", nil
}

// tryWithoutWork runs prepare, and the change's command if that is what failed, on the main checkout's commit less
// the work. It returns what fails there, if anything. inPlace says that this commit has the work.
func (c *commands) tryWithoutWork(ctx context.Context, inPlace bool) (culprit string, err error) {
	home := c.Home
	if home.Lock == nil {
		held, err := c.w.Project.Lock(ctx, "merge", func() { c.w.Notifyf("waiting for a merge to end") })
		if err != nil {
			return "", err
		}
		defer held.Release()
		home.Lock = held.File
	}
	checkout, err := scratch.Open(ctx, c.w.Project, home)
	if err != nil {
		return "", err
	}
	head, err := home.Head(ctx)
	if err != nil {
		return "", err
	}
	if err := checkout.Reset(ctx, head.Commit, c.config.Cache.Paths); err != nil {
		return "", err
	}
	if inPlace {
		if err := takeBack(ctx, checkout.Git, c.edits); err != nil {
			return "", err
		}
	}
	without := commands{Work: c.Work, config: c.config, dir: checkout.Dir, unlogged: true}
	if err := without.prepare(ctx); err != nil {
		return "", err
	}
	if c.culprit == standingCommand {
		err = without.run(ctx, standingCommand, c.Package.Change.Verify)
	}
	return without.culprit, err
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
