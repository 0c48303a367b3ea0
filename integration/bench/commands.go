package main

import (
	"fmt"
	"log"

	"dotclaude/integration/fixture"
)

// The sizes of the projects, in changes.
const (
	smallSize = 10
	largeSize = 2000
)

const (
	// floorCommand reads one row of the store. Its time is the unit of the targets, a "floor".
	floorCommand = "sqlite3 .dotclaude/store.db 'SELECT id FROM changes LIMIT 1'"
	// selectOneCommand does not read the file at all, so it is shown beside the floor.
	selectOneCommand = "sqlite3 .dotclaude/store.db 'SELECT 1'"

	// growthTarget is how many times its time on the small project a command may take on the large one.
	growthTarget   = 1.3
	memoryTargetMB = 25
)

// command is one row of the table of commands.
type command struct {
	name string
	line string
	// input, if set, is the file on its stdin.
	input string
	// target is in floors.
	target float64
	// claims says that the line claims a package. That works once, so each run takes another package.
	claims bool
}

func allCommands() []command {
	return []command{
		{name: "A guard hook", line: "dotclaude hook", input: "guard.json", target: 1.5},
		{name: "`spec status`", line: "dotclaude spec status", target: 2.5},
		{name: "`spec status <id>`", line: "dotclaude spec status change-5", target: 2.5},
		{name: "`spec ready`", line: "dotclaude spec ready", target: 2.5},
		{name: "`spec runs`", line: "dotclaude spec runs", target: 2.5},
		{name: "`statusline`", line: "dotclaude statusline", input: "statusline.json", target: 2.5},
		{name: "`spec implement`, durable, with its journal line", line: claims(largeSize)[0], target: 6, claims: true},
	}
}

// claims returns the commands that claim each ready package of some of the fixture's open changes.
func claims(changes ...int) []string {
	var lines []string
	for _, n := range changes {
		for p := 5; p <= 9; p++ {
			lines = append(lines, fmt.Sprintf("dotclaude spec implement %s/P%d", fixture.ID(n), p))
		}
	}
	return lines
}

// smallProject names the small project of a round. Each round has its own, since it uses up the ready packages.
func smallProject(round int) string { return fmt.Sprint("small", round) }

// jobs returns what a round runs on the small and on the large project.
func (c command) jobs(round int) (small, large job) {
	if c.claims {
		small = job{project: smallProject(round), commands: claims(5, 10), runs: 1}
		large = job{project: "large", commands: claims(10*round+15, 10*round+20), runs: 1}
		return small, large
	}
	small = job{project: smallProject(round), commands: []string{c.line}, input: c.input, runs: 25, warmup: 3}
	large = small
	large.project = "large"
	return small, large
}

// yardstick is a command of the sqlite3 shell, with its times on this build's projects.
type yardstick struct {
	command
	small samples
	large samples
}

func (y *yardstick) time(s *site, round int) {
	small, large := y.jobs(round)
	y.small = append(y.small, s.time(small)...)
	y.large = append(y.large, s.time(large)...)
}

// timeCommands times the commands that run often, on a small and a large project.
func (b *bench) timeCommands() {
	var commands []command
	for _, c := range allCommands() {
		if b.wants(c.name) {
			commands = append(commands, c)
		}
	}
	if len(commands) == 0 {
		return
	}
	for _, s := range b.sites() {
		s.makeProject("large", largeSize)
		for round := range b.rounds {
			s.makeProject(smallProject(round), smallSize)
		}
	}
	log.Print(b.current.sh("large", `sync
		dotclaude sql "SELECT (SELECT count(*) FROM v_changes) AS changes,
			(SELECT count(*) FROM v_packages) AS packages, (SELECT count(*) FROM v_events) AS events"
		du -h .dotclaude/store.db`))

	floor := &yardstick{command: command{name: "Floor: `sqlite3` reads one row", line: floorCommand}}
	selectOne := &yardstick{command: command{name: "`sqlite3` runs `SELECT 1`", line: selectOneCommand}}
	// Each round runs every command, so that a slow moment of the machine falls on all alike.
	for round := range b.rounds {
		floor.time(b.current, round)
		selectOne.time(b.current, round)
		for _, c := range commands {
			small, large := c.jobs(round)
			for _, s := range b.turns(round) {
				b.onSmall(c).add(s, s.time(small))
			}
			for _, s := range b.turns(round) {
				b.onLarge(c).add(s, s.time(large))
			}
		}
	}
	b.printCommands(commands, floor, selectOne)
}

func (b *bench) onSmall(c command) *comparison { return b.comparison(c.name + ", small") }

func (b *bench) onLarge(c command) *comparison { return b.comparison(c.name + ", large") }

// printCommands prints this build's times against their targets.
func (b *bench) printCommands(commands []command, floor, selectOne *yardstick) {
	fmt.Print("\n| Work | Small (ms) | Large (ms) | Floors | Target | Times `SELECT 1` ")
	fmt.Printf("| Large / small (target %g) | Peak memory (target %d MB) |\n", growthTarget, memoryTargetMB)
	fmt.Println("|---|--:|--:|--:|---|--:|---|---|")
	for _, y := range []*yardstick{floor, selectOne} {
		fmt.Printf("| %s | %.1f | %.1f | | | | | |\n", y.name, y.small.median(), y.large.median())
	}
	for _, c := range commands {
		small := b.onSmall(c).median(b.current)
		large := b.onLarge(c).median(b.current)
		floors := large / floor.large.median()
		growth := large / small
		memory := b.current.peakMB("large", c.line, c.input)
		fmt.Printf("| %s | %.1f | %.1f ", c.name, small, large)
		fmt.Printf("| %.2f | %g, %s ", floors, c.target, verdict(floors <= c.target))
		fmt.Printf("| %.2f ", large/selectOne.large.median())
		fmt.Printf("| %.2f, %s ", growth, verdict(growth <= growthTarget))
		fmt.Printf("| %.0f MB, %s |\n", memory, verdict(memory <= memoryTargetMB))
	}
}
