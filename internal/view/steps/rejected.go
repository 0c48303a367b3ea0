package steps

import (
	"context"
	"fmt"

	"dotclaude/store"
)

// unmendedStep returns the step of a doing package whose work is still what a command, a merge or a review turned down.
func (in workInspector) unmendedStep(ctx context.Context, at location) (step Step, unmended bool, err error) {
	step, unmended, err = in.reworkStep(ctx, at)
	if err != nil || unmended {
		return step, unmended, err
	}
	review, rejected, err := in.work.Rejection(ctx, at.tip)
	if err != nil || !rejected {
		return Step{}, false, err
	}
	return in.rejectedStep(review, at), true, nil
}

// rejectedInForkStep returns the step of a verified or approved package that another clone rejected meanwhile.
// Whoever verified or approved it had no warning.
func (in workInspector) rejectedInForkStep(ctx context.Context) (step Step, found bool, err error) {
	review, rejected, err := in.work.Rejection(ctx, in.work.Verified.SHA)
	if err != nil || !rejected || in.work.InLineage(review) {
		return Step{}, false, err
	}
	at, reasons, err := in.locate(ctx)
	if err != nil {
		return Step{}, false, err
	}
	if len(reasons) > 0 {
		return in.addWorktreeStep(reasons[0], whySentBack(review)), true, nil
	}
	return in.inWorktree(at, in.rejectedStep(review, at)), true, nil
}

func (in workInspector) rejectedStep(review store.Event, at location) Step {
	if store.Decision(review.Decision) != store.DecisionReviseSpec {
		return in.mendStep(review, at)
	}
	pkg := in.work.Package
	what := fmt.Sprintf("%s; revise the spec in %s, by an edit of its brief or of a requirement that it satisfies",
		whySentBack(review), in.w.Folder(pkg.Change))
	if !pkg.In(store.StateDoing) {
		return mend(what, pkg.Change.Revise())
	}
	return mend(what, DecisionCommand(pkg, store.DecisionReviseSpec)+` --note "<what changed>"`)
}
