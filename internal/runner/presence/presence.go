// Package presence tells other processes what a runner is doing. The store has its agents and its moves, but not that
// it is there, nor that it sleeps until a limit resets.
//
// A runner keeps a note in the git folder, and holds a lock beside it. A note without the lock is that of a runner that
// was killed. The lock is not the one that keeps a second runner out: to ask for that one could turn a runner away.
package presence

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/project"
	"dotclaude/internal/runner"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Note is what a runner says of itself.
type Note struct {
	// Since is when it began, and At when it last wrote the note.
	Since time.Time `json:"since"`
	At    time.Time `json:"at"`
	// Command starts a runner with the same bounds.
	Command string `json:"command"`
	// Attempts, Until and Budget are those of its request.
	Attempts int        `json:"attempts"`
	Until    runner.End `json:"until"`
	Budget   *float64   `json:"budget,omitempty"`
	// Packages has the start of each package's step that is under way, or its wait for a host.
	Packages map[string]runner.Event `json:"packages"`
	// Alive is false if the runner was killed.
	Alive bool `json:"-"`
}

// Working returns the start of the package's step, if one is under way.
func (n Note) Working(pkg string) (runner.Event, bool) {
	event := n.Packages[pkg]
	return event, n.Alive && event.Kind == runner.Started
}

// Sleeping returns the package's wait for its host, unless that is over.
func (n Note) Sleeping(pkg string, now time.Time) (runner.Event, bool) {
	event := n.Packages[pkg]
	return event, n.Alive && event.Kind == runner.Waiting && (event.Until.IsZero() || event.Until.After(now))
}

// Takes reports whether the runner goes on with a package's task by itself.
func (n Note) Takes(task dispatch.Task) bool {
	_, working := n.Working(task.Package)
	isMove := task.Kind == steps.Verify || (task.Kind == steps.Merge && n.Until != runner.UntilApprove)
	return n.Alive && (working || task.Busy || task.ByAgent() || (task.By == dispatch.Command && isMove))
}

// Rules are those by which a runner that is alive gives out the steps, and else those of a new one.
func (n Note) Rules() dispatch.Rules {
	if !n.Alive {
		return dispatch.Rules{Attempts: dispatch.DefaultAttempts}
	}
	return dispatch.Rules{Attempts: n.Attempts, Shelves: true}
}

// Folder has the notes. Its time changes with each of them.
func Folder(p *project.Project) string { return p.Private("runners") }

// base is the path of a change's files, without an extension. A journal's name tells apart two changes of one name.
func base(p *project.Project, change store.Change) string {
	return filepath.Join(Folder(p), strings.TrimSuffix(change.Journal, ".jsonl"))
}

// Alive reports whether a runner is at work on the change.
func Alive(p *project.Project, change store.Change) bool { return lock.Held(base(p, change) + ".lock") }

// Read returns the note of the change's runner. There is none once that has ended in order.
func Read(p *project.Project, change store.Change) (note Note, found bool) {
	data, err := textfile.ReadFile(base(p, change) + ".json")
	if err != nil || json.Unmarshal(data, &note) != nil {
		return Note{}, false
	}
	note.Alive = Alive(p, change)
	// It may have ended in order since the note was read.
	return note, note.Alive || textfile.Exists(base(p, change)+".json")
}

// Publisher keeps the note of one run. A note is for onlookers, so no failure to write it stops the run.
type Publisher struct {
	base string
	note Note
	// held is nil until the first event, which shows that the runner has the change to itself.
	held *lock.Lock
}

// NewPublisher writes nothing yet.
func NewPublisher(p *project.Project, change store.Change, request runner.Request) *Publisher {
	return &Publisher{base: base(p, change), note: Note{
		Since: p.Now(), Attempts: request.Attempts, Until: request.Until, Budget: request.Budget,
		Command: request.Line(change.ID), Packages: map[string]runner.Event{},
	}}
}

// Observe takes in an event of the run.
func (p *Publisher) Observe(ctx context.Context, event runner.Event) {
	_, had := p.note.Packages[event.Package]
	switch {
	case event.Kind == runner.Started, event.Kind == runner.Waiting && event.Host != "":
		p.note.Packages[event.Package] = event
	case had && event.Kind != runner.Notice:
		delete(p.note.Packages, event.Package)
	case p.held != nil:
		return
	}
	if p.held == nil {
		held, err := lock.Acquire(ctx, p.base+".lock", nil)
		if err != nil {
			return
		}
		p.held = &held
	}
	p.note.At = event.At
	p.save()
}

// save does not wait for the disk: no note is of use after a crash of the machine.
func (p *Publisher) save() {
	data, err := json.Marshal(p.note)
	if err == nil && os.WriteFile(p.base+".new", data, 0o666) == nil {
		_ = os.Rename(p.base+".new", p.base+".json")
	}
}

// Close removes the note.
func (p *Publisher) Close() {
	if p.held != nil {
		_ = os.Remove(p.base + ".json")
		p.held.Release()
	}
}
