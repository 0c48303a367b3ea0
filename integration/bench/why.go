package main

import (
	"fmt"
	"strings"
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
