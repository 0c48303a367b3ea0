package steps

import (
	"context"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Claimable returns those of the packages that are ready in the store whose claim neither the change's journal nor its
// files would have refused. It is far cheaper than their steps, since it asks neither git nor a gate.
func Claimable(
	ctx context.Context, w *workspace.Workspace, change store.Change, progress store.Progress,
) ([]store.Package, error) {
	if len(progress.Ready) == 0 {
		return nil, nil
	}
	journal, err := w.JournalState(ctx, change)
	if err != nil || len(journal.Refusals()) > 0 {
		return nil, err
	}
	r := &Reading{w: w, Facts: Facts{Change: change, Progress: progress}}
	if _, err := r.readEdits(ctx); err != nil || r.files == nil {
		return progress.Ready, err
	}
	return lists.Filter(progress.Ready, func(pkg store.Package) bool {
		edits, questions := r.files.OfPackage(pkg)
		return len(edits) == 0 && len(questions) == 0
	}), nil
}
