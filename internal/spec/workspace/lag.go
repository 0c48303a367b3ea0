package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/store"
)

// Lags reports whether a sync would bring a new change, or new events of an open one. It reads only the logs that
// were written since the last sync or build began.
func (w *Workspace) Lags(ctx context.Context) (bool, error) {
	unknown, err := w.NewJournals(ctx)
	if err != nil || len(unknown) > 0 {
		return err == nil, err
	}
	changes, err := w.Store.OpenChanges(ctx)
	if err != nil {
		return false, err
	}
	synced := writtenAt(w.Project.ImportNote())
	for _, change := range changes {
		if w.logsWrittenBefore(change, synced) {
			continue
		}
		state, err := w.JournalState(ctx, change)
		if err != nil || state.Ahead != "" {
			return err == nil, err
		}
	}
	return false, nil
}

// NoteImport notes for Lags that the store has what the logs had when a sync or a build began. It is a shortcut and
// no more, so a failure is passed over.
func (w *Workspace) NoteImport(began time.Time) {
	// A file's time comes from a clock that may be a tick behind.
	const tick = 50 * time.Millisecond
	if os.WriteFile(w.Project.ImportNote(), nil, 0o666) == nil {
		_ = os.Chtimes(w.Project.ImportNote(), time.Time{}, began.Add(-tick))
	}
}

func (w *Workspace) logsWrittenBefore(change store.Change, moment time.Time) bool {
	home := w.Project.Home(change)
	return writtenAt(filepath.Join(home, JournalFile(change))).Before(moment) &&
		writtenAt(filepath.Join(home, legacyLogFile(change))).Before(moment)
}

func legacyLogFile(change store.Change) string {
	return path.Join(project.ChangesDir, change.Folder, journal.LegacyFile)
}

// writtenAt is the zero time for a file that is not there.
func writtenAt(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
