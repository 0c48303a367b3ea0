package walk

import (
	"slices"

	"dotclaude/internal/view/steps"
)

// settleOn gives every clone the driver's files. The others may have archived some of the same changes.
func (w *team) settleOn(driver *clone) {
	driver.push()
	for _, c := range w.clones {
		c.sh(`git add -A && git commit -q --allow-empty -m save && git fetch -q origin
			git merge -q --no-edit -X theirs origin/main >/dev/null || { git add -A && git commit -q --no-edit; }
			git restore --source origin/main --staged --worktree .dotclaude/spec/specs`)
	}
	w.exchange()
}

// reopenInEveryClone has one clone reopen an archived change, while another reopens a package of it or knows nothing.
// All must agree afterwards, and the change must get to the archive again with what it delivers. It returns
// the clone that did that.
func (w *team) reopenInEveryClone(driver *clone) (last *clone) {
	w.settleOn(driver)
	for _, change := range driver.changes("state = 'archived'") {
		before := driver.livingRequirements()
		if result := driver.move("dotclaude spec reopen " + change + " --reason feedback"); result.exit != 0 {
			if result.code() != "stale-base" {
				driver.fatalf("reopen %s: %s", change, result.output)
			}
			continue
		}
		// Archiving again at once must give the same living requirements, in whatever order. A package or an edit that
		// a fork has left open is finished on the way, and may deliver other wordings.
		reopened := driver.status(change)
		hasWorkLeft := len(reopened.Steps) > 1 || reopened.Steps[0].Kind != steps.Archive
		if hasWorkLeft {
			before = driver.livingRequirements()
		}
		driver.driveToArchive(reopened)
		after := driver.livingRequirements()
		isLost := func(r requirement) bool {
			isKept := func(a requirement) bool { return a == r || (hasWorkLeft && a.id == r.id) }
			return !slices.ContainsFunc(after, isKept)
		}
		if (len(after) != len(before) && !hasWorkLeft) || slices.ContainsFunc(before, isLost) {
			driver.fatalf("a reopen and an archive of %s turned %v into %v", change, before, after)
		}
		driver.mustMove("dotclaude spec reopen " + change + " --reason again")
		other := pick(w, w.clones)
		if other != driver {
			other.move("dotclaude spec reopen " + change + "/P1 --reason feedback")
		}
		w.exchange()
		w.checkAgreement(w.cloneOrigin("reopened"))
		if !slices.Contains(other.openChanges(), change) {
			other.fatalf("%s is not open after its reopen", change)
		}
		other.driveToArchive(other.status(change))
		other.checkRebuilt(change)
		w.seen.add("reopened archive")
		return other
	}
	return driver
}
