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
	peerItems       = 1000
	openSpecPackage = "@fission-ai/openspec@1.13.2"
	backlogPackage  = "backlog.md@1.52.0"
)

// peerCommand is a command in one tool's project. "-N" in it counts up from run to run.
type peerCommand struct {
	project string
	line    string
}

// comparePeers gives each tool 1,000 open items, and times the same two jobs in each.
func (s *site) comparePeers() {
	s.installPeers()
	s.makePeerProjects()
	log.Printf("items that each lists: dotclaude %s, OpenSpec %s, Backlog.md %s",
		s.sh("ours", "dotclaude spec list | grep -c planned"),
		s.sh("openspec", "openspec list | grep -c item-"),
		s.sh("backlog", "backlog task list --plain | grep -c Item"))

	fmt.Printf("\n| Job, at %d items | Command | ms | Times ours |\n|---|---|--:|---|\n", peerItems)
	s.compareJob("What is next", 40, []peerCommand{
		{"ours", "dotclaude spec next"},
		{"openspec", "openspec list"},
		{"openspec", "openspec status --change item-500"},
		{"backlog", "backlog task list --plain --status 'To Do'"},
	})
	s.compareJob("Create an item", 20, []peerCommand{
		{"ours", "dotclaude spec specify new-N"},
		{"openspec", "openspec new change new-N"},
		{"backlog", "backlog task create new-N"},
	})
}

// installPeers installs the tools, and puts them on the site's PATH with the user's own, which has Node.
func (s *site) installPeers() {
	// npm alone gets the user's environment, for its registry settings.
	output(exec.Command("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", s.dir,
		openSpecPackage, backlogPackage))
	// Of two values of one variable, a command gets the last.
	path := s.path("bin") + ":" + s.path("node_modules/.bin") + ":" + os.Getenv("PATH")
	s.env = append(s.env, "PATH="+path, "DO_NOT_TRACK=1", "OPENSPEC_TELEMETRY=0", "CI=true")
}

func (s *site) makePeerProjects() {
	s.sh("", `for tool in ours openspec backlog; do
			git init -q -b main $tool
			git -C $tool commit -q --allow-empty -m Start
		done`)
	s.sh("openspec", "openspec init --tools none")
	s.sh("backlog", `backlog init bench --defaults --integration-mode none
		backlog config set remoteOperations false
		backlog task create 'Item 1'`)
	firstTask := s.sh("backlog", "cat backlog/tasks/*")
	for n := 1; n <= peerItems; n++ {
		s.writeItem(n, firstTask)
	}
	s.sh("ours", fmt.Sprintf("for n in $(seq %d); do dotclaude spec specify item-$n; done", peerItems))
	s.sh("", `for tool in ours openspec backlog; do
			git -C $tool add -A
			git -C $tool commit -qm Items
		done
		sync`)
}

// writeItem writes the nth item of each tool. firstTask is the file that Backlog.md wrote for the first.
func (s *site) writeItem(n int, firstTask string) {
	id := fmt.Sprint("item-", n)
	requirement := fmt.Sprintf("The service MUST answer request %d.\n", n)

	frontMatter := "---\nschema: dotclaude-spec/2\nkind: change\nid: " + id + "\nsize: trivial\nverify: true\n---\n"
	heading := fmt.Sprintf("\n### REQ-%d: Answer\n\n", n)
	s.write("ours/.dotclaude/spec/changes/"+id+"/change.md", frontMatter+heading+requirement)

	s.write("openspec/openspec/changes/"+id+"/proposal.md", "## Why\n\n"+requirement)
	s.write("openspec/openspec/changes/"+id+"/tasks.md", "## 1. Work\n\n- [ ] 1.1 Answer the request\n")

	renumber := strings.NewReplacer(
		"TASK-1", fmt.Sprint("TASK-", n),
		"task-1", fmt.Sprint("task-", n),
		"Item 1", fmt.Sprint("Item ", n))
	s.write(fmt.Sprintf("backlog/backlog/tasks/task-%d - Item-%[1]d.md", n), renumber.Replace(firstTask)+"\n")
}

// compareJob times commands that do one job, and prints them. Ours comes first.
// target is how many times our time the fastest peer should take.
func (s *site) compareJob(name string, target float64, commands []peerCommand) {
	const (
		rounds       = 4
		runsPerRound = 6
	)
	times := make([]samples, len(commands))
	for round := range rounds {
		for i, command := range commands {
			j := job{project: command.project, runs: 1}
			for run := range runsPerRound {
				suffix := fmt.Sprint("-", runsPerRound*round+run)
				j.commands = append(j.commands, strings.ReplaceAll(command.line, "-N", suffix))
			}
			times[i] = append(times[i], s.time(j)[1:]...) // the first warms the caches
		}
	}

	ours := times[0].median()
	fastestPeer := math.Inf(1)
	for i, command := range commands {
		ms := times[i].median()
		if i > 0 {
			fastestPeer = min(fastestPeer, ms)
		}
		fmt.Printf("| %s | `%s` | %.1f | %.0f |\n", name, command.line, ms, ms/ours)
	}
	ratio := fastestPeer / ours
	fmt.Printf("| %s | The fastest peer | %.1f | %.0f (target %g, %s) |\n",
		name, fastestPeer, ratio, target, verdict(ratio >= target))
}
