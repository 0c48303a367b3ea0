package runner

import (
	"context"
	"errors"
	"strings"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// review is the job of a reviewer.
func (a *agent) review(ctx context.Context, w *workspace.Workspace) (outcome, error) {
	review, _, err := assign.ReadReview(ctx, w, a.task.Subject)
	if err != nil {
		return outcome{}, err
	}
	// One that a killed reviewer left may have its edits.
	if err := a.tree.Remove(ctx); err != nil {
		return outcome{}, err
	}
	defer a.remove(context.WithoutCancel(ctx), a.tree)
	if err := a.tree.Open(ctx, review.Package.SHA); err != nil {
		return outcome{}, err
	}
	if err := a.work(ctx, w, review.UnattendedBriefing()); err != nil {
		return outcome{}, err
	}
	if a.result.End != headless.Finished {
		return outcome{end: Event{Failed: true, Message: a.ending() + ", so there is no verdict"}}, nil
	}
	verdict, fault := headless.ParseVerdict(a.result.Verdict)
	if fault == nil && verdict.Verdict == store.Approve && verdict.Reason == "" && review.HasDoubts() {
		fault = errors.New("it approved, but gave no reason why the verify's doubts are in order")
	}
	if fault != nil {
		return outcome{end: Event{Failed: true, Message: fault.Error()}}, a.recordEnd(ctx, w, store.AgentFailed)
	}
	// The gate looks for this record when it asks whether the approval is independent.
	if err := a.recordEnd(ctx, w, store.AgentCompleted); err != nil {
		return outcome{}, err
	}
	return a.recordVerdict(context.WithoutCancel(ctx), w, verdict)
}

func (a *agent) recordVerdict(ctx context.Context, w *workspace.Workspace, verdict headless.Verdict) (outcome, error) {
	result, err := flow.ReviewPackage(ctx, w, a.task.Subject, flow.ReviewRequest{
		Verdict: verdict.Verdict, Findings: verdict.Findings, Reason: verdict.Reason,
		Decision: string(verdict.Decision),
	})
	a.observer.notices(a.task.Package, result.Warnings...)
	end := Event{State: result.To, Message: "approved"}
	if verdict.Verdict == store.Reject {
		end.Failed = true
		end.Message = "rejected: " + strings.Join(verdict.Findings, "; ")
	}
	return outcome{end: end}, err
}
