package report

import (
	"math"
	"slices"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// tally adds up a report.
type tally struct {
	Report
	since, now        time.Time
	packages, changes secondsByState
}

// secondsByState has, for each state, the seconds of each package or change that was in it. A median needs them all.
type secondsByState map[store.State][]float64

func newTally(since, now time.Time) *tally {
	t := &tally{since: since, now: now, packages: secondsByState{}, changes: secondsByState{}}
	if !since.IsZero() {
		t.Since = since.UTC().Format(store.TimeFormat)
	}
	return t
}

func (t *tally) inPeriod(event store.Event) bool { return !event.Time().Before(t.since) }

func (t *tally) addChange(bySubject view.EventsBySubject) {
	// A package that is still open in a finished change has no known end.
	until := t.now
	if slices.ContainsFunc(bySubject.Of(""), isFinal) {
		until = time.Time{}
	}
	active := false
	for subject, events := range bySubject {
		if slices.ContainsFunc(events, t.inPeriod) {
			active = true
		}
		if subject == "" {
			t.addTime(t.changes, events, until)
		} else {
			t.addPackage(events, until)
		}
	}
	if active {
		t.Changes++
	}
}

func (t *tally) addPackage(events []store.Event, until time.Time) {
	if slices.ContainsFunc(events, t.inPeriod) {
		t.Packages++
	}
	t.addTime(t.packages, events, until)
	t.addFirstTries(events)
	t.addRework(events)
}

func isFinal(event store.Event) bool {
	return event.In(store.StateDone, store.StateArchived, store.StateCanceled)
}

// addTime counts the time that one package or change spent in each state.
func (t *tally) addTime(into secondsByState, events []store.Event, until time.Time) {
	spent := map[store.State]float64{}
	sentBack := false
	for i, event := range events {
		if isFinal(event) {
			continue // a reopen may follow
		}
		if view.ReworkReason(event) != "" {
			sentBack = true
		}
		seconds := t.secondsAfter(events, i, until)
		if seconds == 0 {
			continue
		}
		spent[store.State(event.State)] += seconds
		if sentBack && event.In(store.StateDoing) {
			t.Rework.Seconds += seconds
		}
	}
	for state, seconds := range spent {
		into[state] = append(into[state], seconds)
	}
}

// secondsAfter returns the time from events[i] to the next event, or from the last one to until. It leaves out what
// lies before the report's period, and is 0 if one of the events has no real time.
func (t *tally) secondsAfter(events []store.Event, i int, until time.Time) float64 {
	if !view.Dated(events[i]) {
		return 0
	}
	start := events[i].Time()
	if start.Before(t.since) {
		start = t.since
	}
	end := until
	if i+1 < len(events) {
		if !view.Dated(events[i+1]) {
			return 0
		}
		end = events[i+1].Time()
	}
	// Two clones' clocks can disagree.
	return max(0, end.Sub(start).Seconds())
}

// addFirstTries counts the package's first verify and first review. A state that no command or verdict stands
// behind is no try.
func (t *tally) addFirstTries(events []store.Event) {
	verify, hasVerify := lists.Find(events, isVerifyRun)
	review, hasReview := lists.Find(events, isVerdict)
	if hasVerify {
		t.addTry(&t.FirstTry.Verify, verify)
	}
	if hasReview {
		t.addTry(&t.FirstTry.Review, review)
	}
	switch {
	case hasVerify && !passed(verify):
		t.addTry(&t.FirstTry.Both, verify)
	case hasVerify && hasReview:
		t.addTry(&t.FirstTry.Both, review)
	}
}

func isVerifyRun(event store.Event) bool { return event.Is(store.MoveVerify) && event.Verify != nil }

func isVerdict(event store.Event) bool { return event.Is(store.MoveReview) && event.Verdict != "" }

func (t *tally) addTry(share *Share, try store.Event) {
	if !t.inPeriod(try) {
		return
	}
	share.Of++
	if passed(try) {
		share.Passed++
	}
}

// passed reports whether a verify or a review let its package go on.
func passed(try store.Event) bool { return !try.In(store.StateDoing) }

func (t *tally) addRework(events []store.Event) {
	sentBack := false
	for _, event := range events {
		reason := view.ReworkReason(event)
		if reason == "" || !t.inPeriod(event) {
			continue
		}
		sentBack = true
		switch reason {
		case view.VerifyFailed:
			t.Rework.FailedVerifies++
		case view.Rejected:
			t.Rework.Rejections++
		case view.MergeFailed:
			t.Rework.FailedMerges++
		case view.Revised:
			t.Rework.Revisions++
		}
	}
	if sentBack {
		t.Rework.Packages++
	}
}

func (t *tally) finish() Report {
	t.PackageTime = t.packages.times(
		store.StatePlanned, store.StateDoing, store.StateVerified, store.StateApproved, store.StateBlocked)
	t.ChangeTime = t.changes.times(
		store.StateDraft, store.StateSpecified, store.StatePlanned, store.StateImplementing, store.StateAccepted)
	t.Rework.Seconds = round(t.Rework.Seconds)
	for i := range t.Agents {
		t.Agents[i].Seconds = round(t.Agents[i].Seconds)
	}
	return t.Report
}

// times returns an entry for each of the states.
func (s secondsByState) times(states ...store.State) []Time {
	var times []Time
	for _, state := range states {
		each := s[state]
		slices.Sort(each)
		total := 0.0
		for _, seconds := range each {
			total += seconds
		}
		times = append(times, Time{
			State:         string(state),
			Count:         len(each),
			Seconds:       round(total),
			MedianSeconds: round(median(each)),
		})
	}
	return times
}

func median(sorted []float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// round keeps the milliseconds, which is all that the store has.
func round(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
