//go:build host

package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// holdChecks makes `prepare` wait until it is let go, and lets the Bash tool wait only briefly.
func (r *Rig) holdChecks() {
	r.Env = append(r.Env, "BASH_DEFAULT_TIMEOUT_MS=2000", "BASH_MAX_TIMEOUT_MS=2000")
	gate := filepath.Join(r.Project, ".git/gate")
	const prepare = "prepare: touch %[1]s.reached; until rm %[1]s.open 2>/dev/null; do sleep 0.1; done\n"
	r.Write(".dotclaude/config.yaml", fmt.Sprintf(prepare, gate))
	r.Sh("git add -A && git commit -qm 'Hold the checks'")
}

// whileHeld reads the steps once a check waits, lets that check go on, and ends the turn.
// It runs on the server's goroutine, which must not end the test. A failure shows as wrong steps.
func (r *Rig) whileHeld(steps *string) Reply {
	return Reply{From: func(*Request) Reply {
		*steps, _ = r.Try("sh", "-c",
			"until rm .git/gate.reached; do sleep 0.1; done; dotclaude spec status login --json")
		_ = os.WriteFile(filepath.Join(r.Project, ".git/gate.open"), nil, 0o644)
		return Say("It runs.")
	}}
}

func TestALongVerifyAndMergeGoOnInTheBackground(t *testing.T) {
	for _, sandboxed := range []bool{false, true} {
		t.Run(fmt.Sprint("sandboxed=", sandboxed), func(t *testing.T) {
			rig := newShop(t)
			if sandboxed {
				rig.sandboxOn("")
			}
			rig.holdChecks()
			rig.planLogin("hash")
			worktree := rig.workOnBranch(writeHash)

			// The skill's own grant is all the permission that there is.
			var steps string
			rig.Script("verify", Bash("dotclaude spec verify login/P1 --in "+worktree), rig.whileHeld(&steps))
			rig.Prompt("/dotclaude:implement login @@verify")
			rig.Contains(steps, `"package":"P1","kind":"wait","reason":"a verify of it is running"`)
			rig.Equal(rig.SQL(packageStates), "P1 verified")

			rig.Sh("dotclaude spec review login/P1 approve")
			rig.Script("merge", Bash("dotclaude spec merge login/P1"), rig.whileHeld(&steps))
			rig.Prompt("/dotclaude:merge login @@merge")
			rig.Contains(steps, `"package":"P1","kind":"wait","reason":"a merge of it is running"`)
			rig.Equal(rig.SQL(packageStates), "P1 done")

			for _, script := range []string{"verify", "merge"} {
				rig.Contains(rig.Sent(script), "moved to the background", "still running after 1h 59m", "(exit code 0)")
			}
		})
	}
}

func TestALongVerifyWakesAnInteractiveSession(t *testing.T) {
	rig := newShop(t)
	rig.sandboxOn("")
	rig.holdChecks()
	rig.planLogin("hash")
	worktree := rig.workOnBranch(writeHash)
	var steps string
	rig.Script("verify", Bash("dotclaude spec verify login/P1 --in "+worktree), rig.whileHeld(&steps))
	rig.Interactive().Type("/dotclaude:implement login @@verify")
	rig.Await("the notification", func() bool { return strings.Contains(rig.Sent(), "(exit code 0)") })
	rig.Contains(rig.Sent("verify"), "moved to the background")
	rig.Contains(steps, "a verify of it is running")
	rig.Equal(rig.SQL(packageStates), "P1 verified")
}

func TestAnAgentsLongDryRunGoesOnInTheBackground(t *testing.T) {
	rig := newShop(t)
	rig.holdChecks()
	rig.planLogin("hash")
	var steps string
	// One call, since any call may outlast the lowered limit.
	work := "git merge -q --ff-only main && " + writeHash + " && git add -A && git commit -qm Hash && " +
		"dotclaude spec verify login/P1 --dry-run --in ."
	rig.Script("hash", Bash(work), rig.afterRequests("main", 2, Say("It runs.")))
	rig.Script("main", calls(agentFor("implementer", "P1", "hash")), Say("Started."), rig.whileHeld(&steps))
	// Under -p, the host does not wait for the background command of an agent.
	rig.Interactive(AllowAll).Type("@@main")
	rig.AwaitRequests("hash", 3)
	rig.Contains(rig.Sent("hash"), "moved to the background", "(exit code 0)")
	rig.Contains(steps, "a verify of it is running")
}
