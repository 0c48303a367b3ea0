package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// VerifyRequest runs a package's stored command.
type VerifyRequest struct {
	Package string
	// Dir is a folder in the checkout that has the work. By default, that is the checkout of its newest agent run
	// or verify, or else the main one.
	Dir string
	// DryRun makes the same checks and records nothing. In a linked worktree, that is then the default checkout.
	DryRun bool
}

// Check accepts every request.
func (VerifyRequest) Check() error { return nil }

// Verify runs the package's stored command on its commit, and records how it ended.
func Verify(ctx context.Context, w *workspace.Workspace, request VerifyRequest) (Result, error) {
	m, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	dir := request.Dir
	if !w.MayMove(m.change.Home) {
		dir = cmp.Or(dir, w.Project.Here.Root)
	}
	if request.DryRun {
		return m.dryVerify(ctx, pkg, dir)
	}
	if !w.MayMove(m.change.Home) {
		// The usual fix, the same command with -C, would try the main checkout in place of this work.
		return Result{}, w.LinkedWorktree(checkout.VerifyIn(pkg, dir) + " -C " + shell.Quote(w.Project.Home(m.change)))
	}
	err = m.run(ctx, func() (err error) {
		release, err := m.awaitVerify(ctx, pkg)
		if err != nil {
			return err
		}
		defer release()
		if err := m.runVerify(ctx, pkg, dir); err != nil {
			return err
		}
		m.events, err = w.Store.Verify(ctx, pkg, m.evidence.Evidence)
		return withFailure(err, m.failure("at "+git.Short(m.evidence.SHA), m.cureOfVerify(pkg)), pkg)
	})
	return m.packageResult(store.MoveVerify, err), err
}

func (m *move) dryVerify(ctx context.Context, pkg store.Package, dir string) (Result, error) {
	release, err := m.awaitVerify(ctx, pkg)
	if err == nil {
		err = m.runVerify(ctx, pkg, dir)
		release()
	}
	if err == nil {
		fix := "mend the code, commit, and run the command again"
		if m.evidence.Detail.Cause == store.CauseSetup {
			fix = m.cureOfVerify(pkg)
		}
		err = store.Refuse(m.failure("at "+git.Short(m.evidence.SHA), fix)...)
	}
	steps.Cure(ctx, m.w, err)
	result := m.packageResult(store.MoveVerify, err)
	result.Command = store.MoveVerify
	result.Change = m.change.ID
	result.Package = pkg.ID
	result.From = store.State(pkg.State)
	result.To = result.From
	result.SHA = m.evidence.SHA
	result.Verify = m.evidence.Run
	result.Proof = m.evidence.Detail.Proof
	result.DryRun = true
	return result, err
}

// awaitVerify waits for another verify of the package, which would run `prepare` in the same checkout, and marks this
// one as running. If the other was recorded, there is nothing left to do.
func (m *move) awaitVerify(ctx context.Context, pkg store.Package) (release func(), err error) {
	waited := false
	release, err = checkout.MarkRunning(ctx, m.w.Project, pkg, store.MoveVerify, func() {
		waited = true
		m.w.Notifyf("waiting for another verify of %s to end", pkg.Ref())
	})
	if err != nil || !waited {
		return release, err
	}
	now, err := m.w.Store.Package(ctx, pkg.Change, pkg.ID)
	if err == nil && now.Seq == pkg.Seq {
		return release, nil
	}
	release()
	if err != nil {
		return nil, err
	}
	message := fmt.Sprintf("%s moved while this verify waited for another, and is %s now", pkg.Ref(), now.State)
	reason := store.CodeMovedMeanwhile.Refusal(message, cmdline.Spec("status", pkg.Change.ID))
	reason.Awaits = pkg.Ref()
	return nil, store.Refuse(reason)
}

// runVerify makes the checks of a verify, and runs its commands.
func (m *move) runVerify(ctx context.Context, pkg store.Package, dir string) error {
	if err := m.w.Store.CanVerify(ctx, pkg); err != nil {
		return err
	}
	work, err := checkout.ReadWork(ctx, m.w, pkg)
	if err != nil {
		return err
	}
	dir, err = work.Worktree(ctx, dir)
	if err != nil {
		return err
	}
	tip, err := checkout.HeadOf(ctx, git.In(dir))
	if err != nil {
		return err
	}
	config, faults, err := work.Config()
	if err != nil {
		return err
	}
	changed, _, err := drift.OfPackage(ctx, m.w, pkg)
	if err != nil {
		return err
	}
	inCheckout, err := m.checkCheckout(ctx, work, dir, tip.Commit)
	if err != nil {
		return err
	}
	found := slices.Concat(faults, work.CheckProofFiles(config), changed, inCheckout.Refusals)
	if err := m.w.Store.CanVerify(ctx, pkg, found...); err != nil {
		return err
	}
	if err := checkout.CheckCommand(pkg); err != nil {
		return err
	}
	if err := m.checkRejection(ctx, work, tip.Commit); err != nil {
		return err
	}
	m.evidence, err = work.Verify(ctx, config, dir, tip, inCheckout.Edits)
	m.warnings = append(m.warnings, m.evidence.Warnings...)
	if err != nil || work.HeldToProof() {
		return err
	}
	return m.warnOfNoProof(ctx, work, config)
}

func (m *move) warnOfNoProof(ctx context.Context, work checkout.Work, config project.Config) error {
	if !config.Proof.Set {
		m.warn("nothing shows that the verify command tests the work; to prove it, run: dotclaude init --detect")
		return nil
	}
	committed, err := work.CommittedConfig(ctx)
	if committed.Proof.Tests != "" {
		m.warn("nothing shows that the verify command tests the work: an uncommitted edit has turned `proof` off")
	}
	return err
}

// checkCheckout returns what the checkout with the work has against a verify.
func (m *move) checkCheckout(ctx context.Context, work checkout.Work, dir, tip string) (checkout.Findings, error) {
	clean, err := work.CheckClean(ctx, dir)
	if err != nil {
		return checkout.Findings{}, err
	}
	siblings, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return checkout.Findings{}, err
	}
	found, err := work.CheckCommits(ctx, dir, tip, siblings)
	m.warnings = slices.Concat(m.warnings, clean.Warnings, found.Warnings)
	found.Refusals = slices.Concat(clean.Refusals, found.Refusals)
	return found, err
}

// checkRejection is about work that a review rejected and that has not changed since. Only proof makes that a refusal.
func (m *move) checkRejection(ctx context.Context, work checkout.Work, tip string) error {
	review, rejected, err := work.Rejection(ctx, tip)
	if err != nil || !rejected {
		return err
	}
	ref := work.Package.Ref()
	message := fmt.Sprintf("a review rejected this work at %s, and it has not changed since; `%s` has the findings",
		git.Short(review.SHA), cmdline.Spec("show", ref))
	if !work.HeldToProof() || work.Explained(review) {
		m.warn("%s", message)
		return nil
	}
	return store.CodeUnchanged.Refuse(message, fmt.Sprintf(
		"mend what it found and commit, or revise the spec; if the work is right as it is, run: %s",
		cmdline.Spec("implement", ref, `--note "<why>"`)))
}

func (m *move) cureOfVerify(pkg store.Package) string {
	return steps.AfterFailure(pkg, m.evidence.Detail.Cause, m.evidence.Note, cmdline.Spec("verify", pkg.Ref())).Line()
}

// failure returns the reason for a command that failed, if one did.
func (m *move) failure(where, fix string) []store.Refusal {
	run := m.evidence.Run
	if run == nil || run.Exit == 0 {
		return nil
	}
	if proof := m.evidence.Detail.Proof; proof != nil {
		return slices.Clone(proof.Refused)
	}
	message := fmt.Sprintf("`%s` failed with exit %d %s", run.Command, run.Exit, where)
	if m.evidence.Note != "" {
		message += ": " + m.evidence.Note
	}
	if m.evidence.Log != "" {
		message += "; the whole log is in " + m.evidence.Log
	}
	reason := store.CodeVerifyFailed.Refusal(message, fix)
	reason.Cause = m.evidence.Detail.Cause
	return []store.Refusal{reason}
}

// withFailure adds a failed command to what its record returned. If another move got in first, the failure is not
// on record, and the cure of both is to run the command again.
func withFailure(recorded error, failure []store.Refusal, pkg store.Package) error {
	if recorded == nil {
		return store.Refuse(failure...)
	}
	reasons := refusal.Reasons(recorded)
	if len(reasons) == 0 || len(failure) == 0 {
		return recorded
	}
	reasons = slices.Concat(reasons, failure)
	for i := range reasons {
		reasons[i].Awaits = ""
		reasons[i].Fix = "this failure is not on record; to record it, run: " + cmdline.Spec("verify", pkg.Ref())
	}
	return store.Refuse(reasons...)
}
