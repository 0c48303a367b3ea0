//go:build host

package host

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// onEachHost runs a test on a change with two packages.
func onEachHost(t *testing.T, test func(rig *runRig, host string)) {
	for _, host := range []string{"claude", "codex"} {
		t.Run(host, func(t *testing.T) {
			test(newRunRig(t, "host: "+host, "hash", "session"), host)
		})
	}
}

// passes scripts a package that is built and approved at the first try.
func (r *runRig) passes(number int, part string) {
	r.agents.next(fmt.Sprint("build P", number), builds(number, part))
	r.agents.next(fmt.Sprint("review P", number), verdict("approve"))
}

func TestAWrongKeyStopsTheRunAndIsNoAttempt(t *testing.T) {
	onEachHost(t, func(rig *runRig, host string) {
		rig.agents.next("build P1", turn{status: http.StatusUnauthorized})
		began := time.Now()
		_, err := rig.run("--jobs", "1", "--attempts", "1")
		// Left alone, Claude Code retries for three minutes.
		if took := time.Since(began); took > time.Minute {
			rig.t.Errorf("the run took %s to stop", took)
		}
		rig.Contains(fmt.Sprint(err), "exit status 1", "the host `"+host+"` can run no agent", "401")
		rig.Equal(rig.SQL("select package_id, outcome from v_runs"), "P1|not-started")

		rig.passes(1, "hash")
		rig.passes(2, "session")
		rig.mustRun("--attempts", "1")
		rig.nothingIsLeft()
	})
}

func TestAnOverloadIsNoAttempt(t *testing.T) {
	onEachHost(t, func(rig *runRig, host string) {
		rig.Env = append(rig.Env, "CLAUDE_CODE_MAX_RETRIES=0") // its own tries take minutes
		statuses := map[string]int{"claude": statusOverloaded, "codex": http.StatusServiceUnavailable}
		overloaded := turn{status: statuses[host]}
		rig.agents.next("build P1", overloaded)
		rig.agents.next("review P1", overloaded)
		rig.passes(1, "hash")
		rig.passes(2, "session")
		rig.mustRun("--attempts", "1")
		rig.Equal(rig.runsOf("P1"), fmt.Sprintf("implementer %[1]s limited 0\nimplementer %[1]s completed 220\n"+
			"reviewer %[1]s limited 0\nreviewer %[1]s completed 110", host))
	})
}

func TestABudgetStartsNoAgentOnceItIsSpent(t *testing.T) {
	rig := newRunRig(t, "host: claude", "hash", "session")
	rig.passes(1, "hash")
	rig.passes(2, "session")
	// The first agent costs more than this. The second time round, only the store knows that.
	for range 2 {
		events, err := rig.run("--jobs", "1", "--budget", "0.0001")
		rig.Contains(fmt.Sprint(err), "exit status 1")
		rig.Contains(events.Get(`#(event=="result").needs`).Raw, "the budget is $0.0001")
		rig.Equal(rig.SQL("select package_id, outcome, dollars from v_runs"), "P1|completed|0.0006")
		rig.Equal(rig.SQL(packageStates), "P1 verified, P2 planned")
	}
	rig.mustRun("--budget", "1")

	_, err := rig.run("--budget", "1", "--host", "codex")
	rig.Contains(fmt.Sprint(err), "no-cost")
}

func TestAnOldSampleDoesNotHoldAnAPIKeyToOneAgent(t *testing.T) {
	rig := newRunRig(t, "host: claude", "hash", "session")
	rig.SQL("insert into usage_samples (at, five_hour_used) " +
		"values (strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-1 day'), 42)")
	// The first agent cannot finish until the second has started.
	secondStarted := make(chan struct{})
	started := sync.OnceFunc(func() { close(secondStarted) })
	t.Cleanup(started)
	rig.agents.next("build P1", runs("git status"), runs("git log"), turn{from: func() turn {
		<-secondStarted
		return builds(1, "hash")
	}})
	rig.agents.next("build P2", turn{from: func() turn {
		started()
		return builds(2, "session")
	}})
	rig.agents.next("review P1", verdict("approve"))
	rig.agents.next("review P2", verdict("approve"))

	events := rig.mustRun()

	rig.Contains(events.Get(`#(event=="wait").message`).Str, "the allowance is 1")
	rig.Equal(rig.SQL("select five_hour_used is null and seven_day_used is null from v_usage order by at"), "0\n1")
}

func TestRunWorksOnOlderVersionsOfClaude(t *testing.T) {
	for _, version := range olderVersions() {
		t.Run(version, func(t *testing.T) {
			rig := newRunRig(t, "host: claude", "hash")
			rig.passes(1, "hash")
			path := "PATH=" + filepath.Join(os.Getenv(binVariable), version) + ":" + rig.Sh("echo $PATH")
			rig.Env = append(rig.Env, path)
			rig.Contains(rig.Sh("claude --version"), version)
			rig.mustRun()
			rig.Equal(rig.SQL("select outcome, billed_tokens > 0, dollars > 0 from v_runs"),
				"completed|1|1\ncompleted|1|1")
		})
	}
}
