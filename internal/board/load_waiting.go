package board

import (
	"path"
	"slices"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// waitingRow is a package that needs a person, or a change on which nothing runs.
type waitingRow struct {
	view.Waiting
	title string
	step  steps.Step
}

// ref is such as login/P1, or login for a change.
func (w waitingRow) ref() string { return path.Join(w.Change.ID, w.Package) }

// waiting lists what needs a person, without what a runner will take up by itself.
func (l loader) waiting(open []store.Change, runners []changeRuns) ([]view.Waiting, error) {
	waiting, err := view.ReadWaiting(l.ctx, l.ws, open)
	if err != nil {
		return nil, err
	}
	for _, run := range runners {
		if !run.runner.Alive {
			continue
		}
		l.watchChange(run.change)
		tasks, err := dispatch.Read(l.ctx, l.ws, run.change, run.runner.Rules())
		if err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(one view.Waiting) bool {
			taken := one.Reason == view.Idle || run.runner.Takes(taskOf(tasks, one.Package))
			return one.Change.Key == run.change.Key && taken
		})
	}
	return waiting, nil
}

func (l loader) waitingRows(waiting []view.Waiting, runners []changeRuns) ([]waitingRow, error) {
	var rows []waitingRow
	for _, one := range waiting {
		l.watchChange(one.Change)
		row, err := l.waitingRow(one, runners)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l loader) waitingRow(one view.Waiting, runners []changeRuns) (waitingRow, error) {
	if one.Reason == view.Idle {
		next, err := steps.Read(l.ctx, l.ws, one.Change)
		row := waitingRow{Waiting: one, step: next.Next}
		if title := l.ws.Files(one.Change).Title; title != one.Change.ID {
			row.title = title
		}
		return row, err
	}
	pkg, err := l.ws.Store.Package(l.ctx, one.Change, one.Package)
	if err != nil {
		return waitingRow{}, err
	}
	l.watchWork(pkg)
	run, _ := runsOf(runners, one.Change)
	rules := run.runner.Rules()
	rules.Wanted = func(other store.Package) bool { return other.Key == pkg.Key }
	tasks, err := dispatch.Read(l.ctx, l.ws, one.Change, rules)
	return waitingRow{Waiting: one, title: pkg.Title, step: taskOf(tasks, pkg.ID).Step}, err
}
