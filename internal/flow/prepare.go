package flow

import (
	"context"
	"fmt"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// PrepareRequest makes the worktree that the command runs in ready for a package's work.
type PrepareRequest struct{ Package string }

// Check accepts every request.
func (PrepareRequest) Check() error { return nil }

// Prepared is a worktree after Prepare.
type Prepared struct {
	Change   string `json:"change"`
	Package  string `json:"package"`
	Worktree string `json:"worktree"`
	SHA      string `json:"sha"`
	// Continues says that the worktree has work on the package already.
	Continues bool `json:"continues"`
	// Merged is the main checkout's commit, if the work failed together with it, and so had to take it in.
	Merged string `json:"merged,omitempty"`
	// Conflicts are the files that this merge left to resolve.
	Conflicts []string `json:"conflicts,omitempty"`
	// Prepare is the command that installed what the worktree needs, now or before.
	Prepare string `json:"prepare,omitempty"`
	// Warnings are about earlier work that the worktree lacks, and about a base that was rewritten.
	Warnings []string `json:"warnings,omitempty"`
	// FailedOutput is the end of what that command printed, if it failed.
	FailedOutput string `json:"-"`
}

// Prepare puts this worktree at the commit where the package's work goes on, and runs `prepare`. It records nothing.
func Prepare(ctx context.Context, w *workspace.Workspace, request PrepareRequest) (Prepared, error) {
	pkg, err := w.Package(ctx, request.Package)
	if err != nil {
		return Prepared{}, err
	}
	return PrepareIn(ctx, w, pkg, w.Project.CheckoutRoot(w.Project.Here.Root))
}

// PrepareIn is Prepare for any linked worktree.
func PrepareIn(ctx context.Context, w *workspace.Workspace, pkg store.Package, dir string) (Prepared, error) {
	if textfile.SamePlace(dir, w.Project.Main) || textfile.SamePlace(dir, w.Project.Home(pkg.Change)) {
		return Prepared{}, input.Errorf("prepare moves a worktree to another commit, so it does not run in %s, "+
			"which the work merges into; an agent runs it in its own worktree", dir)
	}
	if !pkg.Open() {
		return Prepared{}, store.CodeWrongState.Refuse(
			fmt.Sprintf("%s is %s, so it has no work to go on with", pkg.Ref(), pkg.State),
			cmdline.Spec("status", pkg.Change.ID))
	}
	work, err := checkout.ReadWork(ctx, w, pkg)
	if err != nil {
		return Prepared{}, err
	}
	config, faults, err := work.Config()
	if err != nil {
		return Prepared{}, err
	}
	if len(faults) > 0 {
		return Prepared{}, store.Refuse(faults...)
	}
	ready, err := work.MakeReady(ctx, config, dir)
	if err != nil {
		return Prepared{}, err
	}
	prepared := Prepared{
		Change: pkg.Change.ID, Package: pkg.ID, Worktree: dir, SHA: ready.Commit,
		Continues: ready.Continues(), Conflicts: ready.Conflicts, Warnings: ready.Origin.Warnings,
	}
	if ready.MergeFailed {
		prepared.Merged = ready.Head
	}
	if len(ready.Conflicts) == 0 {
		prepared.Prepare = config.Prepare
	}
	if ready.Run == nil {
		return prepared, nil
	}
	prepared.FailedOutput = ready.Output.Text
	return prepared, prepareFailure(ready)
}

// prepareFailure blames the set-up unless there is work that could have broken the command, and it passes without.
func prepareFailure(ready checkout.Readiness) error {
	message := fmt.Sprintf("`%s` failed with exit %d: %s", ready.Run.Command, ready.Run.Exit, ready.Note)
	if ready.Log != "" {
		message += "; the whole log is in " + ready.Log
	}
	reason := store.CodeVerifyFailed.Refusal(message,
		"the worktree is at the right commit; if the earlier work broke that command, mend it there")
	reason.Cause = store.CauseCode
	if !ready.Continues() || ready.Detail.Cause == store.CauseSetup {
		reason.Cause = store.CauseSetup
		reason.Fix = "`prepare` in " + project.ConfigFile + " must pass in a fresh checkout; " +
			"an agent stops and reports this, and a person mends it"
	}
	if limit, named := sandbox.Named(ready.Note); named {
		reason.Cause = store.CauseSetup
		reason.Fix = "an agent stops and reports this; the main session must " + limit.Cure
	}
	return store.Refuse(reason)
}
