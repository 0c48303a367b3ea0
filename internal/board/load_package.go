package board

import (
	"errors"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// packageData is what the page of one package shows.
type packageData struct {
	pkg     store.Package
	details view.Package
	// label is its state, or why it was sent back.
	label string
	// attempts are oldest first.
	attempts []attempt
	// otherEvents are those that are in no attempt.
	otherEvents []store.Event
	team        teamData
	// step has no kind if the package or its change is finished.
	step      steps.Step
	agentRuns []runs.Run
}

// attempt is the events of one try at a package. It has at least one.
type attempt []attemptEvent

type attemptEvent struct {
	store.Event
	// output is what its command printed. Only the clone that ran it has that, as ranHere says.
	output  string
	ranHere bool
}

func (a attempt) last() store.Event { return a[len(a)-1].Event }

// sha returns the newest commit that one of its events names.
func (a attempt) sha() string {
	event, _ := lists.FindLast(a, func(e attemptEvent) bool { return e.SHA != "" })
	return event.SHA
}

func (l loader) packageNamed(ref string) (packageData, error) {
	pkg, err := l.ws.Package(l.ctx, ref)
	if err != nil {
		return packageData{}, err
	}
	details, err := view.ShowPackage(l.ctx, l.ws, pkg)
	if err != nil {
		return packageData{}, err
	}
	events, err := l.ws.Store.PackageEvents(l.ctx, pkg)
	if err != nil {
		return packageData{}, err
	}
	attempts, err := l.attempts(events)
	if err != nil {
		return packageData{}, err
	}
	changeRuns, err := l.agentRuns(pkg.Change)
	if err != nil {
		return packageData{}, err
	}
	data := packageData{pkg: pkg, details: details, label: view.Label(pkg, events), attempts: attempts}
	data.agentRuns = lists.Filter(changeRuns, func(run runs.Run) bool { return run.Package == pkg.ID })
	data.otherEvents = lists.Filter(events, func(event store.Event) bool { return !view.InAttempt(event) })
	data.team, err = l.teamAround(pkg.Change, pkg.ID)
	if err != nil {
		return packageData{}, err
	}
	data.step, err = steps.OfPackage(l.ctx, l.ws, pkg)
	return data, err
}

// attempts takes all of one package's events.
func (l loader) attempts(all []store.Event) ([]attempt, error) {
	var attempts []attempt
	for _, events := range view.Attempts(all) {
		var one attempt
		for _, event := range events {
			output, err := l.ws.Store.Output(l.ctx, event)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return nil, err
			}
			one = append(one, attemptEvent{Event: event, output: output.Text, ranHere: err == nil})
		}
		attempts = append(attempts, one)
	}
	return attempts, nil
}
