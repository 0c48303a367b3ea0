package store

import (
	"cmp"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
)

// This file is the one place that says which event counts. The column events.standing, which a released
// migration defines, gives the same order for a history without a reopen. No query orders by it.

// Order returns the events of one change, oldest first, in the order that every clone agrees on.
//
// Of the events of one subject, which is the change or one of its packages, the last gives its state. Where clones
// moved a subject differently, the later event is the one with, in turn:
//
//  1. more reopens behind it;
//  2. the state done or archived, and after those canceled;
//  3. the higher seq;
//  4. the less advanced state, so that a reject beats an approval;
//  5. the higher id.
//
// The events of different subjects are merged by their times.
func Order(events []Event) []Event { return interleave(subjectHistories(events)) }

// subjectHistories returns the history of each subject, by its key.
func subjectHistories(events []Event) map[string]subjectHistory {
	grouped := map[string][]Event{}
	for _, event := range events {
		grouped[subjectOf(event)] = append(grouped[subjectOf(event)], event)
	}
	histories := make(map[string]subjectHistory, len(grouped))
	for subject, own := range grouped {
		histories[subject] = newSubjectHistory(own)
	}
	return histories
}

func interleave(histories map[string]subjectHistory) []Event {
	var places []placeInChange
	for _, history := range histories {
		places = append(places, placesOf(history.events)...)
	}
	slices.SortFunc(places, comparePlaces)
	ordered := make([]Event, len(places))
	for i, place := range places {
		ordered[i] = *place.event
	}
	return ordered
}

// Lineage returns the events that led to the state of a package, or for "" of the change, oldest first.
// It leaves out the side of each fork that lost: those events happened, but stand behind nothing.
func Lineage(events []Event, pkg string) []Event {
	var own []Event
	for _, event := range events {
		if strings.EqualFold(event.Package, pkg) {
			own = append(own, event)
		}
	}
	return newSubjectHistory(own).lineage
}

// subjectHistory is the events of one subject.
type subjectHistory struct {
	// events has them all, in order. lineage has those that led to the last.
	events, lineage []Event
	// linked has the same as events, each with its parents.
	linked []*linkedEvent
}

// last returns the event that gives the subject its state.
func (h subjectHistory) last() Event {
	if len(h.events) == 0 {
		return Event{}
	}
	return h.events[len(h.events)-1]
}

// forked reports whether some event is not in the lineage.
func (h subjectHistory) forked() bool { return len(h.lineage) < len(h.events) }

// lost returns the events that are not in the lineage.
func (h subjectHistory) lost() []Event {
	counted := make(map[string]bool, len(h.lineage))
	for _, event := range h.lineage {
		counted[event.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(h.events), func(e Event) bool { return counted[e.ID] })
}

func (h subjectHistory) find(event Event) *linkedEvent {
	linked, _ := lists.Find(h.linked, func(e *linkedEvent) bool { return e.ID == event.ID })
	return linked
}

// lineageOf returns one of the subject's events with those that led to it, oldest first.
func (h subjectHistory) lineageOf(event Event) []Event { return h.find(event).lineage() }

// nearest returns the last match in the event's lineage. If that lineage is in doubt, it returns the last match in
// each that is possible.
func (h subjectHistory) nearest(event Event, matches func(Event) bool) []Event {
	if matches(event) {
		return []Event{event}
	}
	return h.nearestBefore(event, matches)
}

// nearestBefore is nearest without the event itself.
func (h subjectHistory) nearestBefore(event Event, matches func(Event) bool) []Event {
	var found []Event
	seen := map[*linkedEvent]bool{}
	for queue := slices.Clone(h.find(event).parents); len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		switch {
		case seen[next]:
		case matches(*next.Event):
			found = append(found, *next.Event)
		default:
			queue = append(queue, next.parents...)
		}
		seen[next] = true
	}
	return found
}

func containsEvent(events []Event, event Event) bool {
	return slices.ContainsFunc(events, func(e Event) bool { return e.ID == event.ID })
}

// linkedEvent is an event with the one that it follows.
type linkedEvent struct {
	*Event
	// parents has those that fit equally well as the one that it follows. parent is that with the highest id.
	parents []*linkedEvent
	parent  *linkedEvent
	reopens int
}

func (e *linkedEvent) lineage() []Event {
	length := 0
	for event := e; event != nil; event = event.parent {
		length++
	}
	events := make([]Event, 0, length)
	for event := e; event != nil; event = event.parent {
		events = append(events, *event.Event)
	}
	slices.Reverse(events)
	return events
}

func newSubjectHistory(events []Event) subjectHistory {
	if len(events) == 0 {
		return subjectHistory{}
	}
	linked := link(events)
	slices.SortFunc(linked, compareEvents)
	history := subjectHistory{events: make([]Event, len(linked)), linked: linked}
	for i, event := range linked {
		history.events[i] = *event.Event
	}
	history.lineage = linked[len(linked)-1].lineage()
	return history
}

// link gives each event its parent, which is one of those with the next lower seq.
func link(events []Event) []*linkedEvent {
	linked := make([]*linkedEvent, len(events))
	for i := range events {
		linked[i] = &linkedEvent{Event: &events[i]}
	}
	slices.SortFunc(linked, func(a, b *linkedEvent) int { return cmp.Compare(a.Seq, b.Seq) })
	var earlier, current []*linkedEvent
	for _, event := range linked {
		if len(current) > 0 && current[0].Seq < event.Seq {
			earlier = current
			current = nil
		}
		current = append(current, event)
		if len(earlier) > 0 {
			event.parents = event.likeliestParents(earlier)
			event.parent = slices.MaxFunc(event.parents, compareIDs)
			event.reopens = event.parent.reopens
		}
		if event.Is(MoveReopen) {
			event.reopens++
		}
	}
	return linked
}

func (e *linkedEvent) likeliestParents(earlier []*linkedEvent) []*linkedEvent {
	if len(earlier) == 1 {
		return earlier
	}
	best := slices.MaxFunc(earlier, e.compareParents)
	return lists.Filter(earlier, func(other *linkedEvent) bool { return e.compareParents(other, best) == 0 })
}

// compareParents ranks two events by how well each fits as the one that e follows. After settles that, but the
// first release did not record it. The last sign keeps a doubtful case from crediting a wording to work that may
// not have seen it.
func (e *linkedEvent) compareParents(a, b *linkedEvent) int {
	signs := func(parent *linkedEvent) []bool {
		return []bool{
			parent.ID == e.After,
			parent.State == e.From,
			parent.SHA != "" && parent.SHA == e.SHA,
			parent.At <= e.At,
			parent.Actor == e.Actor,
			!parent.Is(MoveRevise),
		}
	}
	return slices.CompareFunc(signs(a), signs(b), compareBools)
}

func compareIDs(a, b *linkedEvent) int { return strings.Compare(a.ID, b.ID) }

func compareEvents(a, b *linkedEvent) int {
	return cmp.Or(
		cmp.Compare(a.reopens, b.reopens),
		cmp.Compare(finality(State(a.State)), finality(State(b.State))),
		cmp.Compare(a.Seq, b.Seq),
		cmp.Compare(advance(State(b.State)), advance(State(a.State))),
		compareIDs(a, b))
}

func finality(state State) int {
	switch state {
	case StateDone, StateArchived:
		return 2
	case StateCanceled:
		return 1
	}
	return 0
}

// advance is higher the further an open subject has come.
func advance(state State) int {
	return slices.Index([]State{
		StateBlocked, StateDraft, StateSpecified, StatePlanned, StateDoing, StateVerified, StateApproved,
		StateImplementing, StateAccepted,
	}, state)
}

// placeInChange is where an event stands among those of all subjects.
type placeInChange struct {
	event *Event
	// at is its time, or that of an earlier event of its subject if a clock ran ahead.
	at string
	// stage orders the events of one moment as one move makes them.
	stage int
	index int
}

// stageOf is higher the later in a move an event is made: first the spec, then the briefs, the change's start of
// work, the packages' own moves, and the change's end.
func stageOf(event Event) int {
	ofChange := event.Package == ""
	switch {
	case ofChange && event.Is(MoveAccept, MoveArchive, MoveDrop):
		return 4
	case ofChange && event.Is(MoveImplement):
		return 2
	case ofChange:
		return 0
	case event.Is(MovePlan, MoveRevise):
		return 1
	}
	return 3
}

func placesOf(ordered []Event) []placeInChange {
	places := make([]placeInChange, len(ordered))
	var place placeInChange
	for i := range ordered {
		event := &ordered[i]
		if event.At > place.at {
			place = placeInChange{at: event.At}
		}
		place.stage = max(place.stage, stageOf(*event))
		place.event = event
		place.index = i
		places[i] = place
	}
	return places
}

func comparePlaces(a, b placeInChange) int {
	if a.at != b.at {
		return strings.Compare(a.at, b.at)
	}
	return cmp.Or(
		cmp.Compare(a.stage, b.stage),
		natural.Compare(subjectOf(*a.event), subjectOf(*b.event)),
		cmp.Compare(a.index, b.index))
}

// subjectOf returns the key of an event's subject: its package in lower case, or "" for the change.
func subjectOf(event Event) string { return strings.ToLower(event.Package) }

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
