package flow

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// CodeConfigChanged stops a run before it takes in another config.yaml, which names commands that it would run.
const CodeConfigChanged store.Code = "config-changed"

// pull fast-forwards the change's checkout to the remote's branch, and takes in the history that this brings.
// The caller has the merge lock, which home carries.
func (m *move) pull(ctx context.Context, home git.Git, branch team.Branch) error {
	tip, err := branch.Fetch(ctx)
	if err != nil {
		return err
	}
	if err := m.follow(ctx, home, branch, tip); err != nil {
		return err
	}
	return m.checkDoneHere(ctx, branch)
}

// follow is pull for a commit that the remote is known to have.
func (m *move) follow(ctx context.Context, home git.Git, branch team.Branch, tip string) error {
	head, err := home.Head(ctx)
	if err != nil {
		return err
	}
	if head.Branch != branch.Name {
		return store.CodeMovedMeanwhile.Refuse("the checkout has left the branch "+branch.Name, "switch back to it")
	}
	if err := branch.CheckPushed(ctx, head.Commit, tip); err != nil {
		return err
	}
	// An earlier run may have been killed between the fast-forward and the sync.
	if journal, err := m.w.JournalState(ctx, m.change); err != nil || (head.Commit == tip && journal.Ahead == "") {
		return err
	}
	changes, err := home.TreeChanges(ctx, head.Commit, tip)
	if err != nil {
		return err
	}
	isConfig := func(c git.TreeChange) bool { return project.IsConfig(home.Dir, c.Path) }
	if slices.ContainsFunc(changes, isConfig) {
		return CodeConfigChanged.Refuse(
			fmt.Sprintf("%s has another %s, which names commands that the run would start",
				branch.Remote, project.ConfigFile),
			fmt.Sprintf("read `git diff HEAD %s -- %s`; if it is in order, run: git pull --autostash && %s",
				git.Short(tip), project.ConfigFile, cmdline.Sync))
	}
	lasting := context.WithoutCancel(ctx)
	return m.w.WhilePulling(ctx, func() error {
		moveErr := m.fastForward(lasting, home, tip, changes)
		// Also after a failure, this writes back what the journals have lost.
		return errors.Join(moveErr, m.takeIn(lasting))
	})
}

// fastForward moves the checkout. A journal has lines of work in flight, which git would not overwrite. The store has
// them too, so they are taken out first, and the sync writes them again.
func (m *move) fastForward(ctx context.Context, home git.Git, tip string, changes []git.TreeChange) error {
	status, err := home.Status(ctx, project.JournalDir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(status.Edited, func(file string) bool { return path.Base(file) != m.change.Journal }) ||
		m.isAhead(ctx) {
		if _, err := specsync.Sync(ctx, m.w, false); err != nil {
			return err
		}
	}
	return m.w.LockJournals(ctx, func() error {
		status, err := home.Status(ctx, project.JournalDir)
		if err != nil {
			return err
		}
		inTheWay := lists.Filter(status.Edited, func(file string) bool {
			return slices.ContainsFunc(changes, func(c git.TreeChange) bool { return c.Path == file })
		})
		if len(inTheWay) > 0 {
			restore := append([]string{"restore", "--staged", "--worktree", "--"}, inTheWay...)
			if _, err := home.Run(ctx, restore...); err != nil {
				return err
			}
		}
		return checkout.FastForward(ctx, home, tip, changes)
	})
}

// isAhead reports whether the change's journal may have a line that the store lacks.
func (m *move) isAhead(ctx context.Context) bool {
	_, err := m.w.CheckJournal(ctx, m.change)
	return err != nil
}

// takeIn syncs. What that has against another change is only a warning.
func (m *move) takeIn(ctx context.Context) error {
	_, err := specsync.Sync(ctx, m.w, false)
	if refusal.Is(err) && !m.isAhead(ctx) {
		m.warn("%s", refusal.Reasons(err)[0].Message)
		err = nil
	}
	if err != nil {
		return err
	}
	return m.reread(ctx)
}
