package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/refusal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// NoCommitNote is the note of the claim that a step offers after an agent that left nothing.
const NoCommitNote = "its agent left no commit"

// location is the checkout that has a package's work, and what a verify would say of the commits there.
type location struct {
	dir, tip string
	commits  checkout.Findings
}

// locate finds the work. The reasons say why a verify could not.
func (in workInspector) locate(ctx context.Context) (location, []store.Refusal, error) {
	dir, err := in.work.Worktree(ctx, "")
	if reasons, err := refusal.Split(err); err != nil || len(reasons) > 0 {
		return location{}, reasons, err
	}
	at, err := in.inspect(ctx, dir)
	if err != nil || dir != in.work.Home.Dir || !at.commits.NoWork() {
		return at, nil, err
	}
	guess, err := in.work.GuessWorktree(ctx, in.head)
	if err != nil || guess == "" {
		return at, nil, err
	}
	at, err = in.inspect(ctx, guess)
	return at, nil, err
}

func (in workInspector) inspect(ctx context.Context, dir string) (location, error) {
	tip, err := in.work.Home.At(dir).Head(ctx)
	if err != nil {
		return location{}, err
	}
	commits, err := in.work.CheckCommits(ctx, dir, tip.Commit, in.progress.Packages)
	return location{dir: dir, tip: tip.Commit, commits: commits}, err
}

func (in workInspector) doingStep(ctx context.Context) (Step, error) {
	run, hasRun := in.lastRun()
	if hasRun && run.Live(in.w.Project.Now()) {
		reason := "an agent is at work on it: " + run.Agent
		return Step{Kind: Wait, Reason: reason, Worktree: run.Worktree, Busy: true}, nil
	}
	if step, applies, err := in.mergeAgainStep(ctx); err != nil || applies {
		return step, err
	}
	at, reasons, err := in.locate(ctx)
	if err != nil {
		return Step{}, err
	}
	if len(reasons) > 0 {
		return in.withoutWorktree(reasons[0]), nil
	}
	step, unmended, err := in.unmendedStep(ctx, at)
	sentBack, later, _ := in.work.SentBack()
	switch {
	case err != nil:
		return Step{}, err
	case unmended && hasRun && run.Outcome == store.AgentCompleted && in.deservesRetry(sentBack, later):
		// The agent may have found nothing to mend, and a verify costs less than another agent.
		const reason = "; its agent changed nothing, so that may have been a fluke"
		step, err = in.verifyStep(ctx, at, whySentBack(sentBack)+reason)
	case unmended && hasRun:
		step.Reason += "; " + ended(run) + " without a new commit"
	case unmended:
		// The step stands as it is.
	case at.commits.NoWork() && hasRun:
		step, err = in.takeOverStep(ctx, run, at)
	case at.commits.NoWork():
		step = in.firstCommitStep(at)
	case hasRun:
		step, err = in.verifyStep(ctx, at, ended(run)+"; its work is at "+git.Short(at.tip)+", to be verified next")
	default:
		step, err = in.verifyStep(ctx, at, "its work is at "+git.Short(at.tip)+", and has no verify")
	}
	return in.inWorktree(at, step), err
}

// lastRun returns the newest agent run, unless the package was judged or claimed again after that was last heard of.
func (in workInspector) lastRun() (store.AgentRun, bool) {
	if len(in.work.Runs) == 0 {
		return store.AgentRun{}, false
	}
	run := in.work.Runs[len(in.work.Runs)-1]
	last := in.progress.Latest[in.work.Package.ID]
	return run, !run.SeenAt.Before(last.Time())
}

func ended(run store.AgentRun) string {
	switch run.Outcome {
	case "":
		return "its agent fell silent"
	case store.AgentNotStarted:
		return "its agent never started, and so left it"
	}
	return fmt.Sprintf("its agent ended (%s)", run.Outcome)
}

// withoutWorktree is for work on a branch that no worktree has. It keeps what the package was sent back for.
func (in workInspector) withoutWorktree(missing store.Refusal) Step {
	step := in.addWorktreeStep(missing, "")
	if event, _, found := in.work.SentBack(); found && event.SHA != "" {
		step = in.addWorktreeStep(missing, whySentBack(event))
	}
	step.Rework = true // a new agent starts from that branch
	return step
}

// addWorktreeStep takes why the work was sent back, if it was. The refusal's own fix goes straight on to a verify,
// which would turn such work down again.
func (in workInspector) addWorktreeStep(missing store.Refusal, sentBack string) Step {
	verify := in.command("verify") // it follows the branch to the new worktree
	add, _, _ := strings.Cut(missing.Fix, " && "+verify)
	what := missing.Message + "; run `" + add + "`"
	if sentBack != "" {
		what = sentBack + "; " + what + ", and commit there what is still to mend"
	}
	step := mend(what, verify)
	step.Obstacle = store.Code(missing.Code)
	return step
}

// reworkStep returns the step after a failed command or a conflict, while neither the work nor its spec has changed.
func (in workInspector) reworkStep(ctx context.Context, at location) (step Step, unmended bool, err error) {
	event, later, found := in.work.SentBack()
	conflicted := len(event.Conflicts) > 0
	if !found || event.Is(store.MoveRevise) || event.Verdict == store.Reject {
		return Step{}, false, nil
	}
	if !conflicted {
		if answered, err := in.work.FailureAnswered(ctx, event, later); err != nil || answered {
			return Step{}, false, err
		}
	}
	unchanged, err := in.work.Unchanged(ctx, event, at.tip)
	if err != nil || !unchanged {
		return Step{}, false, err
	}
	switch {
	case conflicted:
		what := fmt.Sprintf("%s; on top of the work in %s, run `git merge %s`, resolve that and commit",
			whySentBack(event), shell.Quote(at.dir), git.Short(in.head))
		return rework(what, in.verifyCommand(at)), true, nil
	case in.progress.Latest[in.work.Package.ID].Failed():
		step, err := in.failedStep(ctx, event, at)
		return step, true, err
	}
	return in.mendStep(event, at), true, nil
}

// mendStep says where the work is, and not where to go on: a person may do so there, but an agent gets a new worktree.
func (in workInspector) mendStep(sentBack store.Event, at location) Step {
	what := fmt.Sprintf("%s; mend that on top of the work in %s, and commit", whySentBack(sentBack), at.dir)
	return rework(what, in.verifyCommand(at))
}

// failedStep asks for a decision on a failed command. That is a claim, so where a dep or a path would have it
// refused, the step is the way that needs none.
func (in workInspector) failedStep(ctx context.Context, failed store.Event, at location) (Step, error) {
	obstacles, err := in.w.Store.Obstacles(ctx, in.work.Package)
	if err != nil {
		return Step{}, err
	}
	if len(obstacles) > 0 {
		return in.mendStep(failed, at), nil
	}
	return in.stepByCause(failed, in.verifyCommand(at)), nil
}

// whySentBack says in words why an event sent its package back.
func whySentBack(event store.Event) string {
	switch {
	case len(event.Conflicts) > 0:
		return "it conflicts with the main checkout in " + phrase.List(event.Conflicts)
	case event.Verdict == store.Reject:
		return "a review rejected it" + findings(event)
	case !event.Failed():
		return "it was sent back"
	case event.Proof != nil && len(event.Proof.Refused) > 0:
		return event.Proof.Refused[0].Message
	}
	text := fmt.Sprintf("`%s` failed with exit %d", event.Verify.Command, event.Verify.Exit)
	if event.Is(store.MoveMerge) {
		text += " once the work was merged"
	}
	if event.Note != "" {
		text += " (" + event.Note + ")"
	}
	return text
}

// findings quotes the first few findings of a review, each cut to one short line. `spec show` has them in full.
func findings(review store.Event) string {
	const shown, length = 3, 200
	quoted := lists.Map(review.Findings[:min(shown, len(review.Findings))], func(finding string) string {
		runes := []rune(strings.Join(strings.Fields(finding), " "))
		if len(runes) > length {
			runes = append(runes[:length], '…')
		}
		return `"` + string(runes) + `"`
	})
	if more := len(review.Findings) - shown; more > 0 {
		quoted = append(quoted, fmt.Sprintf("and %d more", more))
	}
	if len(quoted) == 0 {
		return ""
	}
	return ": " + strings.Join(quoted, ", ")
}

// firstCommitStep keeps the bare command as its line, which scripts read.
func (in workInspector) firstCommitStep(at location) Step {
	reason := "it has no commit yet; do the work in " + at.dir + ", and commit it"
	return Step{Kind: Fix, Reason: reason, Command: in.verifyCommand(at), Rework: true, first: reason}
}

// takeOverStep is for a package whose agent left no work.
func (in workInspector) takeOverStep(ctx context.Context, run store.AgentRun, at location) (Step, error) {
	claim := in.command("implement", `--note "`+NoCommitNote+`"`)
	obstacles, err := in.w.Store.Obstacles(ctx, in.work.Package)
	if slices.ContainsFunc(obstacles, func(r store.Refusal) bool { return r.Is(store.CodeOwnsBusy) }) {
		// After a sync or a revision two packages can hold one path. Each would wait for the other.
		return in.firstCommitStep(at), err
	}
	if len(obstacles) > 0 {
		return obstructed(obstacles, claim), err
	}
	return Step{Kind: Implement, Reason: ended(run) + " without a commit", Command: claim}, err
}

// verifyStep asks for a verify, or for what would have that refused.
func (in workInspector) verifyStep(ctx context.Context, at location, reason string) (Step, error) {
	step := Step{Kind: Verify, Reason: reason, Command: in.verifyCommand(at)}
	reasons, err := in.verifyRefusals(ctx, at)
	if len(reasons) > 0 {
		// A refusal names the checkout even where a verify finds it by itself.
		if before, found := strings.CutSuffix(reasons[0].Fix, checkout.VerifyIn(in.work.Package, at.dir)); found {
			reasons[0].Fix = before + step.Command
		}
		step = cure(reasons[0], step.Command)
		// Edits in the main checkout may be the user's.
		step.Rework = at.dir != in.work.Home.Dir &&
			(reasons[0].Is(store.CodeOutsideOwns) || reasons[0].Is(store.CodeDirtyWorktree))
		step.Instead = at.commits.Grant
	}
	return in.inWorktree(at, step), err
}

func (in workInspector) verifyRefusals(ctx context.Context, at location) ([]store.Refusal, error) {
	if len(at.commits.Refusals) > 0 {
		return at.commits.Refusals, nil
	}
	if err := in.checkCommands(); err != nil {
		return refusal.Split(err)
	}
	clean, err := in.work.CheckClean(ctx, at.dir)
	return clean.Refusals, err
}

func (in workInspector) verifyCommand(at location) string {
	if at.dir == in.work.Home.Dir {
		return in.command("verify")
	}
	return checkout.VerifyIn(in.work.Package, at.dir)
}

func (in workInspector) inWorktree(at location, step Step) Step {
	if at.dir != in.work.Home.Dir {
		step.Worktree = at.dir
	}
	return step
}
