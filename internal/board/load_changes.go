package board

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/text/natural"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

const changesPerPage = 100

// changesData is one page of the list of all changes.
type changesData struct {
	rows                     []listedChange
	openCount, finishedCount int
	// pageNumber counts from 1.
	pageNumber, pageCount int
}

type listedChange struct {
	change store.Change
	counts view.Counts
	// absent says that the change is open and its folder is not checked out.
	absent   bool
	reverted bool
	// dropReason is set for a canceled change.
	dropReason string
}

// changes lists the open changes, and then the finished ones.
func (l loader) changes(pageNumber string) (changesData, error) {
	open, finished, err := l.allChanges()
	if err != nil {
		return changesData{}, err
	}
	all := slices.Concat(open, finished)
	pageCount := max(1, (len(all)+changesPerPage-1)/changesPerPage)
	number, err := strconv.Atoi(pageNumber)
	if err != nil || number < 1 || number > pageCount {
		return changesData{}, notFoundError("the list has " + phrase.Count(pageCount, "page"))
	}
	start := (number - 1) * changesPerPage
	end := min(len(all), start+changesPerPage)
	rows, err := l.listedChanges(all[start:end])
	if err != nil {
		return changesData{}, err
	}
	return changesData{
		rows:          rows,
		openCount:     len(open),
		finishedCount: len(finished),
		pageNumber:    number,
		pageCount:     pageCount,
	}, nil
}

// allChanges returns two lists, each with the change of the newest event first.
func (l loader) allChanges() (open, finished []store.Change, err error) {
	all, err := l.ws.Store.Changes(l.ctx)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(all, newestFirst)
	reverts := l.ws.Project.Reverts()
	for _, change := range all {
		if change.Open() && reverts[change.Origin] == "" {
			open = append(open, change)
		} else {
			finished = append(finished, change)
		}
	}
	return open, finished, nil
}

func newestFirst(a, b store.Change) int {
	return cmp.Or(cmp.Compare(b.Touched, a.Touched), natural.Compare(a.ID, b.ID))
}

func (l loader) listedChanges(changes []store.Change) ([]listedChange, error) {
	counts, err := view.AllCounts(l.ctx, l.ws)
	if err != nil {
		return nil, err
	}
	var rows []listedChange
	reverts := l.ws.Project.Reverts()
	for _, change := range changes {
		row := listedChange{change: change, counts: counts[change.Key], reverted: reverts[change.Origin] != ""}
		row.absent = change.Open() && !row.reverted && !l.ws.Project.Present(change)
		row.dropReason, err = l.dropReason(change)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l loader) dropReason(change store.Change) (string, error) {
	if !change.In(store.StateCanceled) {
		return "", nil
	}
	own, err := l.ws.Store.PackageEvents(l.ctx, store.Package{Change: change})
	drop, _ := view.Cancellation(change, own)
	return drop.Note, err
}

// changeData is what the page of one change shows.
type changeData struct {
	view.ChangeDetail
	status    view.Status
	deps      view.Deps
	agentRuns []runs.Run
	figures   report.Report
	team      teamData
	// living has those of its requirements that the living specs have, by number.
	living map[int64]view.Proved
	// about and design are the prose of change.md and design.md.
	about, design string
}

func (l loader) changeNamed(id string) (changeData, error) {
	change, err := l.ws.Change(l.ctx, id)
	if err != nil {
		return changeData{}, err
	}
	return l.change(change)
}

func (l loader) change(change store.Change) (changeData, error) {
	contents, err := view.ReadChangeDetail(l.ctx, l.ws, change)
	if err != nil {
		return changeData{}, err
	}
	status, err := view.ReadStatus(l.ctx, l.ws, change)
	if err != nil {
		return changeData{}, err
	}
	deps, err := view.ReadDeps(l.ctx, l.ws, change)
	if err != nil {
		return changeData{}, err
	}
	agentRuns, err := l.agentRuns(change)
	if err != nil {
		return changeData{}, err
	}
	figures, err := report.Read(l.ctx, l.ws, change, time.Time{})
	if err != nil {
		return changeData{}, err
	}
	living, err := contents.ReadLiving(l.ctx, l.ws)
	if err != nil {
		return changeData{}, err
	}
	team, err := l.teamAround(change, "")
	if err != nil {
		return changeData{}, err
	}
	return changeData{
		ChangeDetail: contents,
		team:         team,
		status:       status,
		deps:         deps,
		agentRuns:    agentRuns,
		figures:      figures,
		living:       living,
		about:        contents.Files.Prose("change.md"),
		design:       contents.Files.Prose("design.md"),
	}, nil
}
