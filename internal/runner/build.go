package runner

import (
	"context"
	"errors"
	"strings"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// build is the job of an implementer or a debugger, whose package is claimed.
func (a *agent) build(ctx context.Context, w *workspace.Workspace, assignment assign.Assignment) (outcome, error) {
	var situation assign.Situation
	err := a.whileHeard(ctx, func() (err error) {
		situation, err = a.makeReady(ctx, w, assignment)
		return err
	})
	if causeOf(err) == store.CauseSetup {
		return outcome{stop: describe(err), end: Event{Failed: true, Message: "not started: `prepare` failed"}}, nil
	}
	if err != nil {
		return outcome{}, err
	}
	a.record.Worktree = a.tree.Dir
	if err := a.work(ctx, w, assignment.UnattendedBriefing(situation)); err != nil {
		return outcome{}, err
	}
	if !a.hadItsChance() {
		return outcome{end: Event{Failed: true, Message: a.ending() + "; that is no attempt"}}, nil
	}
	return a.takeStock(context.WithoutCancel(ctx), w, situation.Commit)
}

// makeReady makes and prepares the package's worktree.
func (a *agent) makeReady(
	ctx context.Context, w *workspace.Workspace, assignment assign.Assignment,
) (assign.Situation, error) {
	situation := assign.Situation{Worktree: a.tree.Dir, DryRuns: a.lane.DryRuns}
	if !a.task.Subject.In(store.StatePlanned) {
		situation.Due = a.task.Reason
	}
	if err := a.tree.Open(ctx, assignment.From); err != nil {
		return situation, err
	}
	prepared, err := flow.PrepareIn(ctx, w, a.task.Subject, a.tree.Dir)
	if err != nil && ctx.Err() == nil {
		// What an earlier agent left half done may be in the way.
		shelved, shelveErr := a.shelve(ctx)
		if shelveErr != nil {
			return situation, errors.Join(err, shelveErr)
		}
		if shelved {
			prepared, err = flow.PrepareIn(ctx, w, a.task.Subject, a.tree.Dir)
		}
	}
	if causeOf(err) == store.CauseCode {
		situation.PrepareFailure = describe(err) + "\n" + prepared.FailedOutput
		err = nil
	}
	situation.Commit = prepared.SHA
	situation.Conflicts = prepared.Conflicts
	if patch := a.tree.Shelf(); textfile.Exists(patch) {
		situation.Shelved = patch
	}
	return situation, err
}

func causeOf(err error) store.Cause {
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons[0].Cause
	}
	return ""
}

// shelve takes what is in no commit out of the worktree. It reports whether there was anything.
func (a *agent) shelve(ctx context.Context) (bool, error) {
	unsaved, err := a.tree.Unsaved(ctx)
	if err != nil || !unsaved {
		return false, err
	}
	saved, err := a.tree.Shelve(ctx)
	if saved {
		a.observer.notices(a.task.Package, "what its agent did not commit is now in "+a.tree.Shelf())
	}
	return true, err
}

// takeStock looks at what an agent has left, whose worktree was at the commit `began`.
func (a *agent) takeStock(ctx context.Context, w *workspace.Workspace, began string) (outcome, error) {
	committed := false
	if a.tree.Exists() {
		head, err := git.In(a.tree.Dir).Head(ctx)
		if err != nil {
			return outcome{}, err
		}
		committed = head.Commit != began
	}
	end := Event{Failed: true, Message: a.ending() + ", without a commit"}
	if committed {
		end = Event{Message: a.ending() + ", with new commits"}
		// Only commits are judged, and a verify refuses a worktree that has more. This comes before the record,
		// so that a kill in between cannot cost an attempt.
		if _, err := a.shelve(ctx); err != nil {
			return outcome{}, err
		}
	}
	if err := a.recordEnd(ctx, w, outcomeOf(a.result.End)); err != nil {
		return outcome{}, err
	}
	blocked, err := a.blockOnRequest(ctx, w, committed)
	if blocked {
		end.Failed = true
		end.State = store.StateBlocked
		end.Message += "; it asks for a person"
	}
	return outcome{end: end}, err
}

// blockOnRequest sets the package aside if its agent asks for what another could not get either. Work that can be
// verified is judged by the gates, whatever the report says.
func (a *agent) blockOnRequest(ctx context.Context, w *workspace.Workspace, committed bool) (bool, error) {
	request, found := assign.RequestIn(a.result.Report)
	if !found {
		return false, nil
	}
	ref := a.task.Subject.Ref()
	if committed {
		pkg, err := w.Package(ctx, ref)
		if err != nil {
			return false, err
		}
		step, err := steps.OfPackage(ctx, w, pkg)
		if err != nil || step.Obstacle != store.CodeOutsideOwns {
			return false, err
		}
	}
	note := "its agent says: " + strings.TrimSuffix(request.Line, ".")
	if request.ForFile {
		note += "; to allow that, first run: " + cmdline.Spec("grant", ref, "<path>")
	}
	_, err := flow.Block(ctx, w, flow.BlockRequest{Package: ref, Note: note})
	return err == nil, err
}
