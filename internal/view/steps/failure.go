package steps

import (
	"context"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// AfterFailure returns the step after a failed command, by its cause and by what was noted of it.
// again is the command that failed.
func AfterFailure(pkg store.Package, cause store.Cause, note, again string) Step {
	step := stepOfCause(pkg, cause, again)
	limit, named := sandbox.Named(note)
	switch {
	case !named:
		return step
	case step.Kind == Fix:
		return mend(limit.Cure, again)
	}
	// Tools also warn of a cache that they cannot write, and then fail for a fault in the code.
	ifSandbox := "if the sandbox is the cause, " + limit.Cure + thenRun + again
	step.Reason = ifSandbox + "; otherwise " + step.Reason
	step.line = ifSandbox + "; otherwise run: " + step.Command
	return step
}

func stepOfCause(pkg store.Package, cause store.Cause, again string) Step {
	switch cause {
	case store.CauseSetup:
		return mend("mend the set-up and leave the code: `prepare` in "+project.ConfigFile+
			" must install all that the commands need in a fresh checkout", again)
	case store.CauseBase:
		return mend("mend the main checkout's branch, which fails without this package, and commit", again)
	}
	fixCode := DecisionCommand(pkg, store.DecisionFixCode)
	reviseSpec := DecisionCommand(pkg, store.DecisionReviseSpec)
	return Step{
		Kind: Decide, Reason: "decide whether the code or the spec is wrong",
		Command: fixCode, Choices: []string{fixCode, reviseSpec}, Rework: true,
	}
}

// DecisionCommand returns the claim that goes on after a failed command.
func DecisionCommand(pkg store.Package, decision store.Decision) string {
	return cmdline.Spec("implement", pkg.Ref(), "--decision", string(decision))
}

// stepByCause is for a package whose newest event is a failed command, and whose work has not changed since.
func (in workInspector) stepByCause(event store.Event, verify string) Step {
	again, move := verify, store.MoveVerify
	if in.work.MayMergeAgain() {
		again, move = in.command("merge"), store.MoveMerge
	}
	step := AfterFailure(in.work.Package, event.Cause, whySentBack(event), again)
	if step.Kind == Fix {
		step.Retry = move
	}
	step.Reason = whySentBack(event) + "; " + step.Reason
	if step.Kind != Decide {
		return step
	}
	if event.Proof != nil && len(event.Proof.Refused) > 0 {
		step.Reason += "; for the code, " + event.Proof.Refused[0].Fix
	}
	if move == store.MoveMerge || mayBeFluke(event) {
		step.Reason += ", or " + string(move) + " again if it was a fluke"
		step.Instead = again
	}
	// Only a merge is among the choices, since the same work has passed a verify.
	if move == store.MoveMerge {
		step.Choices = append(step.Choices, again)
	}
	return step
}

// mayBeFluke reports whether an event blames the code for a command that ran only once. The proof runs its tests twice.
func mayBeFluke(event store.Event) bool {
	byProof := event.Proof != nil && len(event.Proof.Refused) > 0
	return event.Failed() && !byProof && event.Cause != store.CauseSetup && event.Cause != store.CauseBase
}

// deservesRetry reports whether the failure that sent the package back is worth a verify of the same work. Each claim
// brings one at most, whatever the clocks say. A merge gets one for each commit, since it also costs a reviewer.
func (in workInspector) deservesRetry(failure store.Event, later []store.Event) bool {
	isClaim := func(event store.Event) bool { return event.Is(store.MoveImplement) }
	isSameMerge := func(event store.Event) bool {
		return event.ID != failure.ID && event.KeepsApproval() && event.SHA == failure.SHA
	}
	mergeFailedTwice := failure.Is(store.MoveMerge) && slices.ContainsFunc(in.work.Lineage, isSameMerge)
	return mayBeFluke(failure) && slices.ContainsFunc(later, isClaim) && !mergeFailedTwice
}

// mergeAgainStep is for a package whose merge failed for no fault of its work. It needs no worktree.
func (in workInspector) mergeAgainStep(ctx context.Context) (step Step, applies bool, err error) {
	last := in.progress.Latest[in.work.Package.ID]
	if !in.work.MayMergeAgain() || (last.Cause != store.CauseSetup && last.Cause != store.CauseBase) {
		return Step{}, false, nil
	}
	candidate, err := in.work.Candidate(ctx, "", in.head)
	if err != nil {
		return Step{}, false, err
	}
	moved, err := candidate.MovedBeforeMerge(ctx, in.head)
	return in.stepByCause(last, ""), len(moved) == 0, err
}
