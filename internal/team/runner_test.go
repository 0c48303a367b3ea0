package team

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

func TestARenewalThatWaitsForAClaimDoesNotMarkItStuck(t *testing.T) {
	runner, renewer, pkg := newRunner(t)
	var stuck atomic.Bool
	stuck.Store(true)
	renewed := make(chan error, 1)
	_, _, err := runner.Take(t.Context(), Taking{
		Package: pkg,
		Record: func(s *store.Store, id string) ([]store.Event, error) {
			if s == runner.store { // no longer the rehearsal, so the claim has the team's lock
				go func() { renewed <- renewer.Renew(t.Context(), pkg.Change, stuck.Load) }()
				time.Sleep(100 * time.Millisecond) // a renewal that asks too early has done so by now
				stuck.Store(false)
			}
			return s.Implement(t.Context(), pkg, store.Claim{ID: id})
		},
	})
	must(t, err)
	must(t, <-renewed)
	if claim := claimInNews(t, runner, pkg); claim.Stuck || claim.Renewals != 1 {
		t.Errorf("after the renewal, Stuck is %t and Renewals %d", claim.Stuck, claim.Renewals)
	}

	must(t, runner.Renew(t.Context(), pkg.Change, func() bool { return true }))
	if claim := claimInNews(t, runner, pkg); !claim.Stuck || claim.Renewals != 1 {
		t.Errorf("after the runner has left it, Stuck is %t and Renewals %d", claim.Stuck, claim.Renewals)
	}
}

func claimInNews(t *testing.T, team *Team, pkg store.Package) Seen {
	t.Helper()
	news, err := team.readNews(t.Context())
	must(t, err)
	claim, _ := news.On(pkg)
	return claim
}

// newRunner makes a clone with a remote and one planned package. It returns a team for each of a runner's goroutines.
func newRunner(t *testing.T) (runner, renewer *Team, pkg store.Package) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	remote, clone := t.TempDir(), t.TempDir()
	for _, args := range [][]string{
		{"init", "--bare", remote}, {"init", clone}, {"-C", clone, "remote", "add", "origin", remote},
	} {
		must(t, exec.CommandContext(t.Context(), "git", args...).Run())
	}
	must(t, os.Mkdir(filepath.Join(clone, project.Dir), 0o777))
	must(t, os.WriteFile(filepath.Join(clone, project.ConfigFile), []byte("team: origin\n"), 0o666))
	p, err := project.Find(clone, func(string) string { return "" }, time.Now)
	must(t, err)
	p.Unattended = true

	s, err := store.InMemory(t.Context(), store.Options{})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	spec := store.Spec{Size: store.Medium, Type: store.TypeChore, Verify: "true"}
	change, _, err := s.Begin(t.Context(), "login", "", spec)
	must(t, err)
	briefs := []store.Proposal{{ID: "P1", Brief: store.Brief{Verify: "true"}}}
	_, err = s.Revise(t.Context(), change, store.Revision{Spec: spec, Briefs: briefs})
	must(t, err)
	pkg, err = s.Package(t.Context(), change, "P1")
	must(t, err)

	runner, err = Of(p, s)
	must(t, err)
	renewer, err = Of(p, s)
	must(t, err)
	return runner, renewer, pkg
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
