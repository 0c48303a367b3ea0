package runner

import (
	"slices"
	"testing"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// pausesAfter ends one agent after another, each when the last pause is over, and returns the pauses in seconds.
// A negative number is an agent that finishes, 0 a limit that names no time, and any other the seconds that one names.
func pausesAfter(ends ...float64) []float64 {
	var l lane
	var pauses []float64
	now := noon
	for _, seconds := range ends {
		result := headless.Result{End: headless.Limited}
		if seconds < 0 {
			result.End = headless.Finished
		} else if seconds > 0 {
			result.RetryAt = now.Add(time.Duration(seconds * float64(time.Second)))
		}
		l.ended(result, now)
		pause := max(0, l.pause.until.Sub(now))
		pauses = append(pauses, pause.Seconds())
		now = now.Add(pause)
	}
	return pauses
}

func TestThePauseAtALimit(t *testing.T) {
	for name, test := range map[string]struct{ ends, want []float64 }{
		"doubles up to ten minutes": {make([]float64, 12), []float64{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600}},
		"starts again":              {[]float64{0, 0, -1, 0}, []float64{1, 2, 0, 1}},
		"is the time that is named": {[]float64{3600, 0.5}, []float64{3600, 0.5}},
		"is no time years away":     {[]float64{1e8}, []float64{1}},
		"grows if that never helps": {slices.Repeat([]float64{0.5}, 8), []float64{0.5, 0.5, 0.5, 0.5, 0.5, 1, 2, 4}},
	} {
		if got := pausesAfter(test.ends...); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAgentsThatMeetOneLimitPauseOnce(t *testing.T) {
	var l lane
	for range 8 {
		l.ended(headless.Result{End: headless.Limited}, noon)
	}
	if got := l.pause.until.Sub(noon); got != firstBackoff {
		t.Errorf("the pause is %v", got)
	}
}

func TestALaneKeepsToTheAllowanceOfItsAccount(t *testing.T) {
	reset := noon.Add(time.Hour)
	sample := func(used float64, age time.Duration) *usage.Sample {
		return &usage.Sample{At: noon.Add(-age), FiveHour: &usage.Window{Used: used, ResetsAt: reset}}
	}
	for name, test := range map[string]struct {
		account     headless.Account
		stored, own *usage.Sample
		agents      int
		paused      bool
		until       time.Time
	}{
		"used up":        {account: headless.StoredAccount, stored: sample(100, 0), paused: true, until: reset},
		"maybe the same": {account: headless.UnknownAccount, stored: sample(100, 0), paused: true, until: reset},
		"old news":       {account: headless.UnknownAccount, stored: sample(100, time.Hour)},
		"another":        {account: headless.OwnAccount, stored: sample(100, 0)},
		"its own, room":  {account: headless.OwnAccount, own: sample(90, 0), agents: 1},
		"its own, full":  {account: headless.OwnAccount, own: sample(90, 0), agents: 2, paused: true},
	} {
		p := &project.Project{Main: t.TempDir(), Getenv: func(string) string { return "" }}
		p.Now = func() time.Time { return noon }
		s, err := store.InMemory(t.Context(), store.Options{Now: p.Now})
		if err != nil {
			t.Fatal(err)
		}
		if test.stored != nil {
			if err := usage.Record(t.Context(), s, *test.stored); err != nil {
				t.Fatal(err)
			}
		}
		l := lane{Traits: headless.Traits{Account: test.account}, sample: test.own, agents: test.agents}
		got, err := l.paused(t.Context(), workspace.New(p, s))
		if err != nil || (got.reason != "") != test.paused || !got.until.Equal(test.until) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		s.Close()
	}
}
