package workspace

import (
	"context"
	"fmt"

	"dotclaude/internal/project/hidden"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Admit refuses any move on the change from this checkout, under a name that two changes have, or on history that the
// store or the checkout does not have whole. It returns the change's journal, for Export.
func (w *Workspace) Admit(ctx context.Context, change store.Change) (JournalState, error) {
	journal, err := w.AdmitReopen(ctx, change)
	if err != nil {
		return journal, err
	}
	return journal, w.CheckReopen(ctx, change, journal)
}

// AdmitReopen is Admit for a reopen, which may finish one that this checkout lacks.
func (w *Workspace) AdmitReopen(ctx context.Context, change store.Change) (JournalState, error) {
	if err := w.CheckCheckout(change.Home); err != nil {
		return JournalState{}, err
	}
	if err := hidden.CheckWhole(ctx, w.Project.Home(change)); err != nil {
		return JournalState{}, err
	}
	if err := w.CheckName(ctx, change); err != nil {
		return JournalState{}, err
	}
	journal, err := w.settledJournal(ctx, change)
	if err != nil {
		return journal, err
	}
	if err := w.admitReverted(ctx, change, journal); err != nil {
		return journal, err
	}
	return journal, store.Refuse(journal.Refusals()...)
}

// settledJournal is JournalState, but not in the middle of a runner's pull.
func (w *Workspace) settledJournal(ctx context.Context, change store.Change) (JournalState, error) {
	journal, err := w.JournalState(ctx, change)
	if err != nil || len(journal.Refusals()) == 0 {
		return journal, err
	}
	err = w.WhilePulling(ctx, func() (err error) {
		journal, err = w.JournalState(ctx, change)
		return err
	})
	return journal, err
}

// MayMove reports whether moves may be made from this checkout, for a change with that home.
func (w *Workspace) MayMove(home string) bool {
	return w.Project.InMain() || textfile.SamePlace(w.Project.Here.Root, home)
}

// CheckCheckout refuses a move from a linked worktree, unless that is the home of the change.
func (w *Workspace) CheckCheckout(home string) error {
	if w.MayMove(home) {
		return nil
	}
	return w.LinkedWorktree(fmt.Sprintf("run the command with -C %s; to keep a change in this worktree, run: %s",
		shell.Quote(w.Project.Main), cmdline.Spec("specify", "<id>", "--here")))
}

// LinkedWorktree returns the refusal of CheckCheckout, with another fix.
func (w *Workspace) LinkedWorktree(fix string) error {
	message := w.Project.Here.Root + " is a linked worktree, which may read but not move"
	return store.CodeLinkedWorktree.Refuse(message, fix)
}

// CheckName refuses a change whose name another open change has too.
func (w *Workspace) CheckName(ctx context.Context, change store.Change) error {
	named, err := w.Store.Named(ctx, change.ID)
	if err != nil {
		return err
	}
	if len(named) > 1 && named[1].Open() {
		return store.Refuse(NameClash(named[0], named[1]))
	}
	return nil
}

// NameClash is the reason to refuse two changes of one name.
func NameClash(first, second store.Change) store.Refusal {
	cause := fmt.Sprintf("two changes are named %s; the other is in %s", first.ID, first.Journal)
	return store.CodeDuplicateChange.At(JournalFile(second), 1, cause, cmdline.Spec("rename", first.ID, "<new id>"))
}
