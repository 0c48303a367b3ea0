package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	runPackages = 40
	runJobs     = 8
	agentSleep  = 2 * time.Second
	// runTarget is how many times the ideal a run may take. In the ideal, only the agents take time.
	runTarget = 1.5
	// idleTarget is the percentage of a core that a runner may use while it waits.
	idleTarget = 1
	idleSpan   = 30 * time.Second
)

// sleepingAgent is both the implementer and the reviewer. It waits for as many seconds as its argument says.
const sleepingAgent = `sleep "$1"
if [ "$DOTCLAUDE_ROLE" = reviewer ]; then
	echo '{"verdict":"approve"}' >"$DOTCLAUDE_VERDICT"
else
	echo work >"${DOTCLAUDE_PACKAGE#*/}.txt" && git add -A && git commit -qm Work
fi
`

// timeRunner compares `dotclaude run` with what its agents alone take, and measures it while it has nothing to do.
func (b *bench) timeRunner() {
	const name = "`run`, 40 packages"
	if !b.wants(name) {
		return
	}
	s := b.current
	s.write("agent.sh", sleepingAgent)
	var times samples
	for round := range b.slowRounds() {
		project := fmt.Sprint("run-", round)
		s.makeRunnable(project, fmt.Sprint(`sh "$HOME/agent.sh" `, agentSleep.Seconds()))
		began := time.Now()
		s.sh(project, fmt.Sprint("dotclaude run --jobs ", runJobs))
		times = append(times, float64(time.Since(began).Milliseconds()))
	}
	b.comparison(name).add(s, times)
	ideal := (2 * runPackages * agentSleep / runJobs).Seconds()
	seconds := times.median() / 1000
	fmt.Printf("\n| `run --jobs %d` | Seconds | Ideal | Ratio (target %g) |\n|---|--:|--:|---|\n", runJobs, runTarget)
	fmt.Printf("| %d packages, each with two agents that sleep %v | %.1f | %.0f | %.2f, %s |\n",
		runPackages, agentSleep, seconds, ideal, seconds/ideal, verdict(seconds/ideal <= runTarget))

	fmt.Printf("\n| A runner that waits | Percent of a core (target %d) |\n|---|---|\n", idleTarget)
	for _, wait := range []struct{ name, project, command string }{
		{"for its agents", "run-agents", "sleep 600"},
		{"at a usage limit", "run-limit", `echo 600 >"$DOTCLAUDE_RETRY_AFTER"; exit 75`},
	} {
		s.makeRunnable(wait.project, wait.command)
		percent := s.idleShare(wait.project)
		fmt.Printf("| %s | %.2f, %s |\n", wait.name, percent, verdict(percent < idleTarget))
	}
}

// makeRunnable makes a project with a planned change of independent packages, whose agents are the command.
func (s *site) makeRunnable(project, command string) {
	s.write(project+"/.dotclaude/config.yaml", "proof: off\nrun:\n  host: command\n  command: "+command+"\n")
	s.sh(project, "git init -q -b main && dotclaude spec specify login --size large --verify true")
	change := project + "/.dotclaude/spec/changes/login/"
	s.write(change+"requirements/login.md", requirementsText)
	s.sh(project, "dotclaude spec specify login")
	for n := range runPackages {
		id := fmt.Sprint("P", 1+n)
		s.write(change+"packages/"+id+".md", fmt.Sprintf(briefText, id))
	}
	s.sh(project, "dotclaude spec plan login && git add -A && git commit -qm Plan")
}

// idleShare starts a runner, lets it settle, and returns the percentage of a core that it then uses.
func (s *site) idleShare(project string) float64 {
	cmd := exec.Command(s.path("bin/dotclaude"), "run", "--jobs", strconv.Itoa(runJobs))
	cmd.Dir = s.path(project)
	cmd.Env = s.env
	check(cmd.Start())
	time.Sleep(5 * time.Second)
	before := cpuSoFar(cmd.Process.Pid)
	time.Sleep(idleSpan)
	used := cpuSoFar(cmd.Process.Pid) - before
	check(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // an interrupted run exits with 1
	return 100 * used.Seconds() / idleSpan.Seconds()
}

// cpuSoFar returns the CPU time of a live process, with that of the children that it has waited for.
func cpuSoFar(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	stat := string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))))
	fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
	if fields[0] == "Z" {
		panic("the runner has ended, and was to wait")
	}
	ticks := 0
	for _, field := range fields[11:15] { // utime, stime, cutime and cstime
		ticks += must(strconv.Atoi(field))
	}
	return time.Duration(ticks) * tick
}
