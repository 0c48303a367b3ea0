package workspace

import (
	"context"
	"os"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/revert"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Reverts returns those of the changes that are reverted now, whatever was noted. It asks git only if one of them is
// noted, or lacks some of its files.
func (w *Workspace) Reverts(ctx context.Context, changes ...store.Change) (project.Reverts, error) {
	suspects, err := w.suspects(ctx, changes, false)
	if err != nil {
		return nil, err
	}
	return w.askGit(ctx, suspects)
}

// NoteReverts looks at every change, and notes the reverted ones for the store's gates and for hooks.
func (w *Workspace) NoteReverts(ctx context.Context) error { return w.noteReverts(ctx, true) }

// noteNewReverts is NoteReverts for a move. It does nothing unless a journal has come, gone or been replaced since,
// which changes the time of their folder.
func (w *Workspace) noteNewReverts(ctx context.Context) error {
	note, _ := textfile.ReadFile(w.revertsStamp()) // a missing note matches no time
	if stamp, _ := w.journalsNoted(); stamp+"\n" == string(note) {
		return nil
	}
	return w.noteReverts(ctx, false)
}

func (w *Workspace) revertsStamp() string { return w.Project.Private("reverts-known") }

func (w *Workspace) noteReverts(ctx context.Context, plans bool) error {
	stamp, _ := w.journalsNoted()
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	suspects, err := w.suspects(ctx, changes, plans)
	if err != nil {
		return err
	}
	reverts, err := w.askGit(ctx, suspects)
	if err != nil {
		return err
	}
	if err := w.Project.NoteReverts(reverts); err != nil {
		return err
	}
	_ = os.WriteFile(w.revertsStamp(), []byte(stamp+"\n"), 0o666) // without it, the next move looks again
	return nil
}

// suspects returns the changes that may be reverted. With plans, that includes each open one: a clone that never saw
// its work finds nothing amiss in the plan that a revert left behind.
func (w *Workspace) suspects(ctx context.Context, changes []store.Change, plans bool) ([]store.Change, error) {
	noted := w.Project.Reverts()
	var suspects []store.Change
	for _, change := range changes {
		suspect := noted[change.Origin] != "" || (plans && change.Open()) || !w.Project.Present(change)
		if !suspect && change.Open() {
			state, err := w.JournalState(ctx, change)
			if err != nil {
				return nil, err
			}
			suspect = state.Behind > 0
		}
		if suspect {
			suspects = append(suspects, change)
		}
	}
	return suspects, nil
}

func (w *Workspace) askGit(ctx context.Context, changes []store.Change) (project.Reverts, error) {
	byHome := map[string][]store.Change{}
	for _, change := range changes {
		home := w.Project.Home(change)
		byHome[home] = append(byHome[home], change)
	}
	reverts := project.Reverts{}
	note := w.Project.Private("reverts-examined")
	for home, changes := range byHome {
		found, err := revert.FindNoting(ctx, git.In(home), note, lists.Map(changes, JournalFile))
		if git.Failed(err) {
			// Reads and most moves work without git, so what was noted stands.
			w.Log.Debug().Err(err).Msg("look for reverts")
			return w.Project.Reverts(), nil
		}
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			reverted, err := w.isRevertedBy(ctx, change, found[JournalFile(change)])
			if err != nil {
				return nil, err
			}
			if reverted {
				reverts[change.Origin] = found[JournalFile(change)].Commit
			}
		}
	}
	return reverts, nil
}

// isRevertedBy lets a change go on that some clone has resumed, unless this store has the events that it lost.
func (w *Workspace) isRevertedBy(ctx context.Context, change store.Change, found revert.Revert) (bool, error) {
	if !found.Resumed {
		return found.Commit != "", nil
	}
	ids, err := w.Store.EventIDs(ctx, change)
	return slices.ContainsFunc(found.Lost, func(e store.Event) bool { return slices.Contains(ids, e.ID) }), err
}

// CheckReverted refuses a change that is reverted. journal is its state.
func (w *Workspace) CheckReverted(ctx context.Context, change store.Change, journal JournalState) error {
	if journal.Behind == 0 && !w.Project.Reverted(change) {
		return nil
	}
	reverts, err := w.askGit(ctx, []store.Change{change})
	commit := reverts[change.Origin]
	if err != nil || commit == "" {
		return err
	}
	fix := "to bring it back, revert that revert and run `" + cmdline.Sync + "`; to start again, run: " +
		cmdline.Spec("specify", "<new id>")
	return store.CodeReverted.Refuse("the change "+change.ID+" was reverted in commit "+git.Short(commit), fix)
}

// admitReverted is CheckReverted for a move, which also brings the note up to date.
func (w *Workspace) admitReverted(ctx context.Context, change store.Change, journal JournalState) error {
	if err := w.noteNewReverts(ctx); err != nil {
		return err
	}
	refused := w.CheckReverted(ctx, change, journal)
	if noted := w.Project.Reverted(change); noted != (refused != nil) {
		if err := w.noteReverts(ctx, false); err != nil {
			return err
		}
	}
	return refused
}
