package flow

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Outcome is what a move did. A move that fails can have one too: a failed verify is recorded.
type Outcome struct {
	Change store.Change
	Events []store.Event
	// Files are those that it wrote, relative to the change's checkout.
	Files []string
	// Undelivered lists the requirements that no done package satisfies, and Unproven the subjects whose history skipped a gate.
	Undelivered, Unproven []string
	Warnings              []string
	// Notes tell of what it did besides.
	Notes []string
	// Evidence is what a verify or a merge saw.
	Evidence *store.Evidence
	// Resumed says that the move was recorded earlier, and that this run finished its work.
	Resumed bool
}

func (o *Outcome) warn(format string, args ...any) {
	o.Warnings = append(o.Warnings, fmt.Sprintf(format, args...))
}

// move is what all moves share: the checks before, and the journal after.
func (f *Flow) move(ctx context.Context, change store.Change, run func(o *Outcome) error) (Outcome, error) {
	outcome := Outcome{Change: change}
	if err := f.admit(ctx, change); err != nil {
		return outcome, err
	}
	err := run(&outcome)
	// Also after a refusal or Ctrl-C, the journal gets what an earlier, interrupted move left out.
	exported, exportErr := f.export(context.WithoutCancel(ctx), outcome.Change, len(outcome.Events) > 0)
	outcome.Resumed = outcome.Resumed || (exported > 0 && len(outcome.Events) == 0)
	if exportErr == nil {
		return outcome, err
	}
	if _, refused := errors.AsType[*store.Refused](err); refused {
		outcome.warn("%v", unfinished(outcome, "its journal", exportErr))
		return outcome, err
	}
	return outcome, errors.Join(err, unfinished(outcome, "its journal", exportErr))
}

// unfinished says that a move is in the store although some file could not be written.
func unfinished(o Outcome, what string, cause error) error {
	recorded := "the history of " + o.Change.ID + " is recorded"
	if len(o.Events) > 0 {
		last := o.Events[len(o.Events)-1]
		recorded = fmt.Sprintf("%s was recorded as %s", path.Join(o.Change.ID, last.Package), last.State)
	}
	return fmt.Errorf("%s in the store, but %s could not be written: %w. Mend that; the same command or the next move then completes the export", recorded, what, cause)
}

// admit refuses any move on the change from here, or on history that the store does not have whole.
func (f *Flow) admit(ctx context.Context, change store.Change) error {
	if err := f.checkCheckout(change.Home); err != nil {
		return err
	}
	named, err := f.Store.Named(ctx, change.ID)
	if err != nil {
		return err
	}
	if len(named) > 1 && named[1].Open() {
		return store.Refuse(nameClash(named[0], named[1]))
	}
	return f.checkJournal(ctx, change)
}

func (f *Flow) checkCheckout(home string) error {
	if here := f.Project.Here.Root; here != f.Project.Main && here != home {
		return linkedWorktree(here, fmt.Sprintf("run the command with -C %s; to keep a change in this worktree, run: %sspecify <id> --here", shell.Quote(f.Project.Main), cli))
	}
	return nil
}

func linkedWorktree(here, fix string) error {
	return refuse("linked-worktree", here+" is a linked worktree, which may read but not move", fix)
}

func nameClash(a, b store.Change) store.Refusal {
	return store.RefusalAt("duplicate-change", project.JournalDir+"/"+b.Journal, 1,
		fmt.Sprintf("two changes are named %s; the other is in %s", a.ID, a.Journal), cli+"rename "+a.ID+" <new id>")
}

func unsynced(file string) error {
	return refuse("unsynced", file+" holds events that the store lacks", "dotclaude sync")
}

func journalFile(change store.Change) string { return project.JournalDir + "/" + change.Journal }

// JournalState compares a change's logs with the store.
type JournalState struct {
	// Ahead is a log that holds events which the store lacks, if one does.
	Ahead string
	// Behind counts the store's events that the journal lacks.
	Behind int
	Faults []textfile.Fault
}

// logs reads the change's journal, and then the original's log.
func (f *Flow) logs(change store.Change) [2]journal.Log {
	root, name := f.Project.Home(change), journal.NameOf(change.Journal)
	return [2]journal.Log{journal.Skim(root, journalFile(change), name), journal.Skim(root, path.Join(project.ChangesDir, change.Folder, journal.LegacyFile), name)}
}

// JournalState reads the change's logs.
func (f *Flow) JournalState(ctx context.Context, change store.Change) (JournalState, error) {
	// The files are read first: a move writes them last, so it cannot make them look ahead.
	logs := f.logs(change)
	ids, err := ask(ctx, f, func(q *db.Queries) ([]string, error) { return q.EventIDs(ctx, change.Key) })
	var state JournalState
	for i, log := range logs {
		shared := 0
		for _, id := range ids {
			shared += min(log.Lines[id], 1)
		}
		if shared < len(log.Lines) {
			state.Ahead = log.File
		}
		if i == 0 {
			state.Behind = len(ids) - shared
		}
		state.Faults = append(state.Faults, log.Faults...)
	}
	return state, err
}

func (f *Flow) checkJournal(ctx context.Context, change store.Change) error {
	state, err := f.JournalState(ctx, change)
	switch {
	case err != nil:
		return err
	case len(state.Faults) > 0:
		return store.Refuse(refusalsAt("bad-file", state.Faults, "mend the line, then run: dotclaude sync")...)
	case state.Ahead != "":
		return unsynced(state.Ahead)
	}
	return nil
}

// unexported returns the events that the change's journal lacks. History that came from the files
// starts no journal by itself, so unless moved is set, events without an actor are not enough.
func (f *Flow) unexported(ctx context.Context, change store.Change, moved bool) ([]store.Event, error) {
	events, err := f.Store.Events(ctx, change)
	lacking := journal.Skim(f.Project.Home(change), journalFile(change), journal.NameOf(change.Journal)).Lacking(events)
	if !moved && !slices.ContainsFunc(lacking, func(e store.Event) bool { return e.Actor != "" }) {
		return nil, err
	}
	return lacking, err
}

// export appends what the change's journal lacks, and returns how many events that was.
func (f *Flow) export(ctx context.Context, change store.Change, moved bool) (count int, err error) {
	if !f.exportable(change) {
		return 0, nil
	}
	root := f.Project.Home(change)
	file := filepath.Join(root, journalFile(change))
	err = f.locked(ctx, "journal", func() error {
		lacking, err := f.unexported(ctx, change, moved)
		if err != nil || len(lacking) == 0 {
			return err
		}
		if !textfile.Exists(file) {
			if err := project.Furnish(root); err != nil {
				return err
			}
		}
		f.Log.Debug().Str("file", file).Int("events", len(lacking)).Msg("export")
		count = len(lacking)
		return journal.Append(file, lacking)
	})
	if count > 0 {
		f.noteJournals(ctx)
	}
	return count, err
}
