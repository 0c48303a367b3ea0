package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file compares what the store has as done with what has landed on the remote's branch.

// landedMerges returns the events that made a package done, in the change's journal at a commit.
func (m *move) landedMerges(ctx context.Context, commit string) []store.Event {
	file := workspace.JournalFile(m.change)
	text, _ := git.In(m.w.Project.Home(m.change)).AsCheckedOut(ctx, commit+":"+file, file) // it may lack the change
	var merges []store.Event
	for line := range strings.SplitSeq(text, "\n") {
		if event, ok := journal.EventIn(line); ok && event.In(store.StateDone) {
			merges = append(merges, event)
		}
	}
	return merges
}

// checkDoneHere refuses a package that the store has as done from another branch. A runner would build on work that
// is not there, and push the record of it.
func (m *move) checkDoneHere(ctx context.Context, branch team.Branch) error {
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return err
	}
	merges := m.landedMerges(ctx, "HEAD")
	isElsewhere := func(pkg store.Package) bool {
		landed := func(e store.Event) bool { return e.Package == pkg.ID && e.Seq == pkg.Seq }
		return pkg.In(store.StateDone) && !slices.ContainsFunc(merges, landed)
	}
	if !slices.ContainsFunc(packages, isElsewhere) {
		return nil
	}
	// If the branch has the work, only its record was left behind.
	missing, err := checkout.FindMissing(ctx, m.w, m.change)
	for _, one := range missing {
		if isElsewhere(one.Package) {
			return store.CodeWorkMissing.Refuse(
				fmt.Sprintf("%s was merged on another branch, and %s lacks that work", one.Package.Ref(), branch.Name),
				"run on that branch, or once it has landed; or build it anew: "+checkout.ReopenCommand(one.Package))
		}
	}
	return err
}

// checkNotLanded refuses to merge a package that the remote's branch had as done at the last fetch or push, as it does
// after a runner was killed between its push and its record. A merge that pushes has just pulled that branch.
func (m *move) checkNotLanded(ctx context.Context, t *team.Team, merge *checkout.Merge) error {
	if t.Remote() == "" || merge.Head.Branch == "" || merge.Aside {
		return nil
	}
	tracked := t.Remote() + "/" + merge.Head.Branch
	events, err := m.w.Store.EventIDs(ctx, m.change)
	if err != nil {
		return err
	}
	for _, landed := range m.landedMerges(ctx, "refs/remotes/"+tracked) {
		if landed.Package == merge.Package.ID && !slices.Contains(events, landed.ID) {
			return store.CodeUnsynced.Refuse(merge.Package.Ref()+" is merged on "+tracked+" already",
				"git pull --autostash && "+cmdline.Sync)
		}
	}
	return nil
}
