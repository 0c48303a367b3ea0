package stress

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"dotclaude/internal/sys/lock"
)

const attemptCap = 4

// unrulyAgent goes by how the package's earlier runs ended, so that a kill changes nothing in what it does next.
const unrulyAgent = `P=${DOTCLAUDE_PACKAGE#*/} is='<>'
[ "$DOTCLAUDE_ROLE" = reviewer ] && is='='
ended=$(dotclaude sql --csv "SELECT outcome FROM v_runs WHERE package_id = '$P' AND agent $is 'dotclaude:reviewer'")
count() { echo "$ended" | grep -cE "^($1)$"; }
tried=$(count 'completed|failed')
save() { git add -A && { git diff --cached --quiet || git commit -q -m "Build $P"; }; }
work() { echo "good $1" >"$P" && save; }
verdict() { echo "{\"verdict\":\"$1\",\"reason\":\"$2\"}" >"$DOTCLAUDE_VERDICT"; }
limit_once() { [ "$(count limited)" -gt 0 ] || { echo 0.2 >"$DOTCLAUDE_RETRY_AFTER"; exit 75; }; }
hang_once() { [ "$(count timed-out)" -gt 0 ] || { setsid sleep 600 & trap '' TERM; sleep 600; }; }
case $DOTCLAUDE_ROLE:$P:$tried in
reviewer:P1:0) echo 'Looks good to me.' ;;
reviewer:P2:*) limit_once; if grep -q mended P2; then verdict approve; else verdict reject 'not mended'; fi ;;
reviewer:*) echo junk >"$P" && verdict approve ;;
*:P1:0) echo bad >P1 && save && echo 'All tests pass.' ;;
*:P1:1) echo half >P1 && kill -s KILL $$ ;;
*:P2:0) limit_once; hang_once; work ;;
*:P2:*) work mended ;;
*:P3:*) echo 'Done.' ;;
*:P[45]:*) { grep '^P' list; echo "$P"; } | sort -u >sorted && mv sorted list && work ;;
*:P6:*) grep -q good P1 && work && echo leftover >P6 ;;
*) work ;;
esac
`

// unrulySite has a planned change for unrulyAgent, with proof and independent review. P3 is never built, and P4 and
// P5 conflict in a shared file.
func unrulySite(t *testing.T) *site {
	s := newSite(t, filepath.Join(t.TempDir(), "site"))
	s.write("../agent.sh", unrulyAgent)
	s.write("list", "")
	s.addTests(strictConfig + "  list:\nrun:\n  host: command\n  command: sh \"$HOME/agent.sh\"\n  timeout: 5s\n")
	s.sh("dotclaude spec specify c --size large --type chore --verify true")
	s.write(changes+"c/change.md", frontMatter("change", "id: c", "type: chore", "size: large", "verify: true")+"# c\n")
	s.sh("rm -rf " + changes + "c/requirements && dotclaude spec specify c")
	for n := 1; n <= 6; n++ {
		id := fmt.Sprint("P", n)
		keys := []string{"owns: [" + id + "]", "verify: grep -q good " + id}
		if id == "P6" {
			keys = append(keys, "deps: [P1]")
		}
		s.writeBrief("c", id, keys...)
	}
	s.sh("dotclaude spec plan c")
	return s
}

func TestARunnerThatIsKilledEndsAsAnUndisturbedOne(t *testing.T) {
	t.Parallel()
	calm := unrulySite(t)
	printed, _ := calm.runFor(time.Hour, nil)
	want := calm.ending()
	if !strings.HasPrefix(want, "P1 done\nP2 done\nP3 doing\nP4 done\nP5 done\nP6 done\n") {
		t.Fatalf("%s\nthe undisturbed run ended with\n%s", printed, want)
	}
	choice := random(7)
	signals := []func(pid int) error{
		func(pid int) error { return syscall.Kill(pid, syscall.SIGKILL) },
		func(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) }, // with the git commands that it is running
	}
	kills, changesRun := 0, 0
	for ; kills < size(12, 200); changesRun++ {
		s := unrulySite(t)
		var transcript strings.Builder
		for killed := true; killed; {
			// Most kills come early. One in four leaves time for an agent that hangs to be ended.
			delay := time.Duration(choice.Int64N(int64(600 * time.Millisecond)))
			if choice.IntN(4) == 0 {
				delay = time.Duration(choice.Int64N(int64(12 * time.Second)))
			}
			var output string
			output, killed = s.runFor(delay, signals[choice.IntN(len(signals))])
			fmt.Fprintf(&transcript, "%s(killed after %v: %t)\n", output, delay, killed)
			if killed {
				kills++
			}
		}
		if got := s.ending(); got != want {
			t.Fatalf("%s\nended with\n%s\nwant\n%s", transcript.String(), got, want)
		}
		s.checkRebuild()
	}
	t.Logf("%d kills in the runs of %d changes", kills, changesRun)
}

// runFor runs the runner, and kills it if it is still at work after the delay.
func (s *site) runFor(delay time.Duration, kill func(pid int) error) (output string, killed bool) {
	cmd, _ := s.command(fmt.Sprint("run c --jobs 4 --attempts ", attemptCap))
	// With a pipe, Wait would also wait for whatever outlives the runner.
	log, err := os.Create(filepath.Join(s.top, "output"))
	s.check(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.check(cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = kill(cmd.Process.Pid) })
	_ = cmd.Wait() // the state says how it ended
	timer.Stop()
	// A child that was forked just before the kill has the runner's lock until it gets to its exec.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	runLock, err := lock.Acquire(ctx, s.path(".git/dotclaude/running/c.run"), nil)
	s.check(err)
	runLock.Release()
	printed, err := os.ReadFile(log.Name())
	s.check(err)
	return string(printed), !cmd.ProcessState.Exited()
}

// ending is all that must be the same however often the runner was killed.
func (s *site) ending() string {
	const attempts = "FROM v_runs WHERE agent <> 'dotclaude:reviewer' " +
		"AND outcome IN ('completed', 'failed', 'timed-out')"
	return s.query(
		"SELECT id, state FROM v_packages ORDER BY id",
		"SELECT 'attempts:', package_id, count(*) "+attempts+" AND package_id NOT IN ('P4', 'P5') GROUP BY 2",
		// These two conflict only if both begin before either is merged.
		"SELECT 'at most one conflict:', count(*) <= 3 "+attempts+" AND package_id IN ('P4', 'P5')",
		fmt.Sprint("SELECT 'over the cap:', package_id ", attempts, " GROUP BY 2 HAVING count(*) > ", attemptCap),
		"SELECT 'without an end:', id FROM v_runs WHERE outcome IN ('running', 'expired')",
	) + s.sh(`git grep '' HEAD -- list 'P*' || true; git status --short -- . ':!.dotclaude'
		git branch; git worktree list --porcelain | grep -c '^worktree '; ls .dotclaude/worktrees`) + s.processes()
}

// processes lists those that have the site's environment, once the last that was signalled has had time to go.
func (s *site) processes() string {
	var found string
	for range 100 {
		found = ""
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, file := range environments {
			environment, _ := os.ReadFile(file) // it may have ended
			if bytes.Contains(environment, []byte("HOME="+s.top+"\x00")) {
				line, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cmdline"))
				found += fmt.Sprintf("still running: %q\n", line)
			}
		}
		if found == "" {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return found
}
