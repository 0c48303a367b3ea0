package stress

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const fleetPackages = 24

// fleetAgent builds a package as one file, which names the file of its dep. In the clone that is to be killed, the
// second builder hangs.
const fleetAgent = `P=${DOTCLAUDE_PACKAGE#*/}
if [ "$DOTCLAUDE_ROLE" = reviewer ]; then
	echo '{"verdict":"approve"}' >"$DOTCLAUDE_VERDICT"
	exit
fi
if [ "$GIT_AUTHOR_NAME" = doomed ] && ! mkdir "$HOME/first" 2>/dev/null && mkdir "$HOME/hangs" 2>/dev/null; then
	sleep 600
fi
sleep 0.2
mkdir -p parts
n=${P#P}
if [ "$n" -gt 8 ]; then echo "parts/P$((n - 8))"; else echo check.sh; fi >"parts/$P"
git add -A && git commit -qm "Build $P"
`

// fleetCheck is the standing check: each part must name a file that is there. It notes each commit that passes.
const fleetCheck = `for part in parts/*; do
	[ ! -e "$part" ] || [ -e "$(cat "$part")" ] || exit 1
done
git rev-parse HEAD >>"$HOME/passed"
`

func TestThreeRunnersFinishOneChangeDespiteAKillAndAnOutage(t *testing.T) {
	s := teamSite(t, "proof: off\nrun:\n  host: command\n  command: sh \"$HOME/agent.sh\"\n  lease: 4s\n")
	s.write("../agent.sh", fleetAgent)
	s.write("check.sh", fleetCheck)
	var briefs [][]string
	for n := 1; n <= fleetPackages; n++ {
		keys := []string{fmt.Sprintf("owns: [parts/P%d]", n), fmt.Sprintf("verify: test -s parts/P%d", n)}
		if n > 8 {
			keys = append(keys, fmt.Sprintf("deps: [P%d]", n-8))
		}
		briefs = append(briefs, keys)
	}
	s.planChore("c", "sh check.sh", briefs...)
	s.sh("git add -A && git commit -qm Plan && git push -q origin main")
	plan := strings.TrimSpace(s.sh("git rev-parse HEAD"))
	origin := filepath.Join(s.top, "origin")
	// An outage takes the link away. To move the repository under a push could leave a lock file in it.
	s.sh("git -C ../origin config receive.denyNonFastForwards true && mv ../origin ../real && ln -s real ../origin")
	doomed := s.clone("doomed", origin)
	clones := []*site{doomed, s.clone("second", origin), s.clone("third", origin)}

	killed := doomed.startRunner(t)
	waitFor(t, "an agent that hangs", func() bool { return exists(filepath.Join(s.top, "hangs")) })
	survivors := []*runner{clones[1].startRunner(t), clones[2].startRunner(t)}
	landed := func() int { return strings.Count(s.sh("git -C ../origin log --format=%s main"), "Record the merge") }
	waitFor(t, "a merge by each runner", func() bool {
		return killed.said("merged as") && survivors[0].said("merged as") && survivors[1].said("merged as")
	})
	s.check(syscall.Kill(-killed.cmd.Process.Pid, syscall.SIGKILL))
	_ = killed.cmd.Wait()

	// The hanging package and those that wait for it cannot land before its lease has run out.
	if landed() == fleetPackages {
		t.Fatal("all has landed before the outage")
	}
	s.check(os.Rename(origin, origin+".away"))
	waitFor(t, "both runners to miss the remote", func() bool {
		return survivors[0].said("cannot be reached") && survivors[1].said("cannot be reached")
	})
	time.Sleep(5 * time.Second) // longer than a lease
	s.check(os.Rename(origin+".away", origin))

	for _, r := range survivors {
		r.wantSuccess(t)
	}
	if !survivors[0].said("has stopped renewing it") && !survivors[1].said("has stopped renewing it") {
		t.Error("no claim of the killed runner's has lapsed")
	}
	doomed.startRunner(t).wantSuccess(t)

	s.sh("git pull -q --ff-only origin main && dotclaude sync && dotclaude spec validate --strict --since " + plan +
		" --require done,verified,reviewed")
	s.checkFirstParents(t, plan)
	const states = "SELECT id, state, proven, (SELECT group_concat(e.id) FROM v_events e " +
		"WHERE e.package_id = p.id AND e.state = 'done') FROM v_packages p ORDER BY id"
	want := s.query(states)
	if strings.Count(want, " done 1 ") != fleetPackages || strings.Contains(want, ",") {
		t.Fatalf("not each package is done once:\n%s", want)
	}
	for _, c := range clones {
		if dirty := c.sh("git status --porcelain && git pull -q --ff-only && dotclaude sync >/dev/null"); dirty != "" {
			t.Errorf("%s is left with\n%s", c.top, dirty)
		}
		if got := c.query(states) + c.query("SELECT * FROM v_claims"); got != want {
			t.Errorf("%s has\n%s\nwant\n%s", c.top, got, want)
		}
	}
}

// checkFirstParents wants one merge of each package, which the standing check saw, and that check to pass everywhere.
func (s *site) checkFirstParents(t *testing.T, plan string) {
	passed := s.sh("cat ../passed")
	merges := map[string]int{}
	for line := range strings.Lines(s.sh("git log --first-parent --format='%H %s' " + plan + "..")) {
		commit, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(subject, "Merge c/") {
			merges[subject]++
			if !strings.Contains(passed, commit) {
				t.Errorf("the standing check never ran on %s", line)
			}
		} else if files := s.sh("git diff --name-only " + commit + "^ " + commit + " -- ':!.dotclaude'"); files != "" {
			t.Errorf("%s is no merge, and changes %s", line, files)
		}
		s.sh("git checkout -q " + commit + " && sh check.sh")
	}
	s.sh("git checkout -q main")
	for n := 1; n <= fleetPackages; n++ {
		if count := merges[fmt.Sprint("Merge c/P", n)]; count != 1 {
			t.Errorf("P%d has landed %d times", n, count)
		}
	}
}

// runner is `dotclaude run --push` in one clone.
type runner struct {
	cmd *exec.Cmd
	log string
}

func (s *site) startRunner(t *testing.T) *runner {
	log, err := os.CreateTemp(s.top, "log")
	s.check(err)
	defer log.Close()
	cmd, _ := s.command("run c --push --jobs 2")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.check(cmd.Start())
	r := &runner{cmd: cmd, log: log.Name()}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it has ended, unless the test has failed
		if t.Failed() {
			t.Logf("%s:\n%s", r.log, r.output())
		}
	})
	return r
}

func (r *runner) output() string {
	text, _ := os.ReadFile(r.log)
	return string(text)
}

func (r *runner) said(text string) bool { return strings.Contains(r.output(), text) }

func (r *runner) wantSuccess(t *testing.T) {
	timer := time.AfterFunc(10*time.Minute, func() { _ = r.cmd.Process.Kill() })
	defer timer.Stop()
	if err := r.cmd.Wait(); err != nil {
		t.Fatalf("%s: %v", r.log, err)
	}
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
