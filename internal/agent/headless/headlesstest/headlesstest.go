// Package headlesstest plays streams to a host's watcher, for the tests of each host.
package headlesstest

import (
	"os/exec"
	"reflect"
	"testing"
	"time"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/headless"
)

// Now is the time at which each stream is read.
func Now() time.Time { return time.Unix(1_800_000_000, 0) }

// Case is what a reviewer's host printed, and what must be made of it.
type Case struct {
	Lines  []string
	Exit   int
	Stderr string
	// Unhooked is a host that did not run the hooks.
	Unhooked bool
	// GivesUp says that the watcher must ask for the agent's end at the last line. It must not at any other.
	GivesUp bool
	Want    headless.Result
}

// Run plays each case to a new watcher.
func Run(t *testing.T, watch func(*testing.T, headless.Job) headless.Watcher, cases map[string]Case) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			job := headless.Job{Role: headless.Reviewer, Folder: t.TempDir()}
			if !c.Unhooked {
				greet(t, job)
			}
			watcher := watch(t, job)
			quitter, quits := watcher.(headless.Quitter)
			for i, line := range c.Lines {
				watcher.Line([]byte(line))
				if got := quits && quitter.GivesUp(); got != (c.GivesUp && i == len(c.Lines)-1) {
					t.Errorf("gives up after line %d: %t", i+1, got)
				}
			}
			if got := watcher.Result(c.Exit, c.Stderr); !reflect.DeepEqual(got, c.Want) {
				t.Errorf("\n got %+v\nwant %+v", got, c.Want)
			}
		})
	}
}

// greet runs the hook for the start of a session, as a host would.
func greet(t testing.TB, job headless.Job) {
	if err := exec.CommandContext(t.Context(), "sh", "-c", grant.Greeting(job)).Run(); err != nil {
		t.Fatal(err)
	}
}
