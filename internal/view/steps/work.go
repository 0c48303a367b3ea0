package steps

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"dotclaude/internal/checkout"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// inspectWork starts to work out, for each of the packages that is doing, verified or approved, the step that its
// commits ask for. The function that it returns waits for them.
func (p *planner) inspectWork(ctx context.Context, packages []store.Package) func() ([]Step, error) {
	var found []Step
	var err error
	var inspection sync.WaitGroup
	inspection.Go(func() { found, err = p.workSteps(ctx, packages) })
	return func() ([]Step, error) {
		inspection.Wait()
		return found, err
	}
}

func (p *planner) workSteps(ctx context.Context, packages []store.Package) ([]Step, error) {
	found := make([]Step, len(packages))
	if len(packages) == 0 {
		return found, nil
	}
	home := git.In(p.w.Project.Home(p.Change))
	head, err := checkout.HeadOf(ctx, home)
	p.noHead, err = reasonsOf(err)
	if err != nil && !git.Failed(err) {
		return nil, err
	}
	works, err := p.readWorks(ctx, home, packages)
	if err != nil {
		return nil, err
	}
	failures := make([]error, len(packages))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var each sync.WaitGroup
	for i, work := range works {
		slots <- struct{}{}
		each.Go(func() {
			defer func() { <-slots }()
			found[i], failures[i] = workInspector{planner: p, work: work, head: head.Commit}.step(ctx)
		})
	}
	each.Wait()
	return found, errors.Join(failures...)
}

// readWorks returns the work of the packages in flight, by their index. One git process looks up the commits of all.
func (p *planner) readWorks(ctx context.Context, home git.Git, packages []store.Package) (map[int]checkout.Work, error) {
	works := map[int]checkout.Work{}
	var revisions []string
	for i, pkg := range packages {
		if pkg.In(store.StateDoing, store.StateVerified, store.StateApproved) {
			works[i] = checkout.NewWork(p.w, pkg, p.Progress.Lineages[pkg.ID], nil)
			revisions = append(revisions, works[i].Revisions()...)
		}
	}
	if len(works) == 0 {
		return nil, nil
	}
	home, _ = home.Resolving(ctx, revisions) // each package then asks git itself, and reports the failure
	runs, err := p.w.Store.AgentRuns(ctx, store.AgentRunFilter{Change: p.Change, Claims: true})
	for i, work := range works {
		work.Home = home
		work.Runs = lists.Filter(runs, func(run store.AgentRun) bool { return run.PackageKey == work.Package.Key })
		works[i] = work
	}
	return works, err
}

// workInspector works out the step of one package in flight.
type workInspector struct {
	*planner
	work checkout.Work
	// head is the main checkout's commit.
	head string
}

func (in workInspector) command(verb string, words ...string) string {
	return cmdline.Spec(append([]string{verb, in.work.Package.Ref()}, words...)...)
}

// step never fails for git: one broken worktree must not hide where the other packages stand.
func (in workInspector) step(ctx context.Context) (Step, error) {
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
	if in.work.Package.In(store.StateApproved) {
		return in.approvedStep(ctx, candidate)
	}
	if moved := candidate.Moved(); len(moved) > 0 {
		return in.movedStep(ctx, candidate, moved[0])
	}
	return in.reviewStep(ctx)
}

func (in workInspector) reviewStep(ctx context.Context) (Step, error) {
	const rejection = `reject --finding "<what is wrong>" --decision ` + store.FixCode
	approve := in.command("review", store.Approve)
	sha := in.work.Verified.SHA
	step := Step{
		Kind:    Review,
		Reason:  fmt.Sprintf("it passed its verify at %s; read the work, then approve or reject it", git.Short(sha)),
		Choices: []string{approve, in.command("review", rejection)},
		line:    "review it, then run: " + approve + " (or: " + rejection + ")",
	}
	review, rejected, err := in.work.Rejection(ctx, sha)
	if err != nil {
		return Step{}, err
	}
	if rejected {
		step.Reason += "; a review rejected this same work before" + findings(review)
	}
	return in.withVerifiedWorktree(ctx, step)
}

func (in workInspector) withVerifiedWorktree(ctx context.Context, step Step) (Step, error) {
	if in.work.Verified.InPlace {
		return step, nil
	}
	output, err := in.w.Output(ctx, in.work.Verified)
	if in.w.Project.IsCheckout(output.Dir) {
		step.Worktree = output.Dir
	}
	return step, err
}

func (in workInspector) approvedStep(ctx context.Context, candidate checkout.Candidate) (Step, error) {
	moved, err := candidate.MovedBeforeMerge(ctx, in.head)
	if err != nil {
		return Step{}, err
	}
	if len(moved) > 0 {
		return in.movedStep(ctx, candidate, moved[0])
	}
	merge := in.command("merge")
	reasons, err := reasonsOf(in.checkMerge(ctx, candidate))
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
	if err := in.work.CheckAtRest(); err != nil {
		return err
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
func (in workInspector) movedStep(ctx context.Context, candidate checkout.Candidate, moved store.Refusal) (Step, error) {
	if candidate.Unfetched {
		return cure(moved, in.command("verify")), nil
	}
	at, reasons, err := in.locate(ctx)
	if err != nil || len(reasons) > 0 {
		return cureFirst(reasons, in.command("verify")), err
	}
	return in.verifyStep(ctx, at, moved.Message)
}
