package flow

import (
	"context"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// ReviewRequest is a verdict on a package.
type ReviewRequest struct {
	Package string
	// Verdict is one of Verdicts.
	Verdict  string
	Findings []string
	Decision string
	// Reason says why the doubts of the verify are in order.
	Reason string
}

// Verdicts lists what a review can say.
func Verdicts() []string { return []string{store.Approve, store.Reject} }

// Check turns down a request that makes no sense.
func (r ReviewRequest) Check() error {
	if r.Verdict == "" {
		return input.Errorf("the verdict is empty, and must be approve or reject")
	}
	if err := input.OneOf("the verdict", r.Verdict, Verdicts()...); err != nil {
		return err
	}
	if r.Verdict == store.Reject && input.Text(r.Reason) != "" {
		return input.Errorf("--reason goes with approve; a reject says what is wrong with --finding")
	}
	return checkDecision(r.Decision)
}

// Review records a verdict. An approval stands for the verified commit, so that must still be the work.
func Review(ctx context.Context, w *workspace.Workspace, request ReviewRequest) (Result, error) {
	_, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	return ReviewPackage(ctx, w, pkg, request)
}

// ReviewPackage is Review for a caller that read the package before it judged the work. If it has moved since, the
// verdict is refused.
func ReviewPackage(
	ctx context.Context, w *workspace.Workspace, pkg store.Package, request ReviewRequest,
) (Result, error) {
	m := &move{w: w, change: pkg.Change}
	err := m.run(ctx, func() error { return m.review(ctx, pkg, request) })
	return m.packageResult(store.MoveReview, err), err
}

func (m *move) review(ctx context.Context, pkg store.Package, request ReviewRequest) error {
	work, err := checkout.ReadWork(ctx, m.w, pkg)
	if err != nil {
		return err
	}
	verdict := store.Verdict{SHA: work.Verified.SHA}
	var found []store.Refusal
	if request.Verdict == store.Approve {
		verdict, err = work.Approval()
		if err != nil {
			return err
		}
		found, err = m.checkApproval(ctx, work)
		if err != nil {
			return err
		}
	}
	verdict.Decision = request.Decision
	verdict.Reason = input.Text(request.Reason)
	for _, finding := range request.Findings {
		if text := input.Text(finding); text != "" {
			verdict.Findings = append(verdict.Findings, text)
		}
	}
	m.events, err = m.w.Store.Review(ctx, pkg, verdict, found...)
	return err
}

func (m *move) checkApproval(ctx context.Context, work checkout.Work) ([]store.Refusal, error) {
	head, err := work.Home.Head(ctx)
	if err != nil {
		return nil, err
	}
	candidate, err := work.Candidate(ctx, "", head.Commit)
	if err != nil {
		return nil, err
	}
	changed, _, err := drift.OfPackage(ctx, m.w, work.Package)
	return slices.Concat(changed, candidate.Moved()), err
}
