package workspace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// JournalFile returns the path of the change's journal, relative to its home.
func JournalFile(change store.Change) string { return project.JournalDir + "/" + change.Journal }

// JournalNamed returns the path of a journal in the checkout whose change has had that name from the start, or "".
func JournalNamed(root, id string) string {
	for _, name := range history.Journals(root) {
		if !strings.EqualFold(journal.NameOf(name), id) {
			continue
		}
		file := project.JournalDir + "/" + name
		found := store.History{ID: id, Events: journal.Read(root, file, id).Events}
		if len(found.Events) > 0 && strings.EqualFold(found.Name(), id) {
			return file
		}
	}
	return ""
}

// Unsynced is the reason to refuse a move while a journal is ahead of the store.
func Unsynced(file string) store.Refusal {
	return store.CodeUnsynced.Refusal(file+" holds events that the store lacks", cmdline.Sync)
}

// JournalState compares a change's logs with the store. Its logs are its journal and the original's events.jsonl.
type JournalState struct {
	// Ahead is a log that has events which the store lacks, if one does.
	Ahead string
	// Behind counts the store's events that the journal lacks.
	Behind int
	Faults []textfile.Fault
	// Stored is the store's side of the comparison.
	Stored store.Outline

	file *journal.File
}

// Refusals returns why the logs allow no move.
func (s JournalState) Refusals() []store.Refusal {
	if len(s.Faults) > 0 {
		return specfile.Refusals(store.CodeBadFile, s.Faults, "mend the line, then run: "+cmdline.Sync)
	}
	if s.Ahead != "" {
		return []store.Refusal{Unsynced(s.Ahead)}
	}
	return nil
}

func (w *Workspace) openJournal(change store.Change) *journal.File {
	return journal.Open(w.Project.Home(change), JournalFile(change), journal.NameOf(change.Journal))
}

func (w *Workspace) openLegacyLog(change store.Change) *journal.File {
	return journal.Open(w.Project.Home(change), legacyLogFile(change), journal.NameOf(change.Journal))
}

// LogFaults returns the lines of the change's logs that cannot be read.
func (w *Workspace) LogFaults(change store.Change) []textfile.Fault {
	return slices.Concat(w.openJournal(change).Faults, w.openLegacyLog(change).Faults)
}

// JournalState reads the change's logs.
func (w *Workspace) JournalState(ctx context.Context, change store.Change) (JournalState, error) {
	// The files are read first: a move writes them last, so it cannot make them look ahead.
	state := JournalState{file: w.openJournal(change)}
	legacy := w.openLegacyLog(change)
	stored, err := w.Store.Outline(ctx, change)
	if err != nil {
		return state, err
	}
	state.Stored = stored
	ids := stored.IDs
	state.Behind = len(ids) - len(lists.Filter(ids, state.file.Has))
	for _, log := range []*journal.File{state.file, legacy} {
		if len(lists.Filter(ids, log.Has)) < len(log.Lines) {
			state.Ahead = log.File
		}
		state.Faults = append(state.Faults, log.Faults...)
	}
	return state, nil
}

// CheckJournal refuses a change whose logs cannot be read, or have events that the store lacks.
func (w *Workspace) CheckJournal(ctx context.Context, change store.Change) (JournalState, error) {
	state, err := w.JournalState(ctx, change)
	if err != nil {
		return state, err
	}
	return state, store.Refuse(state.Refusals()...)
}

// Export appends what the change's journal lacks, and returns how many events that was. seen is the journal as the
// move found it, or the zero value. recorded has the events that the move has just made. A reopen that this checkout
// lacks keeps the journal as it is.
func (w *Workspace) Export(
	ctx context.Context, change store.Change, seen JournalState, recorded []store.Event,
) (int, error) {
	if !w.CheckedOut(change) {
		return 0, nil
	}
	if seen.Behind > 0 {
		now, err := w.JournalState(ctx, change)
		if err != nil {
			return 0, err
		}
		if lacks, err := w.LacksReopen(ctx, change, now); err != nil || lacks {
			return 0, err
		}
	}
	return w.export(ctx, change, seen, recorded)
}

func (w *Workspace) export(
	ctx context.Context, change store.Change, seen JournalState, recorded []store.Event,
) (int, error) {
	var lacking []store.Event
	err := w.LockJournals(ctx, func() (err error) {
		file := w.currentJournal(change, seen)
		lacking, err = w.unexported(ctx, change, file, recorded)
		if err != nil || len(lacking) == 0 {
			return err
		}
		if !file.Exists() {
			if err := project.WriteGitFiles(w.Project.Home(change)); err != nil {
				return err
			}
		}
		w.Log.Debug().Str("file", file.File).Int("events", len(lacking)).Msg("export")
		return file.Append(lacking)
	})
	if len(lacking) > 0 {
		w.NoteJournals(ctx)
	}
	return len(lacking), err
}

func (w *Workspace) currentJournal(change store.Change, seen JournalState) *journal.File {
	if seen.file != nil && seen.file.In(w.Project.Home(change)) {
		return seen.file.Current()
	}
	return w.openJournal(change)
}

// Unexported counts the events that CompleteJournal would append to the journal.
func (w *Workspace) Unexported(ctx context.Context, change store.Change, seen JournalState) (int, error) {
	if seen.Behind == 0 || !w.CheckedOut(change) {
		return 0, nil
	}
	elsewhere, err := w.goesOnElsewhere(ctx, change, seen)
	if err != nil || elsewhere {
		return 0, err
	}
	if lacks, err := w.LacksReopen(ctx, change, seen); err != nil || lacks {
		return 0, err
	}
	lacking, err := w.unexported(ctx, change, seen.file, nil)
	return len(lacking), err
}

func (w *Workspace) unexported(
	ctx context.Context, change store.Change, file *journal.File, recorded []store.Event,
) ([]store.Event, error) {
	ids, err := w.Store.EventIDs(ctx, change)
	if err != nil {
		return nil, err
	}
	lacking := lists.Filter(ids, func(id string) bool { return !file.Has(id) })
	slices.Sort(lacking)
	isLacking := func(e store.Event) bool {
		_, found := slices.BinarySearch(lacking, e.ID)
		return found
	}
	// Usually the journal lacks only what the move has at hand.
	if events := lists.Filter(recorded, isLacking); len(events) == len(lacking) {
		return events, nil
	}
	all, err := w.Store.Events(ctx, change)
	if err != nil {
		return nil, err
	}
	events := lists.Filter(all, isLacking)
	// History that was derived from the files has no actor, and starts no journal by itself.
	if len(recorded) == 0 && !slices.ContainsFunc(events, func(e store.Event) bool { return e.Actor != "" }) {
		return nil, nil
	}
	return events, nil
}

// Unwritten says that a move is in the store, with the events, although what names some file that could not be written.
func Unwritten(change store.Change, events []store.Event, what string, cause error) error {
	recorded := "the history of " + change.ID + " is recorded"
	if len(events) > 0 {
		last := events[len(events)-1]
		recorded = fmt.Sprintf("%s was recorded as %s", path.Join(change.ID, last.Package), last.State)
	}
	return fmt.Errorf("%s in the store, but %s could not be written: %w. "+
		"Mend that; the same command or the next move then completes the export", recorded, what, cause)
}
