package main

import (
	"fmt"
	"log"

	"dotclaude/integration/fixture"
)

const (
	smallSize, largeSize = 10, 2000
	// rounds interleaves the commands, so that a slow moment of the machine falls on all alike.
	rounds = 12
	// The floor reads one row of the file. For `SELECT 1` the shell does not read the file at all, so that is shown beside it.
	floor, bare = "sqlite3 .dotclaude/store.db 'SELECT id FROM changes LIMIT 1'", "sqlite3 .dotclaude/store.db 'SELECT 1'"
)

// work is one row of the table. target is in floors; 0 means that it has none.
type work struct {
	name, command, input string
	target               float64
}

func (b bench) speed() {
	works := []work{
		{"Floor: `sqlite3` reads one row", floor, "", 0},
		{"`sqlite3` runs `SELECT 1`", bare, "", 0},
		{"A guard hook", "dotclaude hook", "guard.json", 1.5},
		{"`spec status`", "dotclaude spec status", "", 2.5},
		{"`spec status <id>`", "dotclaude spec status change-5", "", 2.5},
		{"`spec ready`", "dotclaude spec ready", "", 2.5},
		{"`spec runs`", "dotclaude spec runs", "", 2.5},
		{"`statusline`", "dotclaude statusline", "statusline.json", 2.5},
	}
	// A claim can be made once, so each round has a small project of its own.
	sizes := map[string]int{"large": largeSize}
	for round := range rounds + 1 {
		sizes[fmt.Sprint("small", round)] = smallSize
	}
	for project, size := range sizes {
		b.project(project, size)
	}
	log.Print(b.sh("large", `sync; dotclaude sql "SELECT (SELECT count(*) FROM v_changes) AS changes, (SELECT count(*) FROM v_packages) AS packages, (SELECT count(*) FROM v_events) AS events"; du -h .dotclaude/store.db`))

	small, large := make([]samples, len(works)+1), make([]samples, len(works)+1)
	for round := range rounds {
		little := fmt.Sprint("small", round)
		for i, w := range works {
			j := job{project: little, commands: []string{w.command}, runs: 25, input: w.input, options: []string{"--warmup", "3"}}
			small[i] = append(small[i], b.time(j)...)
			j.project = "large"
			large[i] = append(large[i], b.time(j)...)
		}
		last := len(works)
		small[last] = append(small[last], b.time(job{project: little, commands: claims(5, 10), runs: 1})...)
		large[last] = append(large[last], b.time(job{project: "large", commands: claims(10*round+15, 10*round+20), runs: 1})...)
	}

	base, bareBase := large[0].median(), large[1].median()
	fmt.Print("\n| Work | Small (ms) | Large (ms) | Floors | Target | Times `SELECT 1` | Large / small (target 1.3) | Peak memory (target 25 MB) |\n|---|--:|--:|--:|---|--:|---|---|\n")
	for i, w := range append(works, work{"`spec implement`, durable, with its journal line", claims(largeSize)[0], "", 6}) {
		s, l, memory := small[i].median(), large[i].median(), b.peakMB("large", w.command, w.input)
		if w.target == 0 {
			fmt.Printf("| %s | %.1f | %.1f | | | | | |\n", w.name, s, l)
			continue
		}
		fmt.Printf("| %s | %.1f | %.1f | %.2f | %g, %s | %.2f | %.2f, %s | %.0f MB, %s |\n",
			w.name, s, l, l/base, w.target, verdict(l/base <= w.target), l/bareBase, l/s, verdict(l/s <= 1.3), memory, verdict(memory <= 25))
	}
	b.builds(base)
	b.skills()
}

func claims(changes ...int) (commands []string) {
	for _, n := range changes {
		for p := 5; p <= 9; p++ {
			commands = append(commands, fmt.Sprintf("dotclaude spec implement %s/P%d", fixture.ID(n), p))
		}
	}
	return commands
}

// project makes a project with its store, and the payloads that the host would send there.
func (b bench) project(name string, changes int) {
	check(fixture.Write(b.path(name), changes))
	b.write(name+"/guard.json", fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"agent_id":"a","agent_type":"dotclaude:implementer",
		"tool_name":"Bash","tool_input":{"command":"go test ./... && git add -A && git commit -m 'Add the handler'"}}`, b.path(name)))
	b.write(name+"/statusline.json", fmt.Sprintf(`{"session_id":"s","cwd":%q,"workspace":{"current_dir":%[1]q,"project_dir":%[1]q},
		"context_window":{"used_percentage":12,"current_usage":{"input_tokens":24000}},
		"rate_limits":{"five_hour":{"used_percentage":16,"resets_at":4102444800},"seven_day":{"used_percentage":40,"resets_at":4102444800}}}`, b.path(name)))
	b.sh(name, "dotclaude init && dotclaude statusline < statusline.json | grep -q change-")
}

func (b bench) builds(base float64) {
	fmt.Print("\n| First build | Seconds | ms per change | Floors | Peak memory |\n|---|--:|--:|---|--:|\n")
	const remove, build = "rm -f .dotclaude/store.db .dotclaude/store.db-wal .dotclaude/store.db-shm", "dotclaude spec runs"
	for _, size := range []int{largeSize / 4, largeSize / 2, largeSize} {
		project := fmt.Sprint("build", size)
		check(fixture.Write(b.path(project), size))
		b.sh(project, "sync")
		ms := b.time(job{project: project, commands: []string{build}, runs: 3, options: []string{"--prepare", remove}}).median()
		floors := fmt.Sprintf("%.0f", ms/base)
		if size == largeSize {
			floors += " (target 2500, " + verdict(ms/base <= 2500) + ")"
		}
		b.sh(project, remove)
		fmt.Printf("| %d changes | %.2f | %.2f | %s | %.0f MB |\n", size, ms/1000, ms/float64(size), floors, b.peakMB(project, build, ""))
	}
}

func (b bench) skills() {
	fmt.Print("\n| `skill list` | ms | ms per skill |\n|---|--:|--:|\n")
	for _, count := range []int{100, 1000} {
		project := fmt.Sprint("skills", count)
		b.project(project, smallSize)
		for n := range count {
			b.write(fmt.Sprintf("%s/.claude/skills/skill-%d/SKILL.md", project, n), fmt.Sprintf("---\nname: skill-%d\ndescription: Does job %[1]d.\n---\n\n# Steps\n\nDo it.\n", n))
		}
		b.sh(project, "dotclaude skill curate")
		ms := b.time(job{project: project, commands: []string{"dotclaude skill list"}, runs: 20, options: []string{"--warmup", "2"}}).median()
		fmt.Printf("| %d skills | %.1f | %.3f |\n", count, ms, ms/float64(count))
	}
}
