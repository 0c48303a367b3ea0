package main

import (
	"fmt"

	"dotclaude/integration/fixture"
)

const (
	hugeSize = 10 * largeSize
	// hugeMemoryTarget is in MB.
	hugeMemoryTarget = 300
	// linearTarget is how many times as long a change may take in the huge project. It allows for the noise of one run.
	linearTarget = 1.25
)

// timeHistory times the commands that look at all changes.
func (b *bench) timeHistory() {
	b.timeBesideGitStatus()
	b.timeHugeProject()
}

func (b *bench) timeBesideGitStatus() {
	const project = "history"
	s := b.current
	made := false
	for _, row := range []struct {
		name, line string
		target     float64
	}{
		{"`sync`, nothing new, 2,000 changes", "dotclaude sync", 4},
		{"`validate --strict --since`, one of 2,000 changes", "dotclaude spec validate --strict --since main", 10},
	} {
		if !b.wants(row.name) {
			continue
		}
		if !made {
			s.makeBranch(project)
			fmt.Print("\n| Work | ms | `git status` (ms) | Ratio |\n|---|--:|--:|---|\n")
			made = true
		}
		var ours, status samples
		for range b.slowRounds() {
			ours = append(ours, s.time(job{project: project, commands: []string{row.line}, runs: 2, warmup: 1})...)
			status = append(status, s.time(job{project: project, commands: []string{"git status"}, runs: 4})...)
		}
		b.comparison(row.name).add(s, ours)
		ratio := ours.median() / status.median()
		fmt.Printf("| %s | %.0f | %.0f | %.1f (target %g, %s) |\n",
			row.name, ours.median(), status.median(), ratio, row.target, verdict(ratio <= row.target))
	}
}

// makeBranch commits a large project, and then one more change on a branch.
func (s *site) makeBranch(project string) {
	check(fixture.Write(s.path(project), largeSize+1))
	s.sh(project, `dotclaude init
		git config gc.auto 0
		git add -A -- . ":!*/$1.md" ":!*/$1-*.jsonl" ":!*-$1/*"
		git commit -qm History
		git switch -qc work
		git add -A
		git commit -qm Change
		dotclaude sync
		git status --short`, fixture.ID(largeSize+1))
}

// timeHugeProject runs each command once at each size, since a run takes about a minute.
func (b *bench) timeHugeProject() {
	s := b.current
	made := false
	for _, row := range []command{
		{name: "`validate`, 20,000 changes", line: "dotclaude spec validate"},
		{name: "The first `sync`, with its build, 20,000 changes", line: "dotclaude sync"},
	} {
		if !b.wants(row.name) {
			continue
		}
		if !made {
			check(fixture.Write(s.path("tenth"), largeSize))
			check(fixture.Write(s.path("huge"), hugeSize))
			fmt.Print("\n| Work | CPU (s) | For each change, beside 2,000 | Peak memory |\n|---|--:|---|---|\n")
			made = true
		}
		tenth, _ := s.cpuAndMemory("tenth", row.line)
		ms, memory := s.cpuAndMemory("huge", row.line)
		b.comparison(row.name+", CPU time").add(s, samples{ms})
		growth := (ms / hugeSize) / (tenth / largeSize)
		fmt.Printf("| %s | %.1f | %.2f (target %g, %s) | %.0f MB (target %d, %s) |\n", row.name, ms/1000,
			growth, linearTarget, verdict(growth <= linearTarget),
			memory, hugeMemoryTarget, verdict(memory <= hugeMemoryTarget))
	}
}

// cpuAndMemory runs a command once, and returns its milliseconds of CPU and its peak in MB.
func (s *site) cpuAndMemory(project, command string) (ms, memory float64) {
	ms = s.cpuTime(project, "env time -f %M -o ../memory "+command)
	must(fmt.Sscan(s.sh(project, "cat ../memory"), &memory))
	return ms, memory / 1024
}
