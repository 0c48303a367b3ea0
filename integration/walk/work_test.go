package walk

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/shell"
)

// The code of a package is lines in a file in its own folder. A flaw is a file there that makes a command fail.
const (
	// sharedFile is one that several packages may own.
	sharedFile = "src/shared.txt"
	// ownFlaw fails the package's own command, and standingFlaw that of its change.
	ownFlaw      = "own.flaw"
	standingFlaw = "standing.flaw"
)

func (r ref) folder() string { return "src/" + r.change + "/" + r.pkg + "/" }

func (r ref) workFile() string { return r.folder() + "work.txt" }

// subject is that of each commit of the package's work.
func (r ref) subject() string { return "Work on " + r.String() }

const checkPrefix = "! ls "

func ownCheck(pkg ref) string { return checkPrefix + pkg.folder() + ownFlaw }

func standingCheck(change string) string {
	return checkPrefix + ref{change, "*"}.folder() + standingFlaw
}

// flawsOf returns the pattern of the files that make a command fail.
func flawsOf(check string) string {
	_, pattern, _ := strings.Cut(strings.Trim(check, `"'`), checkPrefix)
	return strings.Fields(pattern)[0]
}

// addLine returns the script that edits the package's code.
func (c *clone) addLine(pkg ref) string {
	return fmt.Sprintf("mkdir -p %s && echo %s >>%s", pkg.folder(), c.unique("line"), pkg.workFile())
}

// commitWork makes a commit of the package's in a checkout. Unless it is careful, that may have a flaw.
func (c *clone) commitWork(pkg ref, dir string, careful bool) {
	script := []string{c.addLine(pkg), "rm -f " + pkg.folder() + "*.flaw"}
	owns := c.listKey(pkg, "owns")
	if !careful && (len(owns) == 0 || slices.Contains(owns, sharedFile)) && c.chance(60) {
		script = append(script, "echo "+c.unique("line")+" >"+sharedFile)
	}
	if !careful && c.chance(30) {
		script = append(script, "touch "+pkg.folder()+pick(c.team, []string{ownFlaw, standingFlaw}))
	}
	script = append(script, "git add -A src", "git commit -q -m "+shell.Quote(pkg.subject()))
	c.shIn(dir, strings.Join(script, " && "))
}

// commitOnMain is someone else's edit of a file that a package has in hand, or will have.
func (c *clone) commitOnMain(pkg ref) {
	edit := c.addLine(pkg)
	if c.chance(40) {
		edit = "echo " + c.unique("line") + " >" + sharedFile
	}
	c.sh(edit + " && git add -A src && git commit -q -m Hotfix")
}

// removeFlaws takes the change's flaws out of the main checkout, where other packages may have left them.
func (c *clone) removeFlaws(change string) {
	pattern := ref{change, "*"}.folder() + "*.flaw"
	if len(c.glob(pattern)) > 0 {
		c.sh("rm " + pattern + " && git add -A src && git commit -q -m Mend")
	}
}

// mergeInto merges a commit into a worktree, and settles each conflict for the work.
func (c *clone) mergeInto(dir, commit string) {
	c.shIn(dir, `git add -A src && git commit -q --allow-empty -m save
		git merge -q --no-edit -X ours `+commit+` >/dev/null || { git add -A && git commit -q --no-edit; }`)
}

// addWorktree makes a worktree of a person's own.
func (c *clone) addWorktree() string {
	branch := c.unique("topic-")
	dir := filepath.Join(c.root, c.name+"-"+branch)
	c.sh("git worktree add -q -b " + branch + " " + shell.Quote(dir))
	return dir
}

// removeWorktree leaves its branch.
func (c *clone) removeWorktree(dir string) { c.sh("git worktree remove --force " + shell.Quote(dir)) }

// pushBranches pushes those of the worktrees. git turns down one that another clone has moved differently.
func (c *clone) pushBranches() {
	c.trySh("git push -q origin 'refs/heads/topic-*' 'refs/heads/worktree-*'")
}

// fetchColleagues has the others push their branches, and gets those and all else that they have committed.
func (c *clone) fetchColleagues() {
	for _, other := range c.clones {
		if other != c {
			other.pushBranches()
			c.sh(fmt.Sprintf("git fetch -q ../%s '+refs/heads/*:refs/colleagues/%[1]s/*'", other.name))
		}
	}
	c.sh("git fetch -q origin")
}
