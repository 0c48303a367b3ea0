package board

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/runner"
	"dotclaude/internal/runner/presence"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// shortRunList is how many changes the list of runs has until the reader asks for all.
const shortRunList = 50

// changeRuns is what `dotclaude run` has done and is doing on one change.
type changeRuns struct {
	change   store.Change
	packages []store.Package
	// agents are those that a runner started, oldest first.
	agents []runs.Run
	// runner is the zero Note if there is none, or if it was killed and the work has gone on since.
	runner presence.Note
	killed bool
}

func (c changeRuns) counts() view.Counts { return view.Count(c.packages) }

// lastActive is when its runner began or an agent was last heard of.
func (c changeRuns) lastActive() time.Time {
	last := c.runner.Since
	for _, agent := range c.agents {
		if agent.End.After(last) {
			last = agent.End
		}
	}
	return last
}

// sleep returns the runner's wait for a host that ends last.
func (c changeRuns) sleep(now time.Time) (longest runner.Event, found bool) {
	for _, pkg := range c.packages {
		wait, sleeping := c.runner.Sleeping(pkg.ID, now)
		if sleeping && (!found || wait.Until.After(longest.Until)) {
			longest, found = wait, true
		}
	}
	return longest, found
}

// lostAgentOn reports whether the last agent on a package, such as login/P1, died with its runner.
func (c changeRuns) lostAgentOn(ref string) bool {
	last, _ := lists.FindLast(c.agents, func(agent runs.Run) bool { return c.change.ID+"/"+agent.Package == ref })
	return c.killed && last.Outcome == runs.Killed
}

// takes reports whether the runner goes on with a task by itself. An agent that still runs does not settle a block.
func (c changeRuns) takes(task dispatch.Task) bool {
	return c.runner.Takes(task) && !task.Subject.In(store.StateBlocked)
}

// nextRunnerTakes reports whether a new runner would go on with a task that the killed one left.
func (c changeRuns) nextRunnerTakes(task dispatch.Task) bool {
	next := presence.Note{Alive: true, Until: c.runner.Until}
	return c.killed && next.Takes(task)
}

func costOf(agents []runs.Run) runner.Cost {
	var total runner.Cost
	for _, agent := range agents {
		cost := runner.Cost{Tokens: agent.Bill.Tokens}
		if agent.Bill.Dollars != nil {
			cost.Dollars = *agent.Bill.Dollars
		}
		total = total.Plus(cost)
	}
	return total
}

func (l loader) changeRuns(change store.Change) (changeRuns, error) {
	// A runner writes its note after the store, so what the note says is in the rows that are read next.
	note, found := presence.Read(l.ws.Project, change)
	packages, err := l.ws.Store.Packages(l.ctx, change)
	if err != nil {
		return changeRuns{}, err
	}
	history, err := l.agentRuns(change)
	if err != nil {
		return changeRuns{}, err
	}
	data := changeRuns{change: change, packages: packages}
	data.agents = lists.Filter(history, func(run runs.Run) bool { return run.Bill != nil })
	switch {
	case note.Alive:
		data.runner = note
		l.watchRunner(change)
	case found:
		// The store takes some minutes of silence to learn that agents died with their runner.
		hadAgents := false
		for i, agent := range data.agents {
			if agent.Outcome == runs.Running {
				hadAgents = true
				data.agents[i].Outcome = runs.Killed
				data.agents[i].Interrupted = true
			}
		}
		if change.Open() && (hadAgents || !parseTime(change.Touched).After(note.At)) {
			data.runner, data.killed = note, true
		}
	}
	return data, nil
}

// runners returns the runs of those of the changes whose runner is at work, and of those whose runner was killed.
func (l loader) runners(open []store.Change) (active, killed []changeRuns, err error) {
	for _, change := range open {
		if _, found := presence.Read(l.ws.Project, change); !found {
			continue
		}
		data, err := l.changeRuns(change)
		switch {
		case err != nil:
			return nil, nil, err
		case data.runner.Alive:
			active = append(active, data)
		case data.killed:
			killed = append(killed, data)
		}
	}
	return active, killed, nil
}

// runsData is the list of runs.
type runsData struct {
	active, earlier []changeRuns
	// hidden counts the changes that earlier leaves out.
	hidden int
}

func (l loader) runList(all bool) (runsData, error) {
	open, finished, err := l.allChanges()
	if err != nil {
		return runsData{}, err
	}
	active, _, err := l.runners(open)
	if err != nil {
		return runsData{}, err
	}
	stored, err := l.ws.Store.AgentRuns(l.ctx, store.AgentRunFilter{})
	if err != nil {
		return runsData{}, err
	}
	newest := map[string]int64{}
	for _, run := range stored {
		if run.Session == runs.RunnerSession && run.Outcome != store.AgentNotStarted {
			newest[run.ChangeID] = run.Key
		}
	}
	changes := lists.Filter(slices.Concat(open, finished), func(change store.Change) bool {
		_, isActive := runsOf(active, change)
		return newest[change.ID] > 0 && !isActive
	})
	slices.SortStableFunc(changes, func(a, b store.Change) int { return cmp.Compare(newest[b.ID], newest[a.ID]) })
	limit := shortRunList
	if all {
		limit = math.MaxInt
	}
	data := runsData{active: active, hidden: max(0, len(changes)-limit)}
	for _, change := range changes[:len(changes)-data.hidden] {
		row, err := l.changeRuns(change)
		if err != nil {
			return runsData{}, err
		}
		if len(row.agents) > 0 { // else they were those of another change of that name
			data.earlier = append(data.earlier, row)
		}
	}
	return data, nil
}

func runsOf(all []changeRuns, change store.Change) (changeRuns, bool) {
	return lists.Find(all, func(one changeRuns) bool { return one.change.Key == change.Key })
}

// runData is what the page of one change's runs shows.
type runData struct {
	changeRuns
	tasks []dispatch.Task
	// kept has the path of each of the agents' logs that is still there.
	kept map[string]bool
}

func (l loader) runNamed(id string) (runData, error) {
	change, err := l.ws.Change(l.ctx, id)
	if err != nil {
		return runData{}, err
	}
	history, err := l.changeRuns(change)
	if err != nil {
		return runData{}, err
	}
	l.watchChange(change)
	l.watchWork(history.packages...)
	data := runData{changeRuns: history, kept: map[string]bool{}}
	for _, agent := range data.agents {
		data.kept[agent.Bill.Log] = isLog(l.ws.Project.AgentLogs(), filepath.Base(agent.Bill.Log))
	}
	data.tasks, err = dispatch.Read(l.ctx, l.ws, change, data.runner.Rules())
	return data, err
}

func taskOf(tasks []dispatch.Task, pkg string) dispatch.Task {
	task, _ := lists.Find(tasks, func(task dispatch.Task) bool { return task.Package == pkg })
	return task
}
