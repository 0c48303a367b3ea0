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
	defer a.mend(context.WithoutCancel(ctx), a.tree)
	if err := a.open(ctx, a.tree, review.Package.SHA); err != nil {
		return outcome{}, err
	}
	if err := a.runHost(ctx, w, review.UnattendedBriefing(a.remark)); err != nil {
		return outcome{}, err
	}
	verdict, fault := headless.ParseVerdict(a.result.Verdict)
	// A rejection stands however the reviewer ended.
	if a.result.End != headless.Finished && verdict.Verdict != store.Reject {
		end := Event{Failed: true, Message: a.ending() + ", so there is no verdict"}
		return outcome{end: end, noVerdict: !a.interrupted()}, nil
	}
	if fault == nil && verdict.Verdict == store.Approve && verdict.Reason == "" && review.HasDoubts() {
		fault = errors.New("it approved, but gave no reason why the verify's doubts are in order")
	}
	if fault != nil {
		end := Event{Failed: true, Message: fault.Error()}
		return outcome{end: end, noVerdict: true}, a.saveRun(ctx, w, store.AgentFailed)
	}
	end, err := a.recordVerdict(context.WithoutCancel(ctx), w, verdict)
	if err != nil {
		return outcome{noVerdict: true}, errors.Join(err, a.saveRun(ctx, w, store.AgentFailed))
	}
	return outcome{end: end}, nil
}

// recordVerdict records a rejection before the run's end, so that no kill can lose it. An approval comes after that
// end, which its gate looks for; to lose one costs only another review.
func (a *agent) recordVerdict(ctx context.Context, w *workspace.Workspace, verdict headless.Verdict) (Event, error) {
	request := flow.ReviewRequest{
		Verdict: verdict.Verdict, Findings: verdict.Findings, Decision: string(verdict.Decision),
	}
	end := Event{Failed: true, Message: "rejected: " + strings.Join(verdict.Findings, "; ")}
	if verdict.Verdict == store.Approve {
		// An approval has no findings, so remarks join its reason.
		remarks := strings.Join(append([]string{verdict.Reason}, verdict.Findings...), "\n")
		request = flow.ReviewRequest{Verdict: verdict.Verdict, Reason: remarks}
		end = Event{Message: "approved"}
		if err := a.saveRun(ctx, w, store.AgentCompleted); err != nil {
			return end, err
		}
	}
	result, err := flow.ReviewPackage(ctx, w, a.task.Subject, request)
	a.observer.notices(a.task.Package, result.Warnings...)
	end.State = result.To
	return end, err
}
