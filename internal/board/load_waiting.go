package board

import (
	"path"
	"slices"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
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

// waiting lists what needs a person: first each change whose runner was killed, and then all that no runner takes up.
func (l loader) waiting(open []store.Change, active, killed []changeRuns) ([]view.Waiting, error) {
	waiting, err := view.ReadWaiting(l.ctx, l.ws, open)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Concat(active, killed) {
		l.watchChange(run.change)
		tasks, err := dispatch.Read(l.ctx, l.ws, run.change, run.runner.Rules())
		if err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(one view.Waiting) bool {
			task := taskOf(tasks, one.Package)
			taken := one.Reason == view.Idle || run.takes(task) ||
				(one.Reason == view.AgentEnded && run.nextRunnerTakes(task))
			return one.Change.Key == run.change.Key && taken
		})
	}
	stopped := lists.Map(killed, func(run changeRuns) view.Waiting {
		return view.Waiting{Change: run.change, Reason: runs.Killed, Since: run.runner.At}
	})
	return slices.Concat(stopped, waiting), nil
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
	run, _ := runsOf(runners, one.Change)
	if one.Package == "" {
		return l.waitingChange(one, run)
	}
	pkg, err := l.ws.Store.Package(l.ctx, one.Change, one.Package)
	if err != nil {
		return waitingRow{}, err
	}
	l.watchWork(pkg)
	rules := run.runner.Rules()
	rules.Wanted = func(other store.Package) bool { return other.Key == pkg.Key }
	tasks, err := dispatch.Read(l.ctx, l.ws, one.Change, rules)
	return waitingRow{Waiting: one, title: pkg.Title, step: taskOf(tasks, pkg.ID).Step}, err
}

func (l loader) waitingChange(one view.Waiting, run changeRuns) (waitingRow, error) {
	row := waitingRow{Waiting: one}
	if title := l.ws.Files(one.Change).Title; title != one.Change.ID {
		row.title = title
	}
	if run.killed {
		row.step = steps.AfterKilledRunner(run.runner.Command)
		return row, nil
	}
	next, err := steps.Read(l.ctx, l.ws, one.Change)
	row.step = next.Next
	return row, err
}
