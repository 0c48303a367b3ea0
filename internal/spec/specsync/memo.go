package specsync

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/filestamp"
	"dotclaude/store"
)

// memo says what a sync can pass over. A change is settled if an earlier sync left its journal and the store with the
// same events, and neither its files nor its events have changed since. To import it again would do nothing.
type memo struct {
	// last is what the last sync noted, and next what this one will.
	last, next note
	tree       *history.Tree
	// stamps has the files of each journal, as they were before any was read.
	stamps map[string]entry
	// settled has the settled changes, and read those that may become so, by origin. A change that was read from two
	// places, or cannot be stamped, has the zero entry.
	settled, read map[string]entry
	livingSettled bool
}

// recall finds out what is settled. Whatever goes wrong, the result is only that less is. Unless it may write, it
// leaves the git folder alone and passes over nothing.
func recall(ctx context.Context, w *workspace.Workspace, mayWrite bool) *memo {
	m := &memo{settled: map[string]entry{}, read: map[string]entry{}}
	program, err := os.Executable()
	if err != nil || !mayWrite {
		m.tree = history.Scan(w.Project.Main)
		return m
	}
	clock := filestamp.Now(filepath.Dir(w.Project.SyncNote()))
	m.next.Program = clock.Of(0, program)
	m.last = readNote(w.Project.SyncNote(), m.next.Program)
	var stamping sync.WaitGroup
	stamping.Go(func() {
		m.tree = history.Scan(w.Project.Main)
		m.next.Living = clock.Of(1, w.Project.Path(project.SpecsDir))
		m.stampJournals(clock)
	})
	advance, err := w.Store.AdvanceSince(ctx, m.last.Store)
	changes, changesErr := w.Store.Changes(ctx)
	stamping.Wait()
	if err != nil || changesErr != nil {
		return m
	}
	m.next.Store = advance.Now
	if !advance.Continues {
		return m
	}
	m.livingSettled = advance.SameLiving && m.next.Living.Matches(m.last.Living)
	for _, change := range changes {
		noted := m.last.Changes[change.Journal]
		if noted.describes(change) && m.stamps[change.Journal].Files.Matches(noted.Files) {
			m.settled[change.Origin] = noted
		}
	}
	m.unsettle(advance.Moved)
	return m
}

func (m *memo) stampJournals(clock filestamp.Clock) {
	names := m.tree.Journals
	stamps := make([]entry, len(names))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(names); i += workers {
				id := cmp.Or(m.last.Changes[names[i]].ID, journal.NameOf(names[i]))
				stamps[i] = entry{Journal: names[i], ID: id, Files: m.tree.Stamp(clock, names[i], id)}
			}
		})
	}
	group.Wait()
	m.stamps = make(map[string]entry, len(names))
	for _, stamp := range stamps {
		m.stamps[stamp.Journal] = stamp
	}
}

func (m *memo) unsettle(origins []string) {
	for _, origin := range origins {
		delete(m.settled, origin)
	}
}

// forget makes the sync read every change.
func (m *memo) forget() {
	clear(m.settled)
	clear(m.read)
}

// unsettled returns the main checkout without the settled changes.
func (m *memo) unsettled() *history.Tree {
	found := make(map[string]string, len(m.settled))
	for _, e := range m.settled {
		found[e.Journal] = e.Folder
	}
	return m.tree.Without(found)
}

func (m *memo) isSettled(change store.Change) bool { return m.settled[change.Origin].describes(change) }

func (m *memo) sawLiving(living specfile.Living) {
	if len(living.Faults) > 0 {
		m.next.Living = 0
	}
}

// saw is told of each source that the sync takes.
func (m *memo) saw(source *history.Source) {
	if _, again := m.read[source.Origin]; again || !source.Stampable() {
		m.read[source.Origin] = entry{}
		return
	}
	e := entry{Journal: source.Journal, Origin: source.Origin, ID: source.ID, Folder: source.Found}
	// A rename shows only in the journal, so the stamp was of other folders. The next sync knows the name.
	if stamp := m.stamps[source.Journal]; stamp.ID == source.ID {
		e.Files = stamp.Files
	}
	m.read[source.Origin] = e
}

// sawSettled reports whether a settled change has turned up in a second place.
func (m *memo) sawSettled() bool {
	for origin := range m.read {
		if _, found := m.settled[origin]; found {
			return true
		}
	}
	return false
}

// catchUp moves the checkpoint past the import. It comes before the journals are compared with the store, so that a
// move of another process is either compared or later than the checkpoint.
func (m *memo) catchUp(ctx context.Context, w *workspace.Workspace, imported *reading) {
	if len(imported.heads) == 0 && imported.living == nil {
		return
	}
	advance, err := w.Store.AdvanceSince(ctx, m.next.Store)
	m.next.Store = advance.Now
	m.unsettle(advance.Moved)
	if err != nil || !advance.Continues {
		m.forget()
	}
	// Another process may have written the living specs since the import. So they count only if they are as before.
	if err != nil || !advance.SameLiving {
		m.next.Living = 0
	}
}

// settle counts a change that was imported as settled, if its journal agrees with the store. One with a fork never is,
// since each import checks its wording.
func (m *memo) settle(change store.Change, state workspace.JournalState) {
	e := m.read[change.Origin]
	if e.describes(change) && state.Behind == 0 && len(state.Refusals()) == 0 && !state.Stored.Forked {
		m.settled[change.Origin] = e
	}
}

func (m *memo) save(w *workspace.Workspace) {
	m.next.Changes = make(map[string]entry, len(m.settled))
	for _, e := range m.settled {
		m.next.Changes[e.Journal] = e
	}
	if m.next.Store != m.last.Store || m.next.Living != m.last.Living || !maps.Equal(m.next.Changes, m.last.Changes) {
		m.next.write(w.Project.SyncNote())
	}
}
