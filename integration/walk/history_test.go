package walk

import (
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/steps"
)

// action is something that a person may do to an open change, with how often they do it.
type action struct {
	weight int
	do     func(*clone, status)
}

var actions = []action{
	{36, (*clone).takeSomeSteps},
	{1, (*clone).driveToArchive},
	{4, (*clone).rewordSome},
	{5, onPackage((*clone).editBrief)},
	{6, onWork((*clone).commitMore)},
	{5, onWork((*clone).commitBeside)},
	{5, onWork((*clone).leaveEdit)},
	{5, onWork((*clone).loseWorktree)},
	{2, onWork((*clone).handToAgent)},
	{8, onWork((*clone).pressOn)},
	{5, onPackage((*clone).setBack)},
	{3, onPackage((*clone).grant)},
	{3, (*clone).reopenPackage},
	{2, (*clone).restate},
	{1, (*clone).dropChange},
}

// start has two clones each begin a change before they meet. Either both amend one requirement, so that the second
// to be archived needs a rebase, or both add some under the same numbers, so that one needs renumbering.
func (w *team) start(amending bool) {
	w.clones[0].begin("large", amending)
	w.clones[1].begin("medium", amending)
	w.exchange()
}

// act does one random thing in the clone.
func (c *clone) act() {
	open := c.openChanges()
	switch n := c.random.IntN(100); {
	case len(open) == 0, len(open) == 1 && n < 10:
		c.beginIfFew()
	case n < 8:
		c.share()
	case n < 28:
		c.fork(pick(c.team, open))
	default:
		c.actOn(pick(c.team, open))
	}
}

// beginIfFew keeps the team to two or three open changes, so that the clones often move the same package.
func (c *clone) beginIfFew() {
	c.pull()
	c.sync()
	if len(c.openChanges()) < 2 {
		c.begin(pick(c.team, []string{"medium", "large"}), c.chance(50))
		c.share()
	}
}

func (c *clone) actOn(change string) {
	if s := c.status(change); len(s.Steps) > 0 {
		c.someAction().do(c, s)
	}
}

// fork has two clones take a change from one point in different ways, and one of them meet both.
func (c *clone) fork(change string) {
	other := pick(c.team, lists.Filter(c.clones, func(other *clone) bool { return other != c }))
	c.push()
	other.pull()
	other.syncIfTold(change)
	c.syncIfTold(change)
	c.takeSomeSteps(c.status(change))
	if !slices.Contains(other.openChanges(), change) {
		return
	}
	if other.chance(35) {
		other.rewordSome(other.status(change))
	}
	other.actOn(change)
	c.push()
	other.share()
}

// syncIfTold takes the change's step if that is to sync, and else syncs anyway.
func (c *clone) syncIfTold(change string) {
	if slices.Contains(c.openChanges(), change) {
		if s := c.status(change).Steps[0]; s.Kind == steps.Sync {
			c.take(s, false)
			return
		}
	}
	c.sync()
}

func (c *clone) someAction() action {
	total := 0
	for _, a := range actions {
		total += a.weight
	}
	n := c.random.IntN(total)
	i := 0
	for ; n >= actions[i].weight; i++ {
		n -= actions[i].weight
	}
	return actions[i]
}

// onPackage makes an action of something done to a random open package.
func onPackage(do func(*clone, step)) func(*clone, status) {
	return func(c *clone, s status) {
		if len(s.Steps) > 1 {
			c.disturb(pick(c.team, s.Steps[1:]), do)
		}
	}
}

// onWork is onPackage for one that is doing, verified or approved. Without one, it takes the change forward.
func onWork(do func(*clone, step)) func(*clone, status) {
	return func(c *clone, s status) {
		inFlight := lists.Filter(s.Steps, func(step step) bool {
			return slices.Contains([]string{"doing", "verified", "approved"}, step.state)
		})
		if len(inFlight) == 0 {
			c.takeSomeSteps(s)
			return
		}
		c.disturb(pick(c.team, inFlight), do)
	}
}

// disturb does something to a package, and mostly takes the step that it has then.
func (c *clone) disturb(s step, do func(*clone, step)) {
	do(c, s)
	next, found := lists.Find(c.status(s.change).Steps, func(next step) bool { return next.Package == s.Package })
	if found && c.chance(80) {
		c.take(next, false)
	}
}

// share pulls, and mostly pushes and syncs too.
func (c *clone) share() {
	if c.chance(50) {
		c.commitRecords()
	}
	if c.chance(75) {
		c.push()
	} else {
		c.pull()
	}
	if c.chance(20) {
		c.pushBranches()
	}
	if c.chance(70) {
		c.sync()
		c.checkDelivered()
	}
}

// begin starts a change that adds requirements or amends one.
func (c *clone) begin(size string, amending bool) {
	change := c.unique("c")
	flags := " --size " + size + " --verify '" + standingCheck(change) + "'"
	if c.move("dotclaude spec specify "+change+flags).exit != 0 {
		c.sync()
		return
	}
	if amending {
		c.amend(change)
	}
	// Most of the walk should be about packages, so it leaves few changes as drafts.
	if c.chance(10) {
		return
	}
	c.drive(c.status(change), func(s step) bool { return s.Kind != steps.Specify && s.Kind != steps.Plan })
	for _, waiting := range lists.Filter(c.status(change).Steps, step.waitsForPackage) {
		c.take(waiting, false)
	}
}

func (c *clone) amend(change string) {
	// The first is the one that the origin began with. Changes must often amend the same, or none needs a rebase.
	amended := "REQ-1"
	if c.chance(20) {
		amended = pick(c.team, c.livingRequirements()).id
	}
	if c.move("dotclaude spec amend "+change+" "+amended).exit == 0 {
		c.reword(c.requirements(change)[0])
	}
}

// takeSomeSteps takes a few in a row, each picked at random. It seldom picks one that only waits for a package.
func (c *clone) takeSomeSteps(s status) {
	for range 1 + c.random.IntN(4) {
		if len(s.Steps) == 0 {
			return
		}
		among := lists.Filter(s.Steps, func(step step) bool { return !step.waitsForPackage() })
		if len(among) == 0 || c.chance(25) {
			among = s.Steps
		}
		next := pick(c.team, among)
		if slices.Contains([]steps.Kind{steps.Verify, steps.Review, steps.Merge}, next.Kind) && c.chance(35) {
			c.interfere(next)
			return
		}
		s = c.take(next, false)
	}
}

// interfere changes the work just before a verify, a review or a merge.
func (c *clone) interfere(s step) {
	if s.Kind == steps.Verify {
		c.disturb(s, (*clone).leaveEdit)
		return
	}
	ways := []func(*clone, step){(*clone).commitMore, (*clone).commitBeside, (*clone).pressOn, (*clone).loseWorktree}
	c.disturb(s, pick(c.team, ways))
}

// maybeRevise takes an edit through the gate in most cases.
func (c *clone) maybeRevise(change string) {
	if c.chance(65) {
		c.move("dotclaude spec " + pick(c.team, []string{"specify", "plan"}) + " " + change)
	}
}

func (c *clone) rewordSome(s status) {
	if requirements := c.requirements(s.ID); len(requirements) > 0 {
		c.reword(pick(c.team, requirements))
		c.seen.add("reworded requirement")
		c.maybeRevise(s.ID)
	}
}

func (c *clone) editBrief(s step) {
	pkg := s.ref()
	if c.text(pkg.brief()) == "" {
		return
	}
	switch c.random.IntN(5) {
	case 0:
		c.setKey(pkg, "title", c.unique("Part "))
	case 1:
		c.setKey(pkg, "owns", c.someOwns(pkg))
	case 2:
		c.setKey(pkg, "verify", ownCheck(pkg)+" && : "+c.unique("v"))
	case 3:
		c.setKey(pkg, "deps", list(pick(c.team, c.briefs(pkg.change)).pkg))
	case 4:
		c.addBrief(pkg.change, c.listKey(pkg, "satisfies")...)
	}
	c.seen.add("edited brief")
	c.maybeRevise(pkg.change)
}

func (c *clone) commitMore(s step) { c.commitWork(s.ref(), c.placeOf(s), false) }

func (c *clone) commitBeside(s step) { c.commitOnMain(s.ref()) }

func (c *clone) leaveEdit(s step) { c.shIn(c.placeOf(s), c.addLine(s.ref())) }

func (c *clone) loseWorktree(s step) {
	if dir := c.placeOf(s); dir != c.dir {
		c.removeWorktree(dir)
		c.seen.add("removed worktree")
	}
}

func (c *clone) handToAgent(s step) { c.startAgent(s.ref()) }

// pressOn makes the move that follows the package's state, whatever its step says. The gates alone must stop it.
func (c *clone) pressOn(s step) {
	if c.chance(75) {
		c.commitMore(s)
	}
	moves := map[string]string{"doing": "verify REF", "verified": "review REF approve", "approved": "merge REF"}
	c.move("dotclaude spec " + strings.Replace(moves[s.state], "REF", s.ref().String(), 1))
}

func (c *clone) setBack(s step) {
	pkg := s.ref().String()
	switch {
	case s.Kind == steps.Review || s.Kind == steps.Merge:
		decision := pick(c.team, []string{"fix-code", "revise-spec"})
		c.move("dotclaude spec review " + pkg + " reject --finding wrong --decision " + decision)
	case c.chance(65):
		c.move("dotclaude spec block " + pkg + " --note waits")
	default:
		c.move("dotclaude spec drop " + pkg + " --reason unneeded")
	}
}

// grant wants the brief to have the path afterwards, if and only if the gate passed.
func (c *clone) grant(s step) {
	pkg := s.ref()
	path := pick(c.team, []string{sharedFile, c.unique("docs/")})
	before := c.text(pkg.brief())
	result := c.move("dotclaude spec grant " + pkg.String() + " " + path)
	switch {
	case result.exit != 0 && c.text(pkg.brief()) != before:
		c.fatalf("a refused grant edited the brief of %s", pkg)
	case len(result.events) > 0 && !slices.Contains(c.listKey(pkg, "owns"), path):
		c.fatalf("%s was granted %s, and its brief is:\n%s", pkg, path, c.text(pkg.brief()))
	case len(result.events) > 0:
		c.seen.add("grant")
	}
}

// reopenPackage takes a done package back to work. Without one, it takes the change forward.
func (c *clone) reopenPackage(s status) {
	for _, pkg := range s.Packages {
		if pkg.State == "done" && c.move("dotclaude spec reopen "+s.ID+"/"+pkg.ID+" --reason more").exit == 0 {
			c.seen.add("reopened package")
			return
		}
	}
	c.takeSomeSteps(s)
}

func (c *clone) restate(s status) {
	c.renumber(s.ID)
	c.rebase(s.ID)
}

func (c *clone) dropChange(s status) {
	if c.chance(50) {
		c.move("dotclaude spec drop " + s.ID + " --reason unneeded")
	}
}
