package specsync

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// warnOfShift tells a true fork from lines that moved. The original's lines take their seq from their place,
// so one that is mended or merged in above others gives those another seq than the store has for them.
func (r *Result) warnOfShift(ctx context.Context, w *workspace.Workspace, change store.Change, read *reading) error {
	seqInFile := map[string]int64{}
	for _, events := range read.eventsOf(change.Origin) {
		for _, event := range slices.Backward(events) {
			seqInFile[event.ID] = event.Seq
		}
	}
	stored, err := w.Store.Events(ctx, change)
	if err != nil {
		return err
	}
	hasShifted := func(e store.Event) bool { return seqInFile[e.ID] != 0 && seqInFile[e.ID] != e.Seq }
	if slices.ContainsFunc(stored, hasShifted) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the log of %s gained lines above some that the store had read; "+
			"to take them in their new order, run: %s", change.ID, cmdline.Rebuild))
	}
	return nil
}

// warnOfFiles names the files that are not what a gate passed, and the numbers that two changes now have.
func (r *Result) warnOfFiles(ctx context.Context, w *workspace.Workspace, changes []store.Change) error {
	for _, change := range changes {
		change, err := w.Store.Reread(ctx, change)
		if err != nil {
			return err
		}
		edits, err := drift.All(ctx, w, change)
		if err != nil {
			return err
		}
		for _, reason := range edits {
			r.Warnings = append(r.Warnings, reason.Code+": "+reason.Message)
		}
	}
	clashes, err := clash.Find(ctx, w)
	if err != nil {
		return err
	}
	clashes = lists.Filter(clashes, func(c clash.Clash) bool {
		return w.Project.Present(c.Other) && c.Change.Folder != c.Other.Folder
	})
	for _, reason := range clash.Refusals(clashes) {
		r.Warnings = append(r.Warnings, reason.Code+": "+reason.Message+"; run: "+reason.Fix)
	}
	return nil
}
