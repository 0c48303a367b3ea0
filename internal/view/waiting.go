package view

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// What a package can wait for, besides being blocked and the reasons for rework.
const (
	ToReview = "to review"
	ToMerge  = "to merge"
	// AgentEnded is a package that is doing, and whose agent has ended or fallen silent.
	AgentEnded = "agent ended"
	// Idle is a change with planned packages, of which none is under way.
	Idle = "idle"
)

// Waiting is a package, or an idle change, that goes no further until someone acts.
type Waiting struct {
	Change store.Change
	// Package is empty for an idle change.
	Package string
	// Reason is store.Blocked, a ReworkReason, or one of the constants above.
	Reason string
	// Event is the one that left a package so.
	Event store.Event
	Since time.Time
}

// ReadWaiting lists what a Status calls blocked, rework, review and merge, for many changes at once, and the work
// that nobody is doing. It leaves out what other clones have. Trouble comes first, and then what has waited longest.
func ReadWaiting(ctx context.Context, w *workspace.Workspace, changes []store.Change) ([]Waiting, error) {
	started, err := w.Store.Started(ctx)
	if err != nil {
		return nil, err
	}
	news, err := team.ReadNews(ctx, w.Project, w.Store)
	if err != nil {
		return nil, err
	}
	read := waitingIn
	if len(news.Claims) > 0 {
		read = waitingInThisClone
	}
	var waiting []Waiting
	for _, change := range changes {
		found, err := read(ctx, w, change, started[change.Key])
		if err != nil {
			return nil, err
		}
		waiting = append(waiting, found...)
	}
	order := []string{store.Blocked, VerifyFailed, MergeFailed, Rejected, Revised, AgentEnded, ToReview, ToMerge, Idle}
	slices.SortFunc(waiting, func(a, b Waiting) int {
		return cmp.Or(
			cmp.Compare(slices.Index(order, a.Reason), slices.Index(order, b.Reason)),
			a.Since.Compare(b.Since),
			natural.Compare(a.Package, b.Package))
	})
	return waiting, nil
}

// waitingInThisClone is waitingIn without the packages that other clones have. A change is not idle while one of them
// is at work on it, or while they keep this clone from starting anything.
func waitingInThisClone(
	ctx context.Context, w *workspace.Workspace, change store.Change, started []store.Event,
) ([]Waiting, error) {
	facts, err := steps.ReadProgress(ctx, w, change)
	if err != nil {
		return nil, err
	}
	waitsForOthers := false
	for _, pkg := range facts.Progress.Packages {
		obstacle, found := facts.Elsewhere(pkg)
		if !found {
			continue
		}
		isTheirs := store.Code(obstacle.Code) == store.CodeAlreadyStarted // else they only hold some of its paths
		if isTheirs {
			started = lists.Filter(started, func(e store.Event) bool { return !strings.EqualFold(e.Package, pkg.ID) })
		}
		underWay := isTheirs && obstacle.Claim.State == team.Doing && !obstacle.Claim.Stuck
		if underWay || len(facts.Progress.Ready) == 0 {
			waitsForOthers = true
		}
	}
	if waitsForOthers && len(started) == 0 {
		return nil, nil
	}
	return waitingIn(ctx, w, change, started)
}

// waitingIn takes the event that gave each started package of the change its state.
func waitingIn(
	ctx context.Context, w *workspace.Workspace, change store.Change, started []store.Event,
) ([]Waiting, error) {
	if len(started) == 0 {
		return idle(ctx, w, change)
	}
	builders := sync.OnceValues(func() ([]store.AgentRun, error) {
		return w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: change, Claims: true})
	})
	var waiting []Waiting
	for _, event := range started {
		one := Waiting{Change: change, Package: event.Package, Reason: waitsFor(event), Event: event}
		one.Since = event.Time()
		if one.Reason == "" {
			runs, err := builders()
			if err != nil {
				return nil, err
			}
			last, found := lists.FindLast(runs, func(run store.AgentRun) bool { return run.PackageID == event.Package })
			// A claim that came after the agent is that of a person, who is at work.
			if !found || last.Live(w.Project.Now()) || last.SeenAt.Before(event.Time()) {
				continue
			}
			one.Reason, one.Since = AgentEnded, last.SeenAt
		}
		waiting = append(waiting, one)
	}
	return waiting, nil
}

// idle returns a change that has no started package, if it has a planned one.
func idle(ctx context.Context, w *workspace.Workspace, change store.Change) ([]Waiting, error) {
	if !change.In(store.StatePlanned, store.StateImplementing) {
		return nil, nil
	}
	packages, err := w.Store.Packages(ctx, change)
	if err != nil || !slices.ContainsFunc(packages, store.Package.Open) {
		return nil, err
	}
	return []Waiting{{Change: change, Reason: Idle, Since: store.Event{At: change.Touched}.Time()}}, nil
}

func waitsFor(event store.Event) string {
	switch store.State(event.State) {
	case store.StateBlocked:
		return store.Blocked
	case store.StateVerified:
		return ToReview
	case store.StateApproved:
		return ToMerge
	}
	return ReworkReason(event)
}
