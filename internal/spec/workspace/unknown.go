package workspace

import (
	"context"
	"os"
	"slices"
	"strconv"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/sys/textfile"
)

// UnknownJournals lists the main checkout's journals of changes that the store has not met.
func (w *Workspace) UnknownJournals(ctx context.Context) ([]string, error) {
	names := history.Journals(w.Project.Main)
	stored, err := w.Store.Journals(ctx)
	if err != nil {
		return nil, err
	}
	known := make(map[string]bool, len(stored))
	for _, name := range stored {
		known[name] = true
	}
	var unknown []string
	for _, name := range names {
		if !known[name] {
			unknown = append(unknown, project.JournalDir+"/"+name)
		}
	}
	slices.Sort(unknown)
	return unknown, nil
}

// NewJournals is UnknownJournals for a read that must be fast.
//
// Comparing thousands of names would be a quarter of the time of `status`. So writers note the journal
// folder's modification time whenever the store knows all of it, and this compares only once that differs.
func (w *Workspace) NewJournals(ctx context.Context) ([]string, error) {
	if _, noted := w.journalsNoted(); noted {
		return nil, nil
	}
	return w.UnknownJournals(ctx)
}

// NoteJournals writes the note for NewJournals. It is a shortcut and no more, so a failure is passed over.
func (w *Workspace) NoteJournals(ctx context.Context) {
	stamp, noted := w.journalsNoted()
	if noted {
		return
	}
	if unknown, err := w.UnknownJournals(ctx); err == nil && len(unknown) == 0 {
		_ = os.WriteFile(w.Project.JournalNote(), []byte(stamp), 0o666)
	}
}

// journalsNoted returns the folder's time, and whether that is the noted one.
func (w *Workspace) journalsNoted() (stamp string, noted bool) {
	info, err := os.Stat(w.Project.Path(project.JournalDir))
	if err != nil {
		return "", true
	}
	stamp = strconv.FormatInt(info.ModTime().UnixNano(), 10)
	note, _ := textfile.ReadFile(w.Project.JournalNote()) // a missing note matches no time
	return stamp, string(note) == stamp
}
