package steps

import (
	"context"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// ReadProgress is the store's Progress, in which the claims of other clones are obstacles too.
func ReadProgress(ctx context.Context, w *workspace.Workspace, change store.Change) (Facts, error) {
	progress, err := w.Store.WorkProgress(ctx, change)
	if err != nil {
		return Facts{}, err
	}
	facts := Facts{Change: change, Progress: progress}
	facts.News, err = team.ReadNews(ctx, w.Project, w.Store)
	if err != nil {
		return facts, err
	}
	err = facts.askClaims(ctx, w)
	return facts, err
}

// askClaims sets what is ready, and what keeps the other planned packages from that.
func (f *Facts) askClaims(ctx context.Context, w *workspace.Workspace) error {
	f.Progress.Obstacles = map[string][]store.Refusal{}
	for _, pkg := range f.Progress.Packages {
		if obstacle, found := f.Elsewhere(pkg); found {
			f.Progress.Obstacles[pkg.ID] = []store.Refusal{obstacle.Refusal}
		}
	}
	return w.Store.AskClaims(ctx, f.Change, &f.Progress)
}

// Elsewhere returns another clone's claim that keeps this one from moving an open package.
func (f *Facts) Elsewhere(pkg store.Package) (team.Obstacle, bool) {
	if len(f.News.Claims) == 0 || !pkg.Open() {
		return team.Obstacle{}, false
	}
	events := f.Progress.Events[pkg.ID]
	obstacles := f.News.Obstacles(pkg, events)
	if len(obstacles) == 0 {
		return team.Obstacle{}, false
	}
	awaitsOthers := pkg.In(store.StateVerified, store.StateApproved) && obstacles[0].Claim.HandedOver(events)
	return obstacles[0], !awaitsOthers
}

// elsewhereStep waits for another clone. Only a fetch shows when that has ended.
func elsewhereStep(claim team.Seen, reason string) Step {
	step := Step{Kind: Wait, Reason: reason, Elsewhere: !claim.Stuck, Obstacle: store.CodeAlreadyStarted}
	step.line = "wait: " + reason + "; to see whether it still is, run: " + cmdline.Sync
	if claim.State == team.Done {
		step.Reason += "; if that will never reach this branch, run: " + cmdline.Release(claim.Ref())
		step.line = "wait: " + reason + "; once that is pushed, run `git pull && " + cmdline.Sync +
			"`; if it never will be, run: " + cmdline.Release(claim.Ref())
	}
	return step
}
