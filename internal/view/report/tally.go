package report

import (
	"math"
	"slices"
	"time"

	"dotclaude/internal/flow"
	"dotclaude/store"
)

// tally is a report in the making. It keeps each subject's seconds in each state, for the medians.
type tally struct {
	Report
	since, now        time.Time
	packages, changes map[string][]float64
}

func newTally(since, now time.Time) *tally {
	return &tally{since: since, now: now, packages: map[string][]float64{}, changes: map[string][]float64{}}
}

func (t *tally) within(event store.Event) bool { return !event.Time().Before(t.since) }

func (t *tally) addChange(trails flow.Trails) {
	// A package that is still open in a finished change has no known end.
	until := t.now
	if slices.ContainsFunc(trails.Of(""), final) {
		until = time.Time{}
	}
	active := false
	for subject, trail := range trails {
		moved := slices.ContainsFunc(trail, t.within)
		if active = active || moved; subject == "" {
			t.addTime(t.changes, trail, until)
			continue
		}
		if moved {
			t.Packages++
		}
		t.addTime(t.packages, trail, until)
		t.addTries(trail)
		t.addSetbacks(trail)
	}
	if active {
		t.Changes++
	}
}

func final(event store.Event) bool {
	return event.State == store.Done || event.State == store.Archived || event.State == store.Canceled
}

// addTime counts from each event to the next, and from the last one to until.
func (t *tally) addTime(into map[string][]float64, trail []store.Event, until time.Time) {
	seconds, sentBack := map[string]float64{}, false
	for i, event := range trail {
		if final(event) {
			break
		}
		sentBack = sentBack || flow.Setback(event) != ""
		start, end := event.Time(), until
		if i+1 < len(trail) {
			if end = trail[i+1].Time(); !flow.Dated(trail[i+1]) {
				continue
			}
		}
		if start.Before(t.since) {
			start = t.since
		}
		// Two clones' clocks can disagree.
		if !flow.Dated(event) || !end.After(start) {
			continue
		}
		if seconds[event.State] += end.Sub(start).Seconds(); sentBack && event.State == store.Doing {
			t.Rework.Seconds += end.Sub(start).Seconds()
		}
	}
	for state, spent := range seconds {
		into[state] = append(into[state], spent)
	}
}

// addTries counts the package's first verify and first review. A state that no command or verdict stands behind is no try.
func (t *tally) addTries(trail []store.Event) {
	verify := slices.IndexFunc(trail, func(e store.Event) bool { return e.Move == "verify" && e.Verify != nil })
	review := slices.IndexFunc(trail, func(e store.Event) bool { return e.Move == "review" && e.Verdict != "" })
	count := func(share *Share, i int) {
		if i >= 0 && t.within(trail[i]) {
			if share.Of++; trail[i].State != store.Doing {
				share.Passed++
			}
		}
	}
	count(&t.FirstTry.Verify, verify)
	count(&t.FirstTry.Review, review)
	if verify >= 0 && trail[verify].State == store.Doing {
		count(&t.FirstTry.Both, verify)
	} else if verify >= 0 {
		count(&t.FirstTry.Both, review)
	}
}

func (t *tally) addSetbacks(trail []store.Event) {
	counters := map[string]*int{
		flow.VerifyFailed: &t.Rework.FailedVerifies, flow.Rejected: &t.Rework.Rejections,
		flow.MergeFailed: &t.Rework.FailedMerges, flow.Revised: &t.Rework.Revisions,
	}
	sentBack := false
	for _, event := range trail {
		if counter := counters[flow.Setback(event)]; counter != nil && t.within(event) {
			*counter, sentBack = *counter+1, true
		}
	}
	if sentBack {
		t.Rework.Packages++
	}
}

func (t *tally) finish() Report {
	t.PackageTime = times(t.packages, store.Planned, store.Doing, store.Verified, store.Approved, store.Blocked)
	t.ChangeTime = times(t.changes, store.Draft, store.Specified, store.Planned, store.Implementing, store.Accepted)
	t.Rework.Seconds = round(t.Rework.Seconds)
	for i := range t.Agents {
		t.Agents[i].Seconds = round(t.Agents[i].Seconds)
	}
	return t.Report
}

func times(spent map[string][]float64, states ...string) []Time {
	list := make([]Time, len(states))
	for i, state := range states {
		each := slices.Sorted(slices.Values(spent[state]))
		list[i] = Time{State: state, Count: len(each)}
		for _, seconds := range each {
			list[i].Seconds += seconds
		}
		if list[i].Seconds = round(list[i].Seconds); len(each) > 0 {
			list[i].MedianSeconds = round((each[(len(each)-1)/2] + each[len(each)/2]) / 2)
		}
	}
	return list
}

// round keeps the milliseconds, which is all that the store has.
func round(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }
