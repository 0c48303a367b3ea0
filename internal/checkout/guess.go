package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// GuessWorktree looks for work that a person began in a worktree of their own, of which no event knows yet. Of the
// linked worktrees whose commits change only what the package may change, it returns the one that the command runs in,
// or else the only one, or "".
func (k Work) GuessWorktree(ctx context.Context, head string) (string, error) {
	if !textfile.Exists(filepath.Join(k.w.Project.Here.CommonDir, "worktrees")) {
		return "", nil
	}
	worktrees, err := k.Home.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	worktrees = lists.Filter(worktrees, func(worktree git.Worktree) bool {
		return worktree.Dir != k.Home.Dir && worktree.Commit != "" && k.w.Project.IsCheckout(worktree.Dir)
	})
	if len(k.Package.Owns) == 0 && len(worktrees) > 0 {
		worktrees, err = k.likelyWithoutOwns(ctx, worktrees, head)
		if err != nil {
			return "", err
		}
	}
	var found []string
	for _, worktree := range worktrees {
		// A worktree that shares no history with head has no work of the package's.
		paths, _ := k.branchPaths(ctx, head, worktree.Commit)
		if slices.ContainsFunc(paths, k.mayChange) && len(k.checkOwned(paths)) == 0 {
			found = append(found, worktree.Dir)
		}
	}
	switch here := k.w.Project.Here.Root; {
	case slices.Contains(found, here):
		return here, nil
	case len(found) == 1:
		return found[0], nil
	}
	return "", nil
}

// likelyWithoutOwns narrows the worktrees for a package that may change any path, so that paths tell nothing. It keeps
// the one that the command runs in and, if no other package is doing, those with a commit made since the claim.
// It keeps none that has the verified work of another package.
func (k Work) likelyWithoutOwns(ctx context.Context, worktrees []git.Worktree, head string) ([]git.Worktree, error) {
	others, err := k.othersStarted(ctx)
	if err != nil {
		return nil, err
	}
	alone := !slices.ContainsFunc(others, func(event store.Event) bool { return event.In(store.StateDoing) })
	var likely []git.Worktree
	for _, worktree := range worktrees {
		taken := slices.ContainsFunc(others, func(event store.Event) bool {
			return event.SHA == worktree.Commit || (event.Branch != "" && event.Branch == worktree.Branch)
		})
		if taken || worktree.Dir == k.w.Project.Main || strings.HasPrefix(filepath.Base(worktree.Dir), scratchPrefix) {
			continue
		}
		if worktree.Dir == k.w.Project.Here.Root || (alone && k.committedSinceClaim(ctx, worktree.Commit, head)) {
			likely = append(likely, worktree)
		}
	}
	return likely, nil
}

// othersStarted returns the event behind the state of each other started package in the project.
func (k Work) othersStarted(ctx context.Context) ([]store.Event, error) {
	started, err := k.w.Store.Started(ctx)
	var others []store.Event
	for change, events := range started {
		others = append(others, lists.Filter(events, func(event store.Event) bool {
			return change != k.Package.Change.Key || !strings.EqualFold(event.Package, k.Package.ID)
		})...)
	}
	return others, err
}

// committedSinceClaim reports whether tip has a commit that head lacks, and that was made after the work began.
func (k Work) committedSinceClaim(ctx context.Context, tip, head string) bool {
	claim, found := lists.Find(k.Lineage, func(event store.Event) bool { return event.Is(store.MoveImplement) })
	if !found || tip == head {
		return false
	}
	since := fmt.Sprint("--max-age=", claim.Time().Unix())
	commits, _ := k.Home.Lines(ctx, "rev-list", "-1", since, tip, "^"+head) // a broken worktree is no candidate
	return len(commits) > 0
}
