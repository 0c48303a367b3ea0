package history

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// filler makes the events that the files imply and no log has: each subject's first, the specs and
// briefs that the original's lines lack, and the states in front matter.
type filler struct {
	source *Source
	files  *specfile.Change
	// seed makes the ids of the new events, and at is their earliest time.
	seed, at string
	// first goes before the logged events, and last after them.
	first, last []store.Event
}

// subject is what the logs have for a package, or for the change if id is empty.
type subject struct {
	id string
	// start is its logged event with seq 1.
	start  *store.Event
	events []*store.Event
	// defined says that one of its events carries its spec or brief.
	defined bool
}

// newest returns the event that gives the subject its state.
func (s *subject) newest() store.Event {
	if len(s.events) == 0 {
		return *s.start
	}
	ordered := store.Order(lists.Map(s.events, func(e *store.Event) store.Event { return *e }))
	return ordered[len(ordered)-1]
}

// fill completes the source's events. journaled says that the change has a journal with events.
func (f *filler) fill(journaled bool) {
	subjects, order := groupBySubject(f.source.Events)
	change := subjects[""]
	f.ensureStart(change, store.Detail{Spec: &f.files.Spec})
	state := f.changeState(change, journaled)
	// Under a journal of ours, a brief is a package only once a gate has passed it.
	briefsArePackages := !change.defined && state != "" && state != store.StateDraft && state != store.StateSpecified

	digests := f.files.Digests()
	for _, id := range f.files.BriefIDs() {
		key := strings.ToLower(id)
		pkg, logged := subjects[key]
		delete(subjects, key)
		switch {
		case logged && pkg.defined:
			f.files.LoadBriefText(id)
			f.ensureStart(pkg, store.Detail{})
		case logged:
			f.defineFromBrief(pkg, id, digests)
		case briefsArePackages:
			f.defineFromBrief(&subject{id: id}, id, digests)
		default:
			f.files.LoadBriefText(id)
		}
	}
	// The packages that are left have events and no brief.
	for _, key := range order {
		if pkg, ok := subjects[key]; ok && key != "" {
			f.ensureStart(pkg, store.Detail{})
		}
	}
	f.ensureState(change, state)
	f.source.Events = slices.Concat(f.first, f.source.Events, f.last)
}

// changeState returns the state that the change's folder, its events or its front matter show.
func (f *filler) changeState(change *subject, journaled bool) store.State {
	switch {
	case strings.HasPrefix(f.source.Found, "archive/") && !journaled:
		return store.StateArchived
	case len(change.events) > 0:
		return store.State(change.newest().State)
	}
	return store.State(f.files.Status)
}

// defineFromBrief gives a package the brief in its file and, if there is no log, the state in that file.
func (f *filler) defineFromBrief(pkg *subject, id string, digests map[string]string) {
	file, _ := f.files.ReadBrief(id) // if it cannot be read, its Findings say why
	f.files.Add(file.Findings)
	f.ensureStart(pkg, store.Detail{Brief: new(file.Brief.Covering(digests))})
	if !f.source.Logged {
		f.ensureState(pkg, store.State(file.Status))
	}
}

// groupBySubject returns the subjects of the events by lower-case id, and those keys in the order of their first
// events. The change is always among them.
func groupBySubject(events []store.Event) (subjects map[string]*subject, order []string) {
	subjects = map[string]*subject{"": {}}
	order = []string{""}
	for i := range events {
		event := &events[i]
		key := strings.ToLower(event.Package)
		if subjects[key] == nil {
			subjects[key] = &subject{id: event.Package}
			order = append(order, key)
		}
		s := subjects[key]
		if event.Seq == 1 && s.start == nil {
			s.start = event
		}
		s.events = append(s.events, event)
		s.defined = s.defined || event.Spec != nil || event.Brief != nil
	}
	return subjects, order
}

// ensureStart gives the subject a first event if it has none. That event carries what the subject's file says,
// unless another one does.
func (f *filler) ensureStart(s *subject, file store.Detail) {
	if s.start == nil {
		f.first = append(f.first, f.derive(s.id, store.Event{}, journal.FirstState(s.id)))
		s.start = &f.first[len(f.first)-1]
	}
	if !s.defined {
		s.start.Spec = file.Spec
		s.start.Brief = file.Brief
	}
}

// ensureState takes the subject to a state that only its front matter or its folder shows.
func (f *filler) ensureState(s *subject, state store.State) {
	from := s.newest()
	event := f.derive(s.id, from, state)
	if !from.In(state) && event.Move != "" {
		f.last = append(f.last, event)
	}
}

// derive makes the event that follows from, which is the zero value for a first event.
func (f *filler) derive(pkg string, from store.Event, state store.State) store.Event {
	event := store.Event{
		ID:      journal.DerivedID(f.seed, pkg, string(state)),
		At:      max(f.at, from.At),
		Package: pkg,
		From:    from.State,
		State:   string(state),
		Seq:     from.Seq + 1,
	}
	if f.source.Logged && from.Seq == 0 {
		event.At = f.source.Events[0].At
	}
	event.Move = string(journal.MoveTo(event))
	return event
}
