package main

import "fmt"

func skillListName(count int) string { return fmt.Sprintf("`skill list`, %d skills", count) }

// timeSkillList times `skill list` on libraries of two sizes.
func (b *bench) timeSkillList() {
	var counts []int
	for _, count := range []int{100, 1000} {
		if b.wants(skillListName(count)) {
			counts = append(counts, count)
		}
	}
	if len(counts) == 0 {
		return
	}
	fmt.Print("\n| `skill list` | ms | ms per skill |\n|---|--:|--:|\n")
	for _, count := range counts {
		project := fmt.Sprint("skills", count)
		for _, s := range b.sites() {
			s.makeProjectWithSkills(project, count)
		}
		row := b.comparison(skillListName(count))
		list := job{project: project, commands: []string{"dotclaude skill list"}, runs: 5, warmup: 1}
		for round := range b.rounds {
			for _, s := range b.turns(round) {
				row.add(s, s.time(list))
			}
		}
		ms := row.median(b.current)
		fmt.Printf("| %d skills | %.1f | %.3f |\n", count, ms, ms/float64(count))
	}
}

func (s *site) makeProjectWithSkills(project string, count int) {
	s.makeProject(project, smallSize)
	for n := range count {
		text := fmt.Sprintf("---\nname: skill-%d\ndescription: Does job %[1]d.\n---\n\n# Steps\n\nDo it.\n", n)
		s.write(fmt.Sprintf("%s/.claude/skills/skill-%d/SKILL.md", project, n), text)
	}
	s.sh(project, "dotclaude skill curate")
}
