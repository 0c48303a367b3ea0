package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"strings"
)

const (
	items             = 1000
	openSpec, backlog = "@fission-ai/openspec@1.13.2", "backlog.md@1.52.0"
)

// peers gives each tool 1,000 open items, and times the same two jobs in each.
func (b bench) peers() {
	// npm alone gets the user's environment, for its registry settings.
	npm := exec.Command("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", b.dir, openSpec, backlog)
	npm.Stderr = os.Stderr
	check(npm.Run())
	b.sh("", "for tool in ours openspec backlog; do git init -q -b main $tool; git -C $tool commit -q --allow-empty -m Start; done")
	b.sh("openspec", "openspec init --tools none")
	b.sh("backlog", "backlog init bench --defaults --integration-mode none && backlog config set remoteOperations false && backlog task create 'Item 1'")
	task := b.sh("backlog", "cat backlog/tasks/*")
	for n := 1; n <= items; n++ {
		requirement := fmt.Sprintf("The service MUST answer request %d.\n", n)
		b.write(fmt.Sprintf("ours/.dotclaude/spec/changes/item-%d/change.md", n), fmt.Sprintf(
			"---\nschema: dotclaude-spec/2\nkind: change\nid: item-%d\nsize: trivial\nverify: true\n---\n\n### REQ-%[1]d: Answer\n\n%s", n, requirement))
		b.write(fmt.Sprintf("openspec/openspec/changes/item-%d/proposal.md", n), "## Why\n\n"+requirement)
		b.write(fmt.Sprintf("openspec/openspec/changes/item-%d/tasks.md", n), "## 1. Work\n\n- [ ] 1.1 Answer the request\n")
		b.write(fmt.Sprintf("backlog/backlog/tasks/task-%d - Item-%[1]d.md", n),
			strings.NewReplacer("TASK-1", fmt.Sprint("TASK-", n), "task-1", fmt.Sprint("task-", n), "Item 1", fmt.Sprint("Item ", n)).Replace(task)+"\n")
	}
	b.sh("ours", fmt.Sprintf("for n in $(seq %d); do dotclaude spec specify item-$n; done", items))
	b.sh("", "for tool in ours openspec backlog; do git -C $tool add -A; git -C $tool commit -qm Items; done; sync")
	log.Printf("items that each lists: dotclaude %s, OpenSpec %s, Backlog.md %s", b.sh("ours", "dotclaude spec list | grep -c planned"),
		b.sh("openspec", "openspec list | grep -c item-"), b.sh("backlog", "backlog task list --plain | grep -c Item"))

	fmt.Printf("\n| Job, at %d items | Command | ms | Times ours |\n|---|---|--:|---|\n", items)
	b.compare("What is next", 40, [][2]string{
		{"ours", "dotclaude spec next"}, {"openspec", "openspec list"}, {"openspec", "openspec status --change item-500"},
		{"backlog", "backlog task list --plain --status 'To Do'"},
	})
	b.compare("Create an item", 20, [][2]string{
		{"ours", "dotclaude spec specify new-N"}, {"openspec", "openspec new change new-N"}, {"backlog", "backlog task create new-N"},
	})
}

// compare times commands in their projects. Ours comes first. N in a command counts up.
func (b bench) compare(name string, target float64, commands [][2]string) {
	times := make([]samples, len(commands))
	for round := range 4 {
		for i, command := range commands {
			j := job{project: command[0], runs: 1}
			for run := range 6 {
				j.commands = append(j.commands, strings.ReplaceAll(command[1], "-N", fmt.Sprint("-", 6*round+run)))
			}
			times[i] = append(times[i], b.time(j)[1:]...) // the first warms the caches
		}
	}
	ours, fastest := times[0].median(), math.Inf(1)
	for i, command := range commands {
		if i > 0 {
			fastest = min(fastest, times[i].median())
		}
		fmt.Printf("| %s | `%s` | %.1f | %.0f |\n", name, command[1], times[i].median(), times[i].median()/ours)
	}
	fmt.Printf("| %s | The fastest peer | %.1f | %.0f (target %g, %s) |\n", name, fastest, fastest/ours, target, verdict(fastest/ours >= target))
}
