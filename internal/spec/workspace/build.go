package workspace

import (
	"context"
	"runtime/debug"

	"dotclaude/internal/project"
	"dotclaude/internal/project/backup"
	"dotclaude/internal/project/hidden"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Build fills a new store from the main checkout's files. It takes what is there.
func (w *Workspace) Build(ctx context.Context, s *store.Store) error {
	// A build makes much garbage and keeps little, so collecting less often saves a tenth of its work.
	usual := debug.SetGCPercent(400)
	defer debug.SetGCPercent(usual)

	tree := history.Scan(w.Project.Main)
	var done, skipped int
	histories := func(yield func(store.History) bool) {
		for source := range tree.Changes() {
			done++
			if done < tree.Size() {
				w.progress(done, tree.Size())
			}
			skipped += len(source.Faults())
			if len(source.Events) > 0 && !yield(source.History) {
				return
			}
		}
	}
	living := func() []store.Requirement {
		debug.SetGCPercent(usual) // these are all kept
		return specfile.ReadLiving(tree.Root).Requirements
	}
	_, err := s.Import(ctx, store.Import{Lenient: true, Histories: histories, Living: living})
	w.progress(done, done)
	w.Log.Debug().Int("changes", done).Msg("built the store from the files")
	if skipped > 0 {
		w.Notifyf("the store was built without %d journal lines that cannot be read; `%s` names them. "+
			"Mend them, then run: %s", skipped, cmdline.Spec("validate"), cmdline.Rebuild)
	}
	return err
}

// restoreAbridged reads the journals again after an upgrade, for what the earlier release left out of their events.
// It takes in no new event: that is for a sync, which also finishes this if it is cut short.
func (w *Workspace) restoreAbridged(ctx context.Context) error {
	abridged, err := w.Store.Abridged(ctx)
	if err != nil || !abridged {
		return err
	}
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	known := map[string]map[string]bool{}
	for _, change := range changes {
		ids, err := w.Store.EventIDs(ctx, change)
		if err != nil {
			return err
		}
		known[change.Origin] = map[string]bool{}
		for _, id := range ids {
			known[change.Origin][id] = true
		}
	}
	histories := func(yield func(store.History) bool) {
		for source := range history.Scan(w.Project.Main).Changes() {
			h := source.History
			h.Events = lists.Filter(h.Events, func(e store.Event) bool { return known[h.Origin][e.ID] })
			if len(h.Events) > 0 && !yield(h) {
				return
			}
		}
	}
	// A read upgrades the store too, and has opened it only for reading.
	writer, err := w.Project.Open(ctx, project.Access{Write: true})
	if err != nil {
		return err
	}
	defer writer.Close()
	_, err = writer.Import(ctx, store.Import{Lenient: true, Histories: histories})
	return err
}

// Rebuild replaces the project's store with one that is built from the files.
func Rebuild(ctx context.Context, p *project.Project) (backup.Restored, error) {
	if err := hidden.CheckWhole(ctx, p.Main); err != nil {
		return backup.Restored{}, err
	}
	saved, err := backup.Rebuild(ctx, p, func(s *store.Store) error { return New(p, s).Build(ctx, s) })
	return backup.Restored{From: p.Path(project.SpecDir), Saved: saved}, err
}

func (w *Workspace) progress(done, total int) {
	if w.Progress != nil {
		w.Progress(done, total)
	}
}
