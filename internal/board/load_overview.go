package board

import (
	"math"
	"slices"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// shortListRows is how many rows a list on the overview has until the reader asks for all.
const shortListRows = 12

// overviewData is what the overview shows.
type overviewData struct {
	// open is every open change whose files are checked out, and openRows the ones to list.
	open     []store.Change
	openRows []openChange
	// waitingCount counts the packages that need a person, and waitingRows are the ones to list.
	waitingCount int
	waitingRows  []waitingPackage
	// lastFinished is read only if no change is open.
	lastFinished []listedChange
	// unknownChanges counts those that have a journal and are not in the store.
	unknownChanges int
	agents         runs.UsageReport
}

type openChange struct {
	change store.Change
	counts view.Counts
	files  *specfile.Change
	// unsynced says that its journal is ahead of the store or cannot be read, and unproven that it skipped a gate.
	unsynced, unproven bool
	// step is set only if the row shows it.
	step steps.Step
}

type waitingPackage struct {
	pkg    store.Package
	reason string
	// event is the one that left the package waiting.
	event store.Event
	step  steps.Step
}

// overview cuts each list at shortListRows, unless all is set.
func (l loader) overview(all bool) (overviewData, error) {
	open, err := l.ws.Store.Recent(l.ctx, math.MaxInt32)
	if err != nil {
		return overviewData{}, err
	}
	slices.SortFunc(open, newestFirst)
	agents, err := l.agents()
	if err != nil {
		return overviewData{}, err
	}
	waiting, err := view.ReadWaiting(l.ctx, l.ws, open)
	if err != nil {
		return overviewData{}, err
	}
	unknown, err := l.ws.NewJournals(l.ctx)
	if err != nil {
		return overviewData{}, err
	}

	data := overviewData{open: open, waitingCount: len(waiting), unknownChanges: len(unknown), agents: agents}
	if len(open) == 0 {
		data.lastFinished, err = l.lastFinished()
		return data, err
	}
	if !all {
		waiting = shortList(waiting)
		open = shortList(open)
	}
	data.waitingRows, err = l.waitingPackages(waiting)
	if err != nil {
		return overviewData{}, err
	}
	data.openRows, err = l.openChanges(open)
	return data, err
}

func shortList[T any](items []T) []T { return items[:min(len(items), shortListRows)] }

func (l loader) waitingPackages(waiting []view.Waiting) ([]waitingPackage, error) {
	var rows []waitingPackage
	for _, one := range waiting {
		pkg, err := l.ws.Store.Package(l.ctx, one.Change, one.Package)
		if err != nil {
			return nil, err
		}
		step, err := steps.OfPackage(l.ctx, l.ws, pkg)
		if err != nil {
			return nil, err
		}
		rows = append(rows, waitingPackage{pkg: pkg, reason: one.Reason, event: one.Event, step: step})
	}
	return rows, nil
}

func (l loader) openChanges(changes []store.Change) ([]openChange, error) {
	var rows []openChange
	for _, change := range changes {
		row, err := l.openChange(change)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l loader) openChange(change store.Change) (openChange, error) {
	journal, err := l.ws.JournalState(l.ctx, change)
	if err != nil {
		return openChange{}, err
	}
	packages, err := l.ws.Store.Packages(l.ctx, change)
	if err != nil {
		return openChange{}, err
	}
	row := openChange{
		change: change, counts: view.Count(packages), files: l.ws.Files(change),
		unsynced: len(journal.Refusals()) > 0, unproven: len(view.Unproven(change, packages)) > 0,
	}
	if !row.showsStep() {
		return row, nil
	}
	next, err := steps.Read(l.ctx, l.ws, change)
	row.step = next.Next
	return row, err
}

func (l loader) lastFinished() ([]listedChange, error) {
	_, finished, err := l.allChanges()
	if err != nil || len(finished) == 0 {
		return nil, err
	}
	return l.listedChanges(shortList(finished))
}
