package history

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

// filler makes the events that the files imply and no log holds: each subject's first, the specs and
// briefs that the original's lines lack, and the states in front matter.
type filler struct {
	source   *Source
	files    *specfile.Change
	seed, at string
	// first goes before the logged events, and last after them.
	first, last []store.Event
}

// subject is what the logs hold for a package, or for the change if id is empty.
type subject struct {
	id string
	// start is its logged event with seq 1, and newest the one with the highest.
	start, newest *store.Event
	// defined says that one of its events carries its spec or brief.
	defined bool
}

func (f *filler) fill(journaled bool) {
	subjects, order := index(f.source.Events)
	change := subjects[""]
	f.open(change, store.Detail{Spec: &f.files.Spec})
	state := f.files.Status
	if strings.HasPrefix(f.source.Found, "archive/") && !journaled {
		state = store.Archived
	} else if change.newest != nil {
		state = change.newest.State
	}
	// Under a journal of ours, a brief is a package only once a gate has passed it.
	planned := !change.defined && state != "" && state != store.Draft && state != store.Specified

	digests := f.files.Digests()
	for _, id := range f.files.BriefIDs() {
		pkg, logged := subjects[strings.ToLower(id)]
		delete(subjects, strings.ToLower(id))
		if !logged {
			pkg = &subject{id: id}
		}
		if pkg.defined || (!logged && !planned) {
			f.files.SkimBrief(id)
			if logged {
				f.open(pkg, store.Detail{})
			}
			continue
		}
		brief, _ := f.files.ReadBrief(id)
		f.files.Add(brief.Findings)
		f.open(pkg, store.Detail{Brief: new(brief.Brief.Covering(digests))})
		if !f.source.Logged {
			f.reach(pkg, brief.Status)
		}
	}
	for _, key := range order {
		if pkg, fileless := subjects[key]; fileless && key != "" {
			f.open(pkg, store.Detail{})
		}
	}
	f.reach(change, state)
	f.source.Events = slices.Concat(f.first, f.source.Events, f.last)
}

// index groups events by subject. The change is always among them.
func index(events []store.Event) (map[string]*subject, []string) {
	subjects, order := map[string]*subject{"": {}}, []string{""}
	for i := range events {
		event := &events[i]
		key := strings.ToLower(event.Package)
		if subjects[key] == nil {
			subjects[key], order = &subject{id: event.Package}, append(order, key)
		}
		s := subjects[key]
		if event.Seq == 1 && s.start == nil {
			s.start = event
		}
		if s.newest == nil || event.Seq > s.newest.Seq {
			s.newest = event
		}
		s.defined = s.defined || event.Spec != nil || event.Brief != nil
	}
	return subjects, order
}

// open sees to it that the subject has a first event, which carries what its file says if no other does.
func (f *filler) open(s *subject, file store.Detail) {
	if s.start == nil {
		f.first = append(f.first, f.derive(s.id, store.Event{}, journal.FirstState(s.id)))
		s.start = &f.first[len(f.first)-1]
	}
	if !s.defined {
		s.start.Spec, s.start.Brief = file.Spec, file.Brief
	}
}

// reach takes the subject to a state that only its front matter or its folder shows.
func (f *filler) reach(s *subject, state string) {
	from := s.newest
	if from == nil {
		from = s.start
	}
	if event := f.derive(s.id, *from, state); state != from.State && event.Move != "" {
		f.last = append(f.last, event)
	}
}

func (f *filler) derive(pkg string, from store.Event, state string) store.Event {
	event := store.Event{ID: journal.DerivedID(f.seed, pkg, state), At: max(f.at, from.At), Package: pkg, From: from.State, State: state, Seq: from.Seq + 1}
	if f.source.Logged && from.Seq == 0 {
		event.At = f.source.Events[0].At
	}
	event.Move = journal.MoveTo(event)
	return event
}
