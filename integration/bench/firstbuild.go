package main

import (
	"fmt"

	"dotclaude/integration/fixture"
)

const (
	removeStore = "rm -f .dotclaude/store.db .dotclaude/store.db-wal .dotclaude/store.db-shm"
	// buildStore is a read that does little else.
	buildStore = "dotclaude spec runs"
	// firstBuildTarget is in floors, for the large project.
	firstBuildTarget = 2500
)

func firstBuildName(size int) string { return fmt.Sprintf("First build, %d changes", size) }

// timeFirstBuilds times how long a fresh clone takes to build its store from the journals.
func (b *bench) timeFirstBuilds() {
	var sizes []int
	for _, size := range []int{largeSize / 4, largeSize / 2, largeSize} {
		if b.wants(firstBuildName(size)) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return
	}
	fmt.Print("\n| First build | Seconds | ms per change | Floors | Peak memory |\n|---|--:|--:|---|--:|\n")
	for _, size := range sizes {
		b.timeFirstBuild(size)
	}
}

func (b *bench) timeFirstBuild(size int) {
	project := fmt.Sprint("build", size)
	for _, s := range b.sites() {
		check(fixture.Write(s.path(project), size))
		s.sh(project, "sync")
	}
	row := b.comparison(firstBuildName(size))
	for round := range b.slowRounds() {
		for _, s := range b.turns(round) {
			row.add(s, s.time(job{project: project, commands: []string{buildStore}, runs: 1, prepare: removeStore}))
		}
	}

	ms := row.median(b.current)
	floor := b.current.time(job{project: project, commands: []string{floorCommand}, runs: 100, warmup: 3}).median()
	floors := fmt.Sprintf("%.0f", ms/floor)
	if size == largeSize {
		floors += fmt.Sprintf(" (target %d, %s)", firstBuildTarget, verdict(ms/floor <= firstBuildTarget))
	}
	b.current.sh(project, removeStore)
	memory := b.current.peakMB(project, buildStore, "")
	fmt.Printf("| %d changes | %.2f | %.2f | %s | %.0f MB |\n", size, ms/1000, ms/float64(size), floors, memory)
}
