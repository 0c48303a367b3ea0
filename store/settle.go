package store

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/store/db"
)

// mergedEvents is the events of one change: those that the store has, and those that an import adds.
type mergedEvents struct {
	// added is in Order. An event is proven only if the one that it follows is stored first.
	added []Event
	isNew map[string]bool
	// subjects has the history of each subject, and stored says which of them have a row already.
	subjects map[string]subjectHistory
	stored   map[string]bool
	// unsettled lists the subjects that gain an event, and then the others that have a fork. A restatement
	// can reach those, and the first release gave them another wording.
	unsettled []string
}

func mergeEvents(known, incoming []Event) mergedEvents {
	m := mergedEvents{isNew: map[string]bool{}, stored: map[string]bool{}}
	isKnown := make(map[string]bool, len(known))
	for _, event := range known {
		isKnown[event.ID] = true
		m.stored[subjectOf(event)] = true
	}
	all := slices.Grow(slices.Clone(known), len(incoming))
	for _, event := range incoming {
		if !isKnown[event.ID] && !m.isNew[event.ID] {
			m.isNew[event.ID] = true
			all = append(all, event)
		}
	}
	m.subjects = subjectHistories(all)
	if len(m.isNew) > 0 {
		m.added = slices.DeleteFunc(interleave(m.subjects), func(e Event) bool { return isKnown[e.ID] })
	}
	gains := map[string]bool{}
	for _, event := range m.added {
		if subject := subjectOf(event); !gains[subject] {
			gains[subject] = true
			m.unsettled = append(m.unsettled, subject)
		}
	}
	for subject, history := range m.subjects {
		if !gains[subject] && history.forked() {
			m.unsettled = append(m.unsettled, subject)
		}
	}
	return m
}

// settle inserts the added events, and gives each unsettled subject the state and the wording that are in force.
// found has the requirements in the change's files, for their places.
func (t *tx) settle(ctx context.Context, change Change, merged mergedEvents, found []Requirement) error {
	for _, subject := range merged.unsettled {
		if err := t.define(ctx, change, merged, subject, found); err != nil {
			return err
		}
	}
	newest := ""
	for _, event := range merged.added {
		row := eventRow(change.Key, event)
		row.Imported = 1
		if _, err := t.EventInsert(ctx, row); err != nil {
			return t.explainClash(ctx, change, event, err)
		}
		newest = max(newest, event.At)
	}
	if len(merged.added) == 0 {
		return nil
	}
	for _, subject := range merged.unsettled {
		settle := t.SettlePackage
		if subject == "" {
			settle = t.SettleChange
		}
		if err := settle(ctx, merged.subjects[subject].last().ID); err != nil {
			return err
		}
	}
	return t.ChangeTouch(ctx, db.ChangeTouchParams{Key: change.Key, At: newest})
}

// explainClash names the cause of a failed insert, if it is that another change has an event with the same id.
func (t *tx) explainClash(ctx context.Context, change Change, event Event, failure error) error {
	other, err := t.EventJournal(ctx, event.ID)
	if err != nil {
		return failure
	}
	return CodeBadFile.Refuse(
		fmt.Sprintf("the event %s is in two journals: %s and %s", event.ID, other, change.Journal),
		"delete its line from the one that it was copied to, then run: dotclaude sync")
}

// definePackage writes the brief of the package that has these events, and the paths of its work.
func (t *tx) definePackage(ctx context.Context, change Change, events []Event, brief Brief, exists bool) error {
	if err := t.addWorkPaths(ctx, change.Key, events, brief.Owns); err != nil {
		return err
	}
	return t.setBrief(ctx, change.Key, events[0].Package, brief, "{}", exists)
}

// define writes a subject's spec or brief.
func (t *tx) define(
	ctx context.Context, change Change, merged mergedEvents, subject string, found []Requirement,
) error {
	history := merged.subjects[subject]
	if subject != "" {
		brief := briefInForce(history, merged.subjects[""])
		return t.definePackage(ctx, change, history.events, brief, merged.stored[subject])
	}
	places := map[int64]Requirement{}
	for _, requirement := range found {
		places[requirement.Number] = requirement
	}
	spec := specInForce(merged.subjects)
	for i, requirement := range spec.Requirements {
		spec.Requirements[i].File = places[requirement.Number].File
		spec.Requirements[i].Line = places[requirement.Number].Line
	}
	return t.setSpec(ctx, change.Key, spec)
}

// forks returns, for each subject, the first point at which an added event stands beside another.
func (m mergedEvents) forks() []Fork {
	var forks []Fork
	for _, subject := range m.unsettled {
		if fork, found := m.forkOf(m.subjects[subject]); found {
			forks = append(forks, fork)
		}
	}
	return forks
}

func (m mergedEvents) forkOf(history subjectHistory) (fork Fork, found bool) {
	if !history.forked() {
		return Fork{}, false
	}
	met := map[int64]Event{}
	for _, event := range history.events {
		other, shared := met[event.Seq]
		if !shared {
			met[event.Seq] = event
			continue
		}
		if (!m.isNew[event.ID] && !m.isNew[other.ID]) || (found && fork.Seq <= event.Seq) {
			continue
		}
		// This clone's own side is named first.
		states := []string{other.State, event.State}
		if !m.isNew[event.ID] {
			slices.Reverse(states)
		}
		fork = Fork{Package: event.Package, Seq: event.Seq, States: states, State: history.last().State}
		found = true
	}
	return fork, found
}
