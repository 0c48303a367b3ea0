package walk

import (
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// This file is the person who does what comes before a command. They know only what a step or a refusal tells them,
// and one that they cannot act on fails the test.

var (
	dirtyCheckout = regexp.MustCompile(`(/.*) has uncommitted changes`)
	commitToMerge = regexp.MustCompile("run `git merge ([0-9a-f]+)`")
	newWorktree   = regexp.MustCompile("`(git worktree add [^`]*)`")
	notOwned      = regexp.MustCompile(`does not own: (.*?);`)
	requirementID = regexp.MustCompile(`(REQ-\d+)`)
	briefFile     = regexp.MustCompile(`/packages/(P\d+)\.md`)
)

func (c *clone) fix(s step, careful bool) {
	pkg := s.ref()
	dir := c.placeOf(s)
	says := func(words string) bool { return strings.Contains(s.Reason, words) }
	switch {
	case says("which no worktree has"):
		c.sh(submatch(newWorktree, s.Reason))
		c.seen.add("worktree added again")
	case says("is not in this clone"):
		c.fetchColleagues()
		c.seen.add("unfetched commit")
	case says("that the merge would change"):
		c.clearEdits(c.dir)
	case says("has uncommitted changes"):
		c.clearEdits(submatch(dirtyCheckout, s.Reason))
	case says("does not own"):
		c.revert(dir, strings.Split(submatch(notOwned, s.Reason), ", "))
	case says("run `git merge"):
		c.mergeInto(dir, submatch(commitToMerge, s.Reason))
	case says("revise the spec"):
		c.reviseSpec(s, s.Command)
	case says("fails without this package"):
		c.removeFlaws(s.change)
		c.sh("git add -A src && git commit -q --allow-empty -m Edits")
		c.mustRecord(s.Command)
		c.seen.add("mended main branch")
	case says("mend that on top of"):
		c.mend(s, careful)
	case says("no commit yet") && !careful && c.chance(60):
		dir = c.addWorktree()
		c.commitWork(pkg, dir, careful)
		c.mustRecord("dotclaude spec verify " + pkg.String() + " --in " + shell.Quote(dir))
	case says("no commit"):
		c.commitWork(pkg, dir, careful)
	case says("conflict marker"):
		c.resolveMarkers()
	case says("--rebase"):
		c.rebase(s.change)
	case says("spec renumber"):
		c.renumber(s.change)
	case says("`deps`"):
		c.setKey(pkg, "deps", list())
	default:
		c.fatalf("nobody knows what to do for %v", s)
	}
}

// mustRecord makes a move that may fail, but that its gate must let through.
func (c *clone) mustRecord(line string) {
	if result := c.move(line); len(result.events) == 0 {
		c.fatalf("%s recorded nothing:\n%s", line, result.output)
	}
}

func (c *clone) clearEdits(dir string) {
	commit := "git add -A src && git commit -q -m Edits"
	discard := "git checkout -q HEAD -- src && git clean -q -f -d src"
	c.shIn(dir, pick(c.team, []string{commit, discard}))
	c.seen.add("uncommitted edit")
}

// revert gives files on a branch the text that they had where it left the main one.
func (c *clone) revert(dir string, files []string) {
	c.shIn(dir, `git restore --staged --worktree --source "$(git merge-base main HEAD)" -- `+strings.Join(files, " ")+`
		git commit -q -m Revert`)
	c.seen.add("work outside owns")
}

// mend answers a review or a failed command with a commit.
func (c *clone) mend(s step, careful bool) {
	dir := c.placeOf(s)
	if strings.Contains(s.Reason, "failed with exit") {
		c.removeFlaws(s.change)
		if dir != c.dir {
			c.mergeInto(dir, "main")
		}
	}
	c.commitWork(s.ref(), dir, careful)
}

// reviseSpec rewords a requirement, and goes on with the command if the files then pass the gate.
func (c *clone) reviseSpec(s step, command string) {
	satisfies := c.listKey(s.ref(), "satisfies")
	own := lists.Filter(c.requirements(s.change), func(r requirement) bool { return slices.Contains(satisfies, r.id) })
	if len(own) > 0 {
		c.reword(pick(c.team, own))
	}
	c.move(command)
}

// decide makes a choice, and reports whether that had to go through. A revision may be refused for its files.
func (c *clone) decide(s step, careful bool) bool {
	command := s.Command
	if !careful && len(s.Choices) > 0 && c.chance(30) {
		command = pick(c.team, s.Choices)
	}
	switch {
	case strings.Contains(s.Reason, "add a brief"):
		c.addBrief(s.change, c.requirementIDs(s.change)...)
	case strings.Contains(command, "revise-spec"):
		c.reviseSpec(s, command)
		return false
	default:
		c.mustMove(command)
	}
	return true
}

// finishFiles does the writing for a step of specify or plan that has no command. The gate must refuse the files as
// they are, and the person mends the first thing that it names.
func (c *clone) finishFiles(s step) {
	result := c.move("dotclaude spec " + string(s.Kind) + " " + s.change)
	c.seen.add("refused gate")
	first, _, _ := strings.Cut(result.output[max(0, strings.Index(result.output, "refused (")):], "\n")
	pkg := ref{s.change, submatch(briefFile, first)}
	switch code := result.code(); {
	case code == "":
		c.fatalf("the gate passes, but the step has no command: %v", s)
	case code == "open-question":
		c.fillTemplate(s.change)
	case code == "duplicate-requirement":
		c.renumber(s.change)
	case code == "uncovered-requirement":
		c.addBrief(s.change, submatch(requirementID, first))
		if len(c.briefs(s.change)) == 1 && c.chance(85) {
			c.addBrief(s.change, pick(c.team, c.requirements(s.change)).id)
		}
	case code == "unknown-requirement":
		c.setKey(pkg, "satisfies", list(c.requirementIDs(s.change)...))
	case code == "unknown-dep", code == "dep-cycle":
		c.setKey(pkg, "deps", list())
	case code == "owns-overlap":
		c.setKey(pkg, "owns", list(pkg.folder()))
	case strings.Contains(first, "conflict"):
		c.resolveMarkers()
	default:
		c.fatalf("nobody knows what to do for %v, after:\n%s", s, result.output)
	}
}
