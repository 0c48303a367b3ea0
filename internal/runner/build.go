package runner

import (
	"context"
	"errors"
	"strings"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/flow"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// build is the job of an implementer or a debugger, whose package is claimed.
func (a *agent) build(ctx context.Context, w *workspace.Workspace) (outcome, error) {
	var situation assign.Situation
	err := a.withHeartbeat(ctx, func() (err error) {
		situation, err = a.makeReady(ctx, w)
		return err
	})
	if causeOf(err) == store.CauseSetup {
		return outcome{stop: describe(err), end: Event{Failed: true, Message: "not started: `prepare` failed"}}, nil
	}
	if err != nil {
		return outcome{}, err
	}
	a.record.Worktree = a.tree.Dir
	if err := a.runHost(ctx, w, a.assignment.UnattendedBriefing(situation)); err != nil {
		return outcome{}, err
	}
	if a.interrupted() {
		return outcome{end: Event{Failed: true, Message: a.ending() + "; that is no attempt"}}, nil
	}
	return a.finishBuild(context.WithoutCancel(ctx), w, situation.Commit)
}

// makeReady makes and prepares the package's worktree.
func (a *agent) makeReady(ctx context.Context, w *workspace.Workspace) (assign.Situation, error) {
	situation := assign.Situation{Worktree: a.tree.Dir, DryRuns: a.lane.DryRuns}
	if !a.task.Subject.In(store.StatePlanned) {
		situation.Due = a.task.Reason
	}
	if err := a.open(ctx, a.tree, a.assignment.From); err != nil {
		return situation, err
	}
	prepared, err := flow.PrepareIn(ctx, w, a.task.Subject, a.tree.Dir)
	if err != nil && ctx.Err() == nil {
		// What an earlier agent left half done may be in the way.
		shelved, shelveErr := a.shelve(ctx, a.tree)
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
	if err != nil || a.task.Subject.In(store.StatePlanned) {
		return situation, err
	}
	situation.Shelved = a.tree.LastPatch()
	if len(prepared.Conflicts) == 0 {
		situation.Edited, err = a.tree.Unsaved(ctx)
	}
	return situation, err
}

func causeOf(err error) store.Cause {
	if reasons := refusal.Reasons(err); len(reasons) > 0 {
		return reasons[0].Cause
	}
	return ""
}

// finishBuild records the end of an agent whose worktree was at the commit `began`.
func (a *agent) finishBuild(ctx context.Context, w *workspace.Workspace, began string) (outcome, error) {
	if err := a.saveRun(ctx, w, outcomeOf(a.result.End)); err != nil {
		return outcome{}, err
	}
	// If the agent has broken its worktree, its commits are still on the branch.
	if err := a.open(ctx, a.tree, began); err != nil {
		return outcome{}, err
	}
	head, err := git.In(a.tree.Dir).Head(ctx)
	if err != nil {
		return outcome{}, err
	}
	end := Event{Message: a.ending() + ", with new commits"}
	if head.Commit == began {
		end = Event{Failed: true, Message: a.ending() + ", without a commit"}
	}
	ask, found := assign.AskIn(a.result.Report)
	if !found {
		return outcome{end: end}, nil
	}
	blocked, err := a.blockFor(ctx, w, ask)
	if blocked {
		end.Failed = true
		end.State = store.StateBlocked
		end.Message += "; it asks for a person"
	} else {
		a.observer.notices(a.task.Package, "its agent says: "+ask.Line)
	}
	return outcome{end: end, remark: ask.Line}, err
}

// blockFor sets the package aside for what its agent asks, which another could not get either. Work that can be
// verified is judged by the gates, whatever the report says.
func (a *agent) blockFor(ctx context.Context, w *workspace.Workspace, ask assign.Ask) (bool, error) {
	ref := a.task.Subject.Ref()
	pkg, err := w.Package(ctx, ref)
	if err != nil || !pkg.In(store.StateDoing) {
		return false, err
	}
	step, err := steps.OfPackage(ctx, w, pkg)
	if err != nil || step.Kind == steps.Verify || step.Obstacle == store.CodeDirtyWorktree {
		return false, err
	}
	note := "its agent says: " + strings.TrimSuffix(ask.Line, ".")
	if ask.Path != "" {
		note += "; to allow that, first run: " + cmdline.Grant(ref, ask.Path)
	}
	_, err = flow.Block(ctx, w, flow.BlockRequest{Package: ref, Note: note})
	return err == nil, err
}
