package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const (
	mergeFiles = 100_000
	// mergeTarget is how many times the CPU time of `git merge` a merge may take, once the scratch checkout exists.
	mergeTarget = 4
)

// timeMerges compares the CPU time of `spec merge` in a large repository with that of `git merge` on the same commits.
func (b *bench) timeMerges() {
	const name = "`spec merge`, 100,000 files"
	if !b.wants(name) {
		return
	}
	const project = "many-files"
	s := b.current
	rounds := b.slowRounds()
	s.makeLargeRepository(project, 1+rounds)

	s.approve(project, "P1")
	first := s.cpuTime(project, "dotclaude spec merge P1")
	var ours, plain samples
	for round := range rounds {
		id := fmt.Sprint("P", 2+round)
		s.approve(project, id)
		plain = append(plain, s.cpuTime(project, "git merge -q --no-ff --no-edit "+id))
		s.sh(project, "git reset -q --keep HEAD^")
		ours = append(ours, s.cpuTime(project, "dotclaude spec merge "+id))
	}
	b.comparison(name+", CPU time").add(s, ours)

	ratio := ours.median() / plain.median()
	fmt.Printf("\n| CPU time, with children | First (ms) | Later (ms) | `git merge` (ms) | Ratio (target %d) |\n",
		mergeTarget)
	fmt.Printf("|---|--:|--:|--:|---|\n| %s | %.0f | %.0f | %.0f | %.2f, %s |\n",
		name, first, ours.median(), plain.median(), ratio, verdict(ratio <= mergeTarget))
}

// makeLargeRepository makes a repository with 100 files in each folder, and a planned change with so many packages.
func (s *site) makeLargeRepository(project string, packages int) {
	for n := range mergeFiles {
		s.write(fmt.Sprintf("%s/src/%d/%d/%d.txt", project, n/10_000, n/100, n), fmt.Sprintln(n%1000))
	}
	s.sh(project, `git init -q -b main
		git config gc.auto 0
		git add -A
		git commit -qm Start
		dotclaude spec specify login --size large --verify true`)
	change := project + "/.dotclaude/spec/changes/login/"
	s.write(change+"requirements/login.md", requirementsText)
	s.sh(project, "dotclaude spec specify login")
	for n := range packages {
		id := fmt.Sprint("P", 1+n)
		s.write(change+"packages/"+id+".md", fmt.Sprintf(briefText, id))
	}
	s.sh(project, `dotclaude spec plan login
		git add -A
		git commit -qm Plan
		git worktree add -q --detach ../work`)
}

// approve takes a package up to its review, with one new file on a branch of its name.
func (s *site) approve(project, id string) {
	s.sh(project, `dotclaude spec implement $1
		(cd ../work && git switch -q -c $1 main && echo work >$1.txt && git add $1.txt && git commit -qm Work)
		dotclaude spec verify $1 --in ../work
		dotclaude spec review $1 approve
		git status --short`, id)
}

// cpuTime runs a command once, and returns the milliseconds of CPU that it and all its children took.
func (s *site) cpuTime(project, command string) float64 {
	check(os.MkdirAll(s.path("tmp"), 0o777))
	cmd := exec.Command("sh", append([]string{"-c", `exec "$@"`, "sh"}, strings.Fields(command)...)...)
	cmd.Dir = s.path(project)
	cmd.Env = append([]string{"TMPDIR=" + s.path("tmp")}, s.env...)
	output(cmd)
	return 1000 * (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}
