package revert

import (
	"context"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// readOthers finds what other changes did to the files along with the revert: the verified work of new ones, and the
// undoing of those that went too. After a squash, no commit shows the revert by itself.
func (w *work) readOthers(ctx context.Context) error {
	from, to := w.base, "HEAD"
	if w.base == "" {
		from, to = w.removal+"^", w.removal
	}
	lines, err := w.repository.ChangedLines(ctx, "diff", from, to, "--", project.JournalDir)
	w.others = byPath{}
	for _, line := range lines {
		event, ok := journal.EventIn(line.Text)
		if !ok || line.File == w.journal || !event.In(store.StateVerified) {
			continue
		}
		for _, edit := range event.Edits {
			if line.Added {
				w.others.add(git.Edit(edit))
			} else {
				w.others.add(provenance.Inverse(git.Edit(edit)))
			}
		}
	}
	return err
}

// redone returns those of the gained lines of a path that another change added, or took out, as the work had.
func (w *work) redone(ctx context.Context, path string, gained map[string]int) (map[string]bool, error) {
	redone := map[string]bool{}
	replayer := provenance.NewReplayer(w.repository)
	for _, edit := range append(provenance.Join(w.others[path]), w.others[path]...) {
		before, err := replayer.Lines(ctx, edit.Before)
		if err != nil {
			return nil, err
		}
		after, err := replayer.Lines(ctx, edit.After)
		if err != nil {
			return nil, err
		}
		for line, count := range gained {
			// A squash loses the text between the revert and new work. It is taken to have the old lines back.
			wasThere := before == nil || before[line]
			if after != nil && after[line] == (count > 0) && wasThere != after[line] {
				redone[line] = true
			}
		}
	}
	return redone, nil
}

// isNewFile reports whether what git takes for a rename is a file that another change added, with the old one gone.
func (w *work) isNewFile(old, name string) bool {
	adds := func(edit git.Edit) bool { return edit.Before == "" }
	return len(w.others[old]) == 0 && slices.ContainsFunc(w.others[name], adds)
}
