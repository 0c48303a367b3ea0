package walk

import (
	"regexp"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/steps"
)

// maxSteps bounds the way to the archive. A package that nothing sends back takes five.
const maxSteps = 120

func (c *clone) driveToArchive(s status) { c.drive(s, func(step) bool { return false }) }

// drive has a careful person take the change's steps, until it is archived or its own step is one to stop at.
func (c *clone) drive(s status, stopAt func(step) bool) {
	c.logf("%s: sees %s through", c.name, s.ID)
	change := s.ID
	for range maxSteps {
		if len(s.Steps) == 0 || stopAt(s.Steps[0]) {
			return
		}
		s = c.take(c.movableStep(s, nil), true)
		if s.ID != change {
			s = c.status(change)
		}
	}
	c.fatalf("%d steps did not take %s to the archive; the next are %v", maxSteps, change, s.Steps)
}

var changeOfPackage = regexp.MustCompile(`(c\d+)/P\d+`)

// movableStep returns a step of the change that does not wait for a package. If all do, it follows one to the change
// that holds a path. visited has the changes that led here.
func (c *clone) movableStep(s status, visited []string) step {
	movable := lists.Filter(s.Steps, func(step step) bool { return !step.waitsForPackage() })
	if len(movable) > 0 {
		return pick(c.team, movable)
	}
	visited = append(visited, s.ID)
	for _, waiting := range s.Steps {
		for _, match := range changeOfPackage.FindAllStringSubmatch(waiting.Reason, -1) {
			if !slices.Contains(visited, match[1]) {
				return c.movableStep(c.status(match[1]), visited)
			}
		}
	}
	c.fatalf("every step of %v waits: %v", visited, s.Steps)
	return step{}
}

// finish ends a walk. The clones must agree on the history that it left, and again when one of them has taken each
// open change up to its archive. Then all archive, and must write the same. It returns the clone that moved last.
func (w *team) finish() (last *clone) {
	w.exchange()
	w.checkAgreement(w.cloneOrigin("fresh"))

	driver := pick(w, w.clones)
	for _, change := range driver.openChanges() {
		driver.drive(driver.status(change), func(s step) bool { return s.Kind == steps.Archive })
	}
	w.exchange()
	fresh := w.cloneOrigin("last")
	w.checkAgreement(fresh)
	for _, change := range driver.openChanges() {
		w.checkArchives(change, fresh)
	}
	// An archive can leave another change's amendment on an old base.
	for _, change := range driver.openChanges() {
		driver.driveToArchive(driver.status(change))
	}
	return w.reopenInEveryClone(driver)
}
