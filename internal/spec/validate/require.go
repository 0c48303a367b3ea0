package validate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/spec/revert"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// What a team can require of the changes that a branch touches.
const (
	// RequireDone: each package is done or canceled.
	RequireDone = "done"
	// RequireVerified: a merge has verified each edit on the branch.
	RequireVerified = "verified"
	// RequireReviewed: each done package had an independent approval.
	RequireReviewed = "reviewed"
)

// Requirable returns the values of [Request.Require].
func Requirable() []string { return []string{RequireDone, RequireVerified, RequireReviewed} }

// recorded is the history of one change in a commit's files.
type recorded struct {
	state  string
	events map[string]bool
}

// recordedChanges returns each change by its origin.
func (v *validation) recordedChanges(ctx context.Context) (map[string]recorded, error) {
	changes, err := v.w.Store.Changes(ctx)
	all := map[string]recorded{}
	for _, change := range changes {
		events := map[string]bool{}
		for _, event := range v.sources[change.Origin].Events {
			events[event.ID] = true
		}
		all[change.Origin] = recorded{state: change.State, events: events}
	}
	return all, err
}

// shortfalls returns what the changes that the branch touches lack, by the value of --require that asks for it.
func (v *validation) shortfalls(
	ctx context.Context, before strictFindings, reverts map[string]revert.Revert,
) (map[string][]store.Refusal, error) {
	touched, err := v.touchedChanges(ctx, before)
	if err != nil || len(touched)+len(reverts) == 0 {
		return nil, err
	}
	repository := git.In(v.w.Project.Main)
	found := map[string][]store.Refusal{}
	var done []provenance.Round
	for _, change := range touched {
		if v.isReverted(change, reverts) {
			continue
		}
		packages, err := v.w.Store.Packages(ctx, change)
		if err != nil {
			return nil, err
		}
		events, err := v.w.Store.Events(ctx, change)
		if err != nil {
			return nil, err
		}
		found[RequireDone] = append(found[RequireDone], v.openPackages(change, packages, events)...)
		for _, pkg := range packages {
			done = append(done, lists.Filter(provenance.Rounds(pkg, events), provenance.Round.Done)...)
		}
	}
	found[RequireReviewed], err = v.selfReviews(ctx, before, done)
	if err != nil {
		return nil, err
	}
	merged := lists.Filter(done, func(round provenance.Round) bool { return !before.hasMerged(round) })
	merged, err = withCommittedOutput(ctx, repository, before.commit, merged)
	if err != nil {
		return nil, err
	}
	unverified, err := provenance.FindUnverified(ctx, repository, before.commit, merged, revertedWork(before, reverts))
	found[RequireVerified] = lists.Map(unverified, unverifiedCode)
	return found, err
}

// hasMerged reports whether the journals have the round's merge.
func (s *strictFindings) hasMerged(round provenance.Round) bool {
	for _, change := range s.changes {
		if change.events[round.Merge.ID] {
			return true
		}
	}
	return false
}

// touchedChanges returns the changes that the branch moved, and the open ones whose files it edited. To reword or
// renumber a finished change is not to work on it.
func (v *validation) touchedChanges(ctx context.Context, before strictFindings) ([]store.Change, error) {
	changes, err := v.w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	return lists.Filter(changes, func(change store.Change) bool {
		was, source := before.changes[change.Origin], v.sources[change.Origin]
		isMove := func(event store.Event) bool {
			return !was.events[event.ID] && (change.Open() || event.Is(store.MoveMerge))
		}
		isEdit := func(edit git.Edit) bool {
			return change.Open() && strings.HasPrefix(edit.Path, project.ChangesDir+"/"+source.Found+"/")
		}
		return was.state != change.State ||
			slices.ContainsFunc(source.Events, isMove) || slices.ContainsFunc(before.edits, isEdit)
	}), nil
}

func (v *validation) openPackages(change store.Change, packages []store.Package, events []store.Event) []store.Refusal {
	if change.In(store.StateCanceled) {
		return nil
	}
	if change.Open() && len(packages) == 0 {
		file, line := v.placeOf(change, store.Unproven{})
		cause := fmt.Sprintf("%s is %s, and has no packages yet", change.ID, change.State)
		return []store.Refusal{store.CodePackageOpen.At(file, line, cause, "finish it, from: "+change.Revise())}
	}
	var open []store.Refusal
	for _, pkg := range packages {
		if pkg.In(store.StateDone, store.StateCanceled) {
			continue
		}
		lineage := store.Lineage(events, pkg.ID)
		last := lineage[len(lineage)-1]
		cause := fmt.Sprintf("%s is %s, not done", pkg.Ref(), pkg.State)
		if last.Failed() {
			cause += fmt.Sprintf(": its last %s failed with exit %d", last.Move, last.Verify.Exit)
		}
		file, line := v.placeOf(change, store.Unproven{Package: pkg.ID, Event: last.ID})
		fix := fmt.Sprintf("take it through `%s`, or give it up with `%s`; then commit %s/",
			cmdline.Spec("merge", pkg.Ref()), cmdline.Spec("drop", pkg.Ref(), `--reason "<why>"`), project.Dir)
		open = append(open, store.CodePackageOpen.At(file, line, cause, fix))
	}
	return open
}

// selfReviews judges the approval of each of the done rounds. One that was reopened counts for the work that the
// branch still brings.
func (v *validation) selfReviews(
	ctx context.Context, before strictFindings, done []provenance.Round,
) ([]store.Refusal, error) {
	var found []store.Refusal
	for _, round := range done {
		counts := !round.IsIndependent()
		if counts && round.ReopenedAt != 0 {
			remains, err := provenance.RemainsUnreviewed(ctx, git.In(v.w.Project.Main), round, done)
			if err != nil {
				return nil, err
			}
			counts = remains && !before.hasMerged(round)
		}
		if counts {
			found = append(found, v.selfReview(round))
		}
	}
	return found, nil
}

func (v *validation) selfReview(round provenance.Round) store.Refusal {
	pkg := round.Package
	cause := "the approval of " + pkg.Ref() + " was not independent"
	if round.Approved.Independent == nil {
		cause = "no approval of " + pkg.Ref() + " is known to be independent"
	}
	fix := verifyAgain(pkg.Ref())
	if round.ReopenedAt != 0 {
		cause += "; it was reopened since, but the work that was merged then is still there"
		fix = "take that work back, or make it a package's work again: " + verifyAgain("<pkg>")
	}
	file, line := v.placeOf(pkg.Change, store.Unproven{Package: pkg.ID, Event: round.Approved.ID})
	return store.CodeSelfReview.At(file, line, cause,
		fix+", have someone else or a reviewer agent approve it, and merge it")
}

func unverifiedCode(found provenance.Unverified) store.Refusal {
	cause := "no merge verified this edit"
	if len(found.Commits) > 0 {
		cause += ", made in " + phrase.List(lists.Map(found.Commits, git.Short))
	} else {
		cause = "the file lacks what a merge verified"
	}
	if found.Unknown != "" {
		cause += "; it may be the work of " + found.Unknown + ", whose commits are gone and whose events do not tell"
	}
	fix := "take the edit back, or make it a package's work: " + verifyAgain("<pkg>") + ", review it and merge it"
	return CodeUnverifiedCode.At(found.Path, 1, cause, fix)
}

func verifyAgain(ref string) string {
	return fmt.Sprintf("run `%s` and `%s`, verify it", cmdline.Spec("reopen", ref, `--reason "<why>"`),
		cmdline.Spec("implement", ref, `--from <commit before the work> --note "<why>"`))
}
