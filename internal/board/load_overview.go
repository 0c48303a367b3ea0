package board

import (
	"math"
	"slices"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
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
	// waitingCount counts the packages and changes that need a person, and idleCount the changes among them.
	// waitingRows are the ones to list.
	waitingCount, idleCount int
	waitingRows             []waitingRow
	// brokenCount counts the living requirements that need a person, and brokenRows are the ones to list.
	brokenCount int
	brokenRows  []view.Broken
	team        teamData
	// runners are those at work.
	runners []changeRuns
	// lastFinished is read only if no change is open.
	lastFinished []listedChange
	// unknownChanges counts those that have a journal and are not in the store.
	unknownChanges int
	// syncStep takes those in.
	syncStep steps.Step
	agents   runs.UsageReport
}

// needsCount counts all that needs a person.
func (d overviewData) needsCount() int { return d.waitingCount + d.brokenCount }

type openChange struct {
	change store.Change
	counts view.Counts
	files  *specfile.Change
	// unsynced says that its journal is ahead of the store or cannot be read, and unproven that it skipped a gate.
	unsynced, unproven bool
	// step has no kind if another row says what comes next.
	step steps.Step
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
	runners, killed, err := l.runners(open)
	if err != nil {
		return overviewData{}, err
	}
	for _, run := range killed {
		agents.Live = slices.DeleteFunc(agents.Live, func(live runs.Live) bool { return run.lostAgentOn(live.Package) })
	}
	waiting, err := l.waiting(open, runners, killed)
	if err != nil {
		return overviewData{}, err
	}
	data := overviewData{open: open, waitingCount: len(waiting), agents: agents, runners: runners}
	data.idleCount = len(lists.Filter(waiting, func(one view.Waiting) bool { return one.Package == "" }))
	data.unknownChanges, data.syncStep, err = l.unknownChanges()
	if err != nil {
		return overviewData{}, err
	}
	data.brokenRows = view.ReadBroken(l.ctx, l.ws.Project)
	data.brokenCount = len(data.brokenRows)
	if !all {
		data.brokenRows = shortList(data.brokenRows)
	}
	data.team, err = l.team(open, all)
	if err != nil {
		return overviewData{}, err
	}
	if len(open) == 0 {
		data.lastFinished, err = l.lastFinished()
		return data, err
	}
	hasOwnRows := map[int64]bool{}
	for _, one := range waiting {
		hasOwnRows[one.Change.Key] = true
	}
	for _, run := range runners {
		hasOwnRows[run.change.Key] = true
	}
	if !all {
		waiting = shortList(waiting)
		open = shortList(open)
	}
	data.waitingRows, err = l.waitingRows(waiting, slices.Concat(runners, killed))
	if err != nil {
		return overviewData{}, err
	}
	data.openRows, err = l.openChanges(open, hasOwnRows)
	return data, err
}

func (l loader) unknownChanges() (int, steps.Step, error) {
	unknown, err := l.ws.NewJournals(l.ctx)
	if err != nil || len(unknown) == 0 {
		return 0, steps.Step{}, err
	}
	next, err := steps.Start().Unsynced(l.ctx, l.ws, unknown[0])
	return len(unknown), next.Next, err
}

func shortList[T any](items []T) []T { return items[:min(len(items), shortListRows)] }

// openChanges takes the keys of the changes whose next step stands in another list.
func (l loader) openChanges(changes []store.Change, hasOwnRows map[int64]bool) ([]openChange, error) {
	var rows []openChange
	for _, change := range changes {
		row, err := l.openChange(change, hasOwnRows[change.Key])
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l loader) openChange(change store.Change, hasOwnRows bool) (openChange, error) {
	l.watchChange(change)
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
	if hasOwnRows && !row.unsynced {
		return row, nil
	}
	l.watchWork(packages...)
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
