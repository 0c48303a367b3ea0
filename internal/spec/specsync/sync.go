// Package specsync takes the history that git brought into the store, and completes the journals that lack some of it.
package specsync

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Result is what a sync did.
type Result struct {
	// Events counts what the store gained, and Exported what the journals gained.
	Events   int      `json:"events"`
	Exported int      `json:"exported"`
	Changes  []Change `json:"changes"`
	Forks    []Fork   `json:"forks"`
	DryRun   bool     `json:"dry_run"`
	Warnings []string `json:"warnings,omitempty"`
	// Corrected names the changes for which the store had the wording from the wrong side of a fork.
	Corrected []string `json:"corrected,omitempty"`
	// Reverted names the changes that git has taken back since the last look, and Restored those that are back.
	Reverted []string `json:"reverted,omitempty"`
	Restored []string `json:"restored,omitempty"`
	// Team is set if the team's ref was fetched.
	Team *team.Synced `json:"team,omitempty"`
	// Refused has the changes that were left out, and what kept the team's ref from being fetched.
	// The error of Sync has the same reasons.
	Refused []store.Refusal `json:"refused,omitempty"`
}

// Change is one that gained events.
type Change struct {
	ID     string `json:"id"`
	Events int    `json:"events"`
}

// Fork is a point at which two clones moved a subject of the change differently.
type Fork struct {
	Change string `json:"change"`
	store.Fork
}

// manyChanges is from how many on a sync spends time to save memory.
const manyChanges = 5000

// Sync takes in the events that the journals have and the store lacks, and completes the journals that
// lack some of the store's. A change whose name is taken is left out and refused; the rest is synced.
func Sync(ctx context.Context, w *workspace.Workspace, dryRun bool) (Result, error) {
	result := Result{Changes: []Change{}, Forks: []Fork{}, DryRun: dryRun}
	roots, err := w.Homes(ctx)
	if err != nil {
		return result, err
	}
	if !dryRun && !slices.Contains(roots, w.Project.Here.Root) {
		return result, w.CheckCheckout("")
	}
	began := time.Now()
	m := recall(ctx, w, !dryRun)
	if len(m.tree.Journals)-len(m.settled) > manyChanges {
		// The living requirements stay in memory throughout, and by default the heap grows to twice what stays.
		defer debug.SetGCPercent(debug.SetGCPercent(40))
	}
	read, err := readHistories(ctx, w, roots, m)
	if err != nil {
		return result, err
	}
	corrected, err := withStaleWording(ctx, w, read.heads)
	if err != nil {
		return result, err
	}
	reverted := w.Project.Reverts()
	if !dryRun {
		// A reverted change leaves its name to one that this sync brings.
		if err := w.NoteReverts(ctx); err != nil {
			return result, err
		}
	}
	imports, err := read.importInto(ctx, w.Store, dryRun)
	if err != nil {
		return result, err
	}
	result.Corrected = lists.Map(corrected, func(c store.Change) string { return c.ID })
	for _, imported := range imports {
		if err := result.add(ctx, w, imported, read); err != nil {
			return result, err
		}
	}
	if !dryRun {
		if len(result.Refused) == 0 { // the store still lacks the events of a change that was left out
			w.NoteImport(began)
		}
		w.NoteJournals(ctx)
		if err := result.noteReverts(ctx, w, reverted, imports); err != nil {
			return result, err
		}
		m.catchUp(ctx, w, read)
		if err := result.completeJournals(ctx, w, m); err != nil {
			return result, err
		}
		m.save(w)
		if err := result.warnOfFiles(ctx, w, touched(imports, corrected)); err != nil {
			return result, err
		}
	}
	return result, store.Refuse(result.Refused...)
}

// withStaleWording returns the changes whose wording an import of the histories will correct.
func withStaleWording(ctx context.Context, w *workspace.Workspace, histories []store.History) ([]store.Change, error) {
	if len(histories) == 0 {
		return nil, nil
	}
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	isImported := map[string]bool{}
	for _, history := range histories {
		isImported[history.Origin] = true
	}
	var stale []store.Change
	for _, change := range lists.Filter(changes, func(c store.Change) bool { return isImported[c.Origin] }) {
		err := w.Store.CheckWording(ctx, change)
		if refusal.Is(err) {
			stale = append(stale, change)
		} else if err != nil {
			return nil, err
		}
	}
	return stale, nil
}

// touched returns the changes that gained an event or were corrected, each once.
func touched(imports []store.Imported, corrected []store.Change) []store.Change {
	var changes []store.Change
	for _, imported := range imports {
		if imported.Clash == nil {
			changes = append(changes, imported.Change)
		}
	}
	for _, change := range corrected {
		if !slices.ContainsFunc(changes, func(c store.Change) bool { return c.Key == change.Key }) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (r *Result) add(ctx context.Context, w *workspace.Workspace, imported store.Imported, read *reading) error {
	change := imported.Change
	if imported.Clash != nil {
		r.Refused = append(r.Refused, nameTaken(w, *imported.Clash, change))
		return nil
	}
	r.Events += imported.Events
	r.Changes = append(r.Changes, Change{ID: change.ID, Events: imported.Events})
	for _, fork := range imported.Forks {
		r.Forks = append(r.Forks, Fork{Change: change.ID, Fork: fork})
	}
	if len(imported.Forks) == 0 {
		return nil
	}
	return r.warnOfShift(ctx, w, change, read)
}

// nameTaken refuses a history whose name is taken. If the stored change was read from the same
// log, there are no two to tell apart: the log's first line was unreadable then, or has been edited since.
func nameTaken(w *workspace.Workspace, stored, met store.Change) store.Refusal {
	if stored.Journal != met.Journal && (w.HasJournal(stored) || w.HasJournal(met)) {
		return workspace.NameClash(stored, met)
	}
	message := fmt.Sprintf("the history of %s now starts with another event than when the store took it in", met.ID)
	return store.CodeDuplicateChange.Refusal(message, cmdline.Rebuild)
}

func (r *Result) completeJournals(ctx context.Context, w *workspace.Workspace, m *memo) error {
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if m.isSettled(change) {
			continue
		}
		state, err := w.JournalState(ctx, change)
		if err != nil {
			return err
		}
		m.settle(change, state)
		if state.Behind == 0 {
			continue
		}
		count, err := w.CompleteJournal(ctx, change)
		r.Exported += count
		if err != nil {
			return err
		}
	}
	return nil
}

// AddFiles lets write add spec files to the main checkout, while no move picks numbers, and then takes them in.
// A sync comes first too, so that write sees every name and number that git has brought.
func AddFiles(ctx context.Context, w *workspace.Workspace, write func() error) error {
	if err := w.CheckCheckout(""); err != nil {
		return err
	}
	return w.LockFiles(ctx, func() error {
		if _, err := Sync(ctx, w, false); err != nil {
			return err
		}
		if err := write(); err != nil {
			return err
		}
		_, err := Sync(ctx, w, false)
		return err
	})
}
