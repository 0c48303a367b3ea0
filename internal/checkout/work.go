// Package checkout is the git side of a package's work: which commits and which worktree it is, whether it may be
// verified or merged, and the scratch checkout in which a merge is built and tried. It records nothing.
package checkout

import (
	"context"
	"slices"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Work is a package with what its events and its agents' runs say about its commits.
type Work struct {
	Package store.Package
	// Lineage has the events that led to its state, since it was last reopened.
	Lineage []store.Event
	// Runs are those of the agents that did the work, oldest first.
	Runs []store.AgentRun
	// Start is the commit at which the work began.
	Start string
	// LastVerify is its newest verify, passed or not.
	LastVerify store.Event
	// Verified is the verify behind its verified, approved or done state. Its SHA is empty if there is none.
	Verified store.Event
	// Home is git in the checkout that the work merges into.
	Home git.Git

	// events are all of the package's, also those before a reopen, and those of a fork's side that lost.
	events []store.Event
	w      *workspace.Workspace
	// settings reads config.yaml when it is first needed. Its faults are for Config to report.
	settings func() project.Config
	// mark is where the main checkout's reflog stood at Start.
	mark string
	// inQuestion is a worktree whose commits are being judged, so that it cannot vouch for them.
	inQuestion string
}

// ReadWork reads the work of one package.
func ReadWork(ctx context.Context, w *workspace.Workspace, pkg store.Package) (Work, error) {
	events, err := w.Store.PackageEvents(ctx, pkg)
	if err != nil {
		return Work{}, err
	}
	runs, err := w.Store.AgentRuns(ctx, store.AgentRunFilter{Package: pkg, Claims: true})
	if err != nil {
		return Work{}, err
	}
	return NewWork(w, pkg, events, runs), nil
}

// NewWork is ReadWork for a caller that has read the package's events and the runs.
func NewWork(w *workspace.Workspace, pkg store.Package, events []store.Event, runs []store.AgentRun) Work {
	lineage := store.Lineage(events, pkg.ID)
	if reopen, found := lists.FindLast(lineage, func(e store.Event) bool { return e.Is(store.MoveReopen) }); found {
		lineage = lists.Filter(lineage, func(e store.Event) bool { return e.Seq >= reopen.Seq })
		runs = lists.Filter(runs, func(run store.AgentRun) bool { return !run.StartedAt.Before(reopen.Time()) })
	}
	home := git.In(w.Project.Home(pkg.Change))
	work := Work{Package: pkg, Lineage: lineage, Runs: runs, Home: home, events: events, w: w}
	work.settings = sync.OnceValue(func() project.Config {
		config, _, _ := project.ReadConfig(home.Dir)
		return config
	})
	for _, event := range lineage {
		if event.Start != "" {
			work.Start = event.Start
			work.mark = event.Mark
		}
		if event.Is(store.MoveVerify) {
			work.LastVerify = event
		}
		switch {
		case event.KeepsApproval():
		case event.In(store.StateDoing, store.StateBlocked):
			work.Verified = store.Event{}
		case event.Is(store.MoveRevise):
			// It only repeats the evidence before it.
		case event.In(store.StateVerified) && event.SHA != "":
			work.Verified = event
		case event.In(store.StateApproved) && event.SHA != "" && event.SHA != work.Verified.SHA:
			// History that skipped the gate names a commit, and no more.
			work.Verified = store.Event{SHA: event.SHA}
		}
	}
	return work
}

// recent returns the package's events since it was last reopened, on either side of a fork.
func (k Work) recent() []store.Event {
	return lists.Filter(k.events, func(e store.Event) bool { return len(k.Lineage) > 0 && e.Seq >= k.Lineage[0].Seq })
}

// MayMergeAgain reports whether the package's newest event is a merge whose command failed.
func (k Work) MayMergeAgain() bool {
	return len(k.Lineage) > 0 && k.Lineage[len(k.Lineage)-1].KeepsApproval()
}

// SentBack returns the event that last sent the package back, unless it has passed a verify since.
// later has the events after that one.
func (k Work) SentBack() (event store.Event, later []store.Event, found bool) {
	for i, event := range slices.Backward(k.Lineage) {
		if event.SendsBack() {
			return event, k.Lineage[i+1:], true
		}
		if event.In(store.StateVerified, store.StateApproved) {
			break
		}
	}
	return store.Event{}, nil, false
}

// Unchanged reports whether tip is still what an event judged. A commit that this clone lacks counts as different.
func (k Work) Unchanged(ctx context.Context, judged store.Event, tip string) (bool, error) {
	if judged.SHA == tip {
		return true, nil
	}
	if judged.Proof != nil {
		return false, nil // a commit that changes no file can still name a test
	}
	if len(judged.Conflicts) > 0 {
		return false, nil // a merge that keeps every line as it was still ends a conflict
	}
	commit, err := k.Home.Recorded(ctx, judged.SHA)
	if err != nil || commit == "" {
		return false, err
	}
	paths, err := k.Home.Changed(ctx, commit, tip)
	// A review is about the package's own paths. A command can be mended by a change anywhere on its branch.
	matters := k.inScope
	if k.LastVerify.InPlace {
		matters = k.mayChange
	} else if judged.Verdict != "" {
		matters = k.mayChangeOrShares
	}
	return !slices.ContainsFunc(paths, matters), err
}

// HeadOf returns the HEAD of a checkout, and refuses one without a commit.
func HeadOf(ctx context.Context, g git.Git) (git.Head, error) {
	head, err := g.Head(ctx)
	if err == nil && head.Commit == "" {
		const message = "the repository has no commit yet, so work has nothing to start from"
		return head, store.CodeNoCommits.Refuse(message, `git commit --allow-empty -m "Start"`)
	}
	return head, err
}
