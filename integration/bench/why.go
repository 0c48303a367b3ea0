package main

import (
	"fmt"
	"strings"

	"dotclaude/integration/fixture"
)

// timeWhy times `why` on a file of which each line is from another commit of a long history.
func (b *bench) timeWhy() {
	const project = "why"
	rows := []command{
		{name: "`why`, one line, 20,000 commits", line: "dotclaude why file:1"},
		{name: "`why`, a file from 400 of 20,000 commits", line: "dotclaude why file"},
	}
	made := false
	for _, row := range rows {
		if !b.wants(row.name) {
			continue
		}
		if !made {
			for _, s := range b.sites() {
				s.makeLongHistory(project)
			}
			made = true
		}
		for round := range b.slowRounds() {
			for _, s := range b.turns(round) {
				b.comparison(row.name).add(s, s.time(job{project: project, commands: []string{row.line}, runs: 2}))
			}
		}
	}
}

func (s *site) makeLongHistory(project string) {
	const commits, commitsPerLine = 20000, 50
	var stream, file strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\n", 1600000000+60*i)
		stream.WriteString("data 4\nWork\n")
		if i%commitsPerLine == 0 {
			fmt.Fprintln(&file, "line", i)
			fmt.Fprintf(&stream, "M 644 inline file\ndata %d\n%s", file.Len(), file.String())
		}
	}
	s.sh("", "git init -q -b main "+project)
	s.write(project+"/.git/history", stream.String())
	s.sh(project, `git fast-import --quiet <.git/history
		git reset -q --hard
		dotclaude spec specify login --size trivial --verify true`)
}

// whyTarget is a question that may take some times as long as other work does.
type whyTarget struct {
	name, besideName string
	work, beside     job
	target           float64
}

func whyTargets() []whyTarget {
	in := func(project, line string) job {
		return job{project: project, commands: []string{line}, runs: 3, warmup: 1}
	}
	const ask = "dotclaude why " + fixture.File
	return []whyTarget{
		{
			name: "`why`, a file from 400 packages, 40,000 commits", work: in("why-long", ask),
			besideName: "`git blame`", beside: in("why-long", "git blame "+fixture.File), target: 3,
		},
		{
			name: "`why`, a package's line, 2,000 changes", work: in("why-large", ask+":2"),
			besideName: "10 changes", beside: in("why-small", ask+":2"), target: 1.5,
		},
		{
			name: "`why`, a line from no change, 2,000 changes", work: in("why-large", ask+":1"),
			besideName: "10 changes", beside: in("why-small", ask+":1"), target: 1.5,
		},
	}
}

// timeWhyTargets times how `why` grows with the commits and with the changes, under this build alone.
func (b *bench) timeWhyTargets() {
	unmade := map[string]fixture.History{
		"why-long":  {Changes: 50, Lines: 400, Commits: 40000},
		"why-small": {Changes: smallSize, Lines: 10, Commits: 100},
		"why-large": {Changes: largeSize, Lines: 10, Commits: 100},
	}
	s := b.current
	var table strings.Builder
	for _, row := range whyTargets() {
		if !b.wants(row.name) {
			continue
		}
		for _, project := range []string{row.work.project, row.beside.project} {
			if history, found := unmade[project]; found {
				check(history.Write(s.path(project)))
				s.sh(project, `dotclaude init && dotclaude why "$1":2 | grep -q 'from change-1/P1'`, fixture.File)
				delete(unmade, project)
			}
		}
		var work, beside samples
		for range b.slowRounds() {
			work = append(work, s.time(row.work)...)
			beside = append(beside, s.time(row.beside)...)
		}
		ratio := work.median() / beside.median()
		fmt.Fprintf(&table, "| %s | %.1f | %s | %.1f | %.2f | %g, %s |\n",
			row.name, work.median(), row.besideName, beside.median(), ratio, row.target, verdict(ratio <= row.target))
	}
	if table.Len() > 0 {
		fmt.Print("\n| Work | Time (ms) | Beside | Its time (ms) | Ratio | Target |\n|---|--:|---|--:|--:|---|\n")
		fmt.Print(table.String())
	}
}
