package steps

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"dotclaude/internal/checkout"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/stack"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// inspected is what git says of the packages of one change.
type inspected struct {
	// steps has, by id, the step that the commits of each doing, verified or approved package ask for.
	steps map[string]Step
	// noHead has the reason why no work can start in a repository without a commit.
	noHead []store.Refusal
}

// inspect starts to look at the work of the packages. The function that it returns waits for the result.
func inspect(
	ctx context.Context, w *workspace.Workspace, progress store.Progress, packages []store.Package,
) func() (inspected, error) {
	var found inspected
	var err error
	var running sync.WaitGroup
	if len(packages) > 0 {
		running.Go(func() {
			stack.Reserve()
			found, err = inspectAll(ctx, w, progress, packages)
		})
	}
	return func() (inspected, error) {
		running.Wait()
		return found, err
	}
}

func inspectAll(
	ctx context.Context, w *workspace.Workspace, progress store.Progress, packages []store.Package,
) (inspected, error) {
	inspectors, noHead, err := newInspectors(ctx, w, progress, packages)
	if err != nil {
		return inspected{}, err
	}
	found := make([]Step, len(inspectors))
	var each errgroup.Group
	each.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := range inspectors {
		each.Go(func() (err error) {
			stack.Reserve()
			found[i], err = inspectors[i].step(ctx)
			return err
		})
	}
	err = each.Wait()
	result := inspected{steps: map[string]Step{}, noHead: noHead}
	for i, step := range found {
		result.steps[inspectors[i].work.Package.ID] = step
	}
	return result, err
}

// inspectBriefly is inspect for one package in flight, whose step need not name its worktree. It is done when it
// returns, since for so little work a goroutine costs more than it saves.
func inspectBriefly(
	ctx context.Context, w *workspace.Workspace, progress store.Progress, pkg store.Package,
) func() (inspected, error) {
	inspectors, noHead, err := newInspectors(ctx, w, progress, []store.Package{pkg})
	result := inspected{steps: map[string]Step{}, noHead: noHead}
	if err == nil {
		inspectors[0].brief = true
		result.steps[pkg.ID], err = inspectors[0].step(ctx)
	}
	return func() (inspected, error) { return result, err }
}

// newInspectors returns one for each of the packages that is in flight.
func newInspectors(
	ctx context.Context, w *workspace.Workspace, progress store.Progress, packages []store.Package,
) (inspectors []workInspector, noHead []store.Refusal, err error) {
	home := git.In(w.Project.Home(packages[0].Change)).Advisory(w.Project.Here, w.Project.GitCache())
	head, err := checkout.HeadOf(ctx, home)
	noHead, err = refusal.Split(err)
	if err != nil && !git.Failed(err) {
		return nil, nil, err
	}
	works, err := readWorks(ctx, w, progress, packages)
	return lists.Map(works, func(work checkout.Work) workInspector {
		work.Home = home
		return workInspector{w: w, progress: progress, work: work, head: head.Commit, noHead: noHead}
	}), noHead, err
}

// readWorks returns the work of the packages in flight.
func readWorks(
	ctx context.Context, w *workspace.Workspace, progress store.Progress, packages []store.Package,
) ([]checkout.Work, error) {
	inFlight := lists.Filter(packages, func(pkg store.Package) bool {
		return pkg.In(store.StateDoing, store.StateVerified, store.StateApproved)
	})
	if len(inFlight) == 0 {
		return nil, nil
	}
	filter := store.AgentRunFilter{Change: inFlight[0].Change, Claims: true}
	if len(inFlight) == 1 {
		filter.Package = inFlight[0] // that query needs no join
	}
	runs, err := w.Store.AgentRuns(ctx, filter)
	return lists.Map(inFlight, func(pkg store.Package) checkout.Work {
		own := lists.Filter(runs, func(run store.AgentRun) bool { return run.PackageKey == pkg.Key })
		return checkout.NewWork(w, pkg, progress.Events[pkg.ID], own)
	}), err
}

// workInspector works out the step of one package in flight.
type workInspector struct {
	w        *workspace.Workspace
	progress store.Progress
	work     checkout.Work
	// head is the main checkout's commit. If there is none, noHead says so.
	head   string
	noHead []store.Refusal
	// brief spares the search for the worktree of a review or a merge, whose command does not name it.
	brief bool
}

func (in workInspector) command(verb string, words ...string) string {
	return cmdline.Spec(append([]string{verb, in.work.Package.Ref()}, words...)...)
}

// step never fails for git: one broken worktree must not hide where the other packages stand.
func (in workInspector) step(ctx context.Context) (Step, error) {
	if move, running := in.work.Running(); running {
		return Step{Kind: Wait, Reason: "a " + string(move) + " of it is running", Busy: true}, nil
	}
	step, err := in.stepByState(ctx)
	if git.Failed(err) {
		return Step{Kind: Fix, Reason: "git cannot read its work: " + err.Error()}, nil
	}
	return step, err
}

func (in workInspector) stepByState(ctx context.Context) (Step, error) {
	if len(in.noHead) > 0 {
		return cure(in.noHead[0], in.command("verify")), nil
	}
	if in.work.Package.In(store.StateDoing) {
		return in.doingStep(ctx)
	}
	candidate, err := in.work.Candidate(ctx, "", in.head)
	if err != nil {
		return Step{}, err
	}
	approved := in.work.Package.In(store.StateApproved)
	moved := candidate.Moved()
	if approved {
		moved, err = candidate.MovedBeforeMerge(ctx, in.head)
		if err != nil {
			return Step{}, err
		}
	}
	if approved && len(moved) == 0 {
		moved = in.work.CheckSameTests()
	}
	if len(moved) > 0 {
		return in.movedStep(ctx, candidate, moved[0])
	}
	if step, rejected, err := in.rejectedInForkStep(ctx); err != nil || rejected {
		return step, err
	}
	if approved {
		return in.approvedStep(ctx, candidate)
	}
	return in.reviewStep(ctx)
}

func (in workInspector) withVerifiedWorktree(ctx context.Context, step Step) (Step, error) {
	if in.brief || in.work.Verified.InPlace {
		return step, nil
	}
	output, err := in.w.Output(ctx, in.work.Verified)
	if in.w.Project.IsCheckout(output.Dir) {
		step.Worktree = output.Dir
	}
	return step, err
}

func (in workInspector) approvedStep(ctx context.Context, candidate checkout.Candidate) (Step, error) {
	merge := in.command("merge")
	reasons, err := refusal.Split(in.checkMerge(ctx, candidate))
	if len(reasons) > 0 && reasons[0].Is(checkout.CodeSandbox) {
		// No agent can mend this, and the command would only be refused.
		step := cure(reasons[0], "")
		step.Kind = Decide
		return step, err
	}
	if err != nil || len(reasons) > 0 {
		return cureFirst(reasons, merge), err
	}
	reason := "it is approved at " + git.Short(in.work.Verified.SHA)
	return in.withVerifiedWorktree(ctx, Step{Kind: Merge, Reason: reason, Command: merge})
}

func (in workInspector) checkMerge(ctx context.Context, candidate checkout.Candidate) error {
	if err := in.checkCommands(); err != nil {
		return err
	}
	if err := in.work.CheckAtRest(ctx); err != nil {
		return err
	}
	missing, err := candidate.CheckHeadHasIt(ctx, in.head)
	if err != nil {
		return err
	}
	if len(missing) > 0 {
		return store.Refuse(missing...)
	}
	return candidate.CheckEditsInTheWay(ctx, in.head)
}

// checkCommands refuses what keeps both a verify and a merge from running their commands.
func (in workInspector) checkCommands() error {
	_, faults, err := in.work.Config()
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return store.Refuse(faults...)
	}
	return checkout.CheckCommand(in.work.Package)
}

// movedStep is for a verified or approved package whose work is no longer the verified commit.
func (in workInspector) movedStep(ctx context.Context, c checkout.Candidate, moved store.Refusal) (Step, error) {
	if c.Unfetched {
		return cure(moved, in.command("verify")), nil
	}
	at, reasons, err := in.locate(ctx)
	if err != nil {
		return Step{}, err
	}
	if len(reasons) > 0 {
		return in.addWorktreeStep(reasons[0], ""), nil
	}
	return in.verifyStep(ctx, at, moved.Message)
}
