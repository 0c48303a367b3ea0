package runner

import (
	"context"
	"errors"
	"fmt"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/checkout"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// move makes one move through its gate, as the step's command would.
func (r *run) move(ctx context.Context, move store.Move, task dispatch.Task) outcome {
	var ended outcome
	ended.stalled = r.withOwnStore(ctx, task.Package, func(w *workspace.Workspace) error {
		if task.Kind == steps.Sync {
			ended.end.Message = "took in what git had brought"
			return r.sync(ctx, w)
		}
		if r.Push && task.Package == "" {
			if due, err := r.takeClosing(ctx, w); err != nil || !due {
				ended.end.Message = "left to another runner"
				return err
			}
		}
		if move == store.MoveMerge {
			stop, err := checkBase(ctx, w, task)
			if err != nil || stop != "" {
				ended = outcome{stop: stop, end: Event{Failed: true, Message: stop}}
				return err
			}
		}
		// Only commits are judged. A verify refuses a worktree that has more, and a merge would not remove it.
		if tree := runtree.ForWork(w.Project, r.change.ID, task.Package); task.Package != "" && tree.Exists() {
			if _, err := r.shelve(ctx, tree); err != nil {
				return err
			}
		}
		result, err := r.throughGate(ctx, w, move, task)
		r.observer.notices(task.Package, result.Warnings...)
		if err != nil && len(result.Refused) == 0 {
			return err
		}
		ended.end = endOfMove(result)
		return nil
	})
	return ended
}

// checkBase says why a merge must wait for a person, if it would bring back a commit that they took out.
// A package with `owns` needs no such check: that commit's files are outside them.
func checkBase(ctx context.Context, w *workspace.Workspace, task dispatch.Task) (string, error) {
	if len(task.Subject.Owns) > 0 {
		return "", nil
	}
	work, err := checkout.ReadWork(ctx, w, task.Subject)
	if err != nil {
		return "", err
	}
	commit, err := work.Rewritten(ctx)
	if err != nil || commit == "" {
		return "", err
	}
	return fmt.Sprintf("its work is built on %s, which the main checkout no longer has; to leave that behind, "+
		"run `git rebase --onto <your branch> %[1]s` in its worktree, or else merge it yourself: %s",
		git.Short(commit), task.Command), nil
}

func (r *run) throughGate(
	ctx context.Context, w *workspace.Workspace, move store.Move, task dispatch.Task,
) (flow.Result, error) {
	switch move {
	case store.MoveVerify:
		return flow.Verify(ctx, w, flow.VerifyRequest{Package: task.Subject.Ref(), Dir: task.Worktree})
	case store.MoveMerge:
		return flow.Merge(ctx, w, flow.MergeRequest{Package: task.Subject.Ref(), Push: r.Push})
	case store.MoveAccept:
		return flow.Accept(ctx, w, flow.ChangeRequest{Change: r.change.ID})
	default:
		return flow.Archive(ctx, w, flow.ChangeRequest{Change: r.change.ID})
	}
}

func (r *run) sync(ctx context.Context, w *workspace.Workspace) error {
	result, err := specsync.Sync(ctx, w, false)
	r.observer.notices("", result.Warnings...)
	if err == nil && len(result.Changes) == 0 {
		return errors.New("`dotclaude sync` found nothing to take in")
	}
	return err
}

// endOfMove tells of a move that is on record.
func endOfMove(result flow.Result) Event {
	end := Event{State: result.To, Message: string(result.To)}
	switch {
	case len(result.Refused) > 0:
		end.Failed = true
		end.Message = result.Refused[0].Message
	case result.Merged != "":
		end.Message = "merged as " + git.Short(result.Merged)
	case result.SHA != "":
		end.Message += " at " + git.Short(result.SHA)
		if result.Proof == nil {
			break
		}
		if caveat := view.Caveat(*result.Proof); caveat != "" {
			end.Message += ", with " + caveat
		}
	}
	return end
}
