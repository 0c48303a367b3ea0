package board

import (
	"errors"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/flow"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// packageData is what the page of one package shows.
type packageData struct {
	pkg     store.Package
	details flow.PackageView
	// attempts are oldest first, and latest is the last event of the last one.
	attempts  []attempt
	latest    store.Event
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
	pkg, err := l.f.Package(l.ctx, ref)
	if err != nil {
		return packageData{}, err
	}
	details, err := l.f.ShowPackage(l.ctx, pkg)
	if err != nil {
		return packageData{}, err
	}
	attempts, err := l.attempts(pkg)
	if err != nil {
		return packageData{}, err
	}
	changeRuns, err := l.agentRuns(pkg.Change)
	if err != nil {
		return packageData{}, err
	}
	data := packageData{pkg: pkg, details: details, attempts: attempts}
	data.agentRuns = lists.Filter(changeRuns, func(run runs.Run) bool { return run.Package == pkg.ID })
	if len(attempts) > 0 {
		data.latest = attempts[len(attempts)-1].last()
	}
	return data, nil
}

func (l loader) attempts(pkg store.Package) ([]attempt, error) {
	all, err := l.f.Store.PackageEvents(l.ctx, pkg)
	if err != nil {
		return nil, err
	}
	var attempts []attempt
	for _, events := range flow.Attempts(flow.NewTrails(all).Of(pkg.ID)) {
		var one attempt
		for _, event := range events {
			output, err := l.f.Store.Output(l.ctx, event)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return nil, err
			}
			one = append(one, attemptEvent{Event: event, output: output.Text, ranHere: err == nil})
		}
		attempts = append(attempts, one)
	}
	return attempts, nil
}
