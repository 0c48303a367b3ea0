package runner

import (
	"context"
	"sync"
	"time"

	"dotclaude/store"
)

// Kind is what an event tells of.
type Kind string

// The kinds.
const (
	// Begun is the first event of each open package.
	Begun Kind = "begin"
	// Started and Ended enclose a step. A step that could not start has only its end.
	Started Kind = "start"
	Ended   Kind = "end"
	// Waiting is a package, or without one a host, that cannot go on for now.
	Waiting Kind = "wait"
	// Notice is a warning.
	Notice Kind = "notice"
	// Finished is the kind of the Result, which comes after all events.
	Finished Kind = "result"
)

// Event is one thing that happened in a run.
type Event struct {
	Kind Kind      `json:"event"`
	At   time.Time `json:"at"`
	// Package is empty for what is about the whole change.
	Package string `json:"package,omitempty"`
	// Step is the role of an agent, or a move such as verify.
	Step string `json:"step,omitempty"`
	// Attempt is set for an implementer or a debugger.
	Attempt int    `json:"attempt,omitempty"`
	Message string `json:"message,omitempty"`
	// Failed says that a step ended and did not bring the package on.
	Failed bool `json:"failed,omitempty"`
	// State is the package's, at its first event and after a move.
	State store.State `json:"state,omitempty"`
	// Until is when a wait ends, if that is known.
	Until time.Time `json:"until,omitzero"`
	// Host and Log are set for an agent. At its end it also has a Cost, and the tool calls that were refused.
	Host string `json:"host,omitempty"`
	Log  string `json:"log,omitempty"`
	// Cost is, at the first event, what earlier runs spent on the package.
	Cost
	Refused []string `json:"refused_tool_calls,omitempty"`
}

// observer hands events on, one at a time.
type observer struct {
	mu      sync.Mutex
	now     func() time.Time
	observe func(Event)
}

func newObserver(now func() time.Time, observe func(Event)) *observer {
	return &observer{now: now, observe: observe}
}

func (o *observer) tell(event Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	event.At = o.now().UTC().Truncate(time.Millisecond)
	o.observe(event)
}

func (o *observer) notices(pkg string, messages ...string) {
	for _, message := range messages {
		o.tell(Event{Kind: Notice, Package: pkg, Message: message})
	}
}

// announce tells where each open package stands.
func (r *run) announce(ctx context.Context) error {
	packages, err := r.w.Store.Packages(ctx, r.change)
	if err != nil {
		return err
	}
	spent, err := readSpending(ctx, r.w.Store, r.change)
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		if pkg.Open() {
			state := store.State(pkg.State)
			r.observer.tell(Event{Kind: Begun, Package: pkg.ID, State: state, Cost: spent.byPackage[pkg.ID]})
		}
	}
	return nil
}
