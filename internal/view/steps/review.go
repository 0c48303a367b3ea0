package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/refusal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

func (in workInspector) reviewStep(ctx context.Context) (Step, error) {
	const rejection = `reject --finding "<what is wrong>" --decision ` + store.FixCode
	refusals, err := in.approvalRefusals(ctx)
	if err != nil {
		return Step{}, err
	}
	sha := in.work.Verified.SHA
	reason := fmt.Sprintf("it passed its verify at %s; read the work, then approve or reject it", git.Short(sha))
	first := "review it"
	approve := in.command("review", store.Approve)
	if doubts := lists.Filter(refusals, withCode(store.CodeNeedsReason)); len(doubts) > 0 {
		count := phrase.Count(len(doubts), "doubt")
		reason += "; an approval needs a reason, since the verify left " + count + ": " + doubts[0].Message
		if len(doubts) > 1 {
			reason += fmt.Sprintf(" (and %d more)", len(doubts)-1)
		}
		first += " and the " + count + " of its verify"
		approve = doubts[0].Fix
	}
	barred := ""
	if selfReview, found := lists.Find(refusals, withCode(store.CodeSelfReview)); found {
		reason += "; " + selfReview.Message + "; " + selfReview.Fix
		first = "have a reviewer agent or another person " + first
		barred = approve
	}
	review, rejected, err := in.work.Rejection(ctx, sha)
	if err != nil {
		return Step{}, err
	}
	if rejected {
		reason += "; a review rejected this same work before" + findings(review)
	}
	return in.withVerifiedWorktree(ctx, Step{
		Kind: Review, Reason: reason, Choices: []string{approve, in.command("review", rejection)},
		line: first + thenRun + approve + " (or: " + rejection + ")", barred: barred,
	})
}

// approvalRefusals returns what the store's gate has against an approval by this process that gives no reason.
func (in workInspector) approvalRefusals(ctx context.Context) ([]store.Refusal, error) {
	verdict, err := in.work.Approval()
	if err != nil {
		return nil, err
	}
	// A project that never set `proof` or `review` is spared the queries.
	hasTerms := slices.ContainsFunc(in.progress.Events[in.work.Package.ID], func(e store.Event) bool {
		return e.Terms != nil || e.Proof != nil
	})
	if !hasTerms && !verdict.NeedsIndependence {
		return nil, nil
	}
	err = in.w.Store.CanReview(ctx, in.work.Package, verdict)
	if errors.Is(err, store.ErrInvalid) {
		return nil, nil // another process has verified another commit since the package was read
	}
	return refusal.Split(err)
}

func withCode(code store.Code) func(store.Refusal) bool {
	return func(r store.Refusal) bool { return r.Is(code) }
}
