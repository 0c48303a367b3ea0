package specsync

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// noteReverts looks for reverts among what was imported, and names what differs from the note before the sync.
func (r *Result) noteReverts(
	ctx context.Context, w *workspace.Workspace, before project.Reverts, imports []store.Imported,
) error {
	if len(imports) > 0 {
		if err := w.NoteReverts(ctx); err != nil {
			return err
		}
	}
	now := w.Project.Reverts()
	if len(before)+len(now) == 0 {
		return nil
	}
	changes, err := w.Store.Changes(ctx)
	for _, change := range changes {
		was, is := before[change.Origin] != "", now[change.Origin] != ""
		gained := func(imported store.Imported) bool { return imported.Change.Key == change.Key }
		switch {
		case is && !was:
			r.Reverted = append(r.Reverted, change.ID)
		case was && !is && w.Project.Present(change):
			r.Restored = append(r.Restored, change.ID)
		case is && slices.ContainsFunc(imports, gained):
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s is reverted, and some clone has gone on from its plan; "+
				"to follow that clone, run: %s", change.ID, cmdline.Rebuild))
		}
	}
	return err
}
