package walk

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

// oracle knows what was delivered without asking the store. When a verify, an approval or a merge passes, it notes
// the wording that the package's requirements have in that clone's files.
type oracle struct {
	// events has all that any clone recorded, by id.
	events map[string]event
	// lines has the journal lines that were read already.
	lines map[string]bool
	// passed has, for each wording, the moves that passed with it.
	passed map[wording][]event
	// merged has the changes of which some clone has merged a package.
	merged map[string]bool
	// rebasedFrom has, for the result of a clean rebase, the wordings that it stands for.
	rebasedFrom map[wording][]wording
}

// wording is the text of a requirement in a change.
type wording struct{ change, name, text string }

// event is what the walk uses of a journal line.
type event struct {
	ID, After, Package, Move, State, SHA, Branch, Merged string
	InPlace                                              bool `json:"in_place"`
	Conflicts                                            []string

	change string
}

func (e event) ref() ref { return ref{e.change, e.Package} }

func newOracle() *oracle {
	return &oracle{
		events:      map[string]event{},
		lines:       map[string]bool{},
		passed:      map[wording][]event{},
		merged:      map[string]bool{},
		rebasedFrom: map[wording][]wording{},
	}
}

// newEvents returns the lines of the clone's journals that no clone had before.
func (c *clone) newEvents() []event {
	var added []event
	for _, file := range c.glob(".dotclaude/spec/journal/*.jsonl") {
		change, _, _ := strings.Cut(path.Base(file), "-")
		for line := range strings.Lines(c.text(file)) {
			if c.oracle.lines[line] {
				continue
			}
			c.oracle.lines[line] = true
			e := event{change: change}
			c.check(json.Unmarshal([]byte(line), &e))
			if _, known := c.oracle.events[e.ID]; !known && e.ID != "" {
				c.oracle.events[e.ID] = e
				added = append(added, e)
			}
		}
	}
	return added
}

// beforeMove returns the main checkout's commit if the command line may move it, or else its name.
func (c *clone) beforeMove(line string) string {
	if strings.Contains(line, "spec merge") {
		return c.git("rev-parse", "HEAD")
	}
	return "HEAD"
}

// witness takes note of an event that this clone has just recorded. head is the main checkout's commit before it.
func (c *clone) witness(e event, head string) {
	if situation := situationOf(e); situation != "" {
		c.seen.add(situation)
	}
	passes := map[string]string{"verify": "verified", "review": "approved", "merge": "done"}
	if passes[e.Move] != e.State {
		return
	}
	if e.Move == "merge" {
		c.oracle.merged[e.change] = true
	}
	satisfies := c.listKey(e.ref(), "satisfies")
	for _, r := range c.requirements(e.change) {
		if slices.Contains(satisfies, r.id) {
			key := wording{e.change, r.name, r.text}
			c.oracle.passed[key] = append(c.oracle.passed[key], e)
		}
	}
	if e.Move != "verify" {
		c.checkNoUnverifiedWork(e, head)
	}
}

func situationOf(e event) string {
	switch {
	case len(e.Conflicts) > 0:
		return "merge conflict"
	case e.State == "doing" && (e.Move == "verify" || e.Move == "merge"):
		return "failed " + e.Move
	case e.Move == "verify" && e.InPlace:
		return "verify in the main checkout"
	case e.Move == "verify":
		return "verify in a worktree"
	case e.Move == "review" && e.State == "approved":
		return "approval"
	case e.Move == "review":
		return "rejection"
	case e.Move == "rebase":
		return "clean rebase"
	case e.Move == "block", e.Move == "drop", e.Move == "renumber":
		return e.Move
	}
	return ""
}

// checkNoUnverifiedWork wants what was approved or merged to have no commit of the package's since its verify.
func (c *clone) checkNoUnverifiedWork(e event, head string) {
	verify := e
	for verify.Move != "verify" {
		earlier, found := c.oracle.events[verify.After]
		if !found {
			c.fatalf("no verify led to the %s of %s", e.Move, e.ref())
		}
		verify = earlier
	}
	tip := e.Merged
	if tip == "" {
		tip = c.tipOf(verify.Branch, verify.SHA)
	}
	args := []string{"rev-list", "--grep", "^" + e.ref().subject() + "$", tip, "^" + verify.SHA}
	if !verify.InPlace {
		args = append(args, "^"+head)
	}
	for commit := range strings.FieldsSeq(c.git(args...)) {
		if !verify.InPlace || !c.pulled(commit) {
			c.fatalf("the %s of %s passed with work that was not verified: %s", e.Move, e.ref(), commit)
		}
	}
}

// pulled reports whether the commit came with the remote's main branch. Such a one is no package's work in this clone.
func (c *clone) pulled(commit string) bool {
	madeHere := c.git("log", "--walk-reflogs", "--grep-reflog=^commit", "--format=%H", "main", "--")
	onRemote := c.execute("git", "merge-base", "--is-ancestor", commit, "origin/main").exit == 0
	return onRemote && !strings.Contains(madeHere, commit)
}

// delivered reports whether one commit of one package was verified, approved and merged in the wording, or in one
// that a clean rebase turned into it.
func (o *oracle) delivered(w wording) bool {
	same := []wording{w}
	var events []event
	for i := 0; i < len(same); i++ {
		events = append(events, o.passed[same[i]]...)
		same = append(same, lists.Filter(o.rebasedFrom[same[i]], func(old wording) bool {
			return !slices.Contains(same, old)
		})...)
	}
	passedToo := func(merge event, move string) bool {
		return slices.ContainsFunc(events, func(e event) bool {
			return e.Move == move && e.Package == merge.Package && e.SHA == merge.SHA
		})
	}
	return slices.ContainsFunc(events, func(e event) bool {
		return e.Move == "merge" && passedToo(e, "verify") && passedToo(e, "review")
	})
}

// claimedDeliveries returns what `spec diff` calls delivered. That is nothing while the files have a conflict.
func (c *clone) claimedDeliveries(change string) []wording {
	result := c.tryRead("spec", "diff", change, "--json")
	if result.code() == "bad-file" {
		return nil
	}
	var diff struct {
		Requirements []struct {
			Name, Text string
			Delivered  bool
		}
	}
	if err := json.Unmarshal([]byte(result.output), &diff); err != nil {
		c.fatalf("diff %s: %s", change, result.output)
	}
	var claimed []wording
	for _, r := range diff.Requirements {
		if r.Delivered {
			claimed = append(claimed, wording{change, r.Name, r.Text})
		}
	}
	return claimed
}

func (c *clone) checkDelivered() {
	for _, change := range c.openChanges() {
		for _, claimed := range c.claimedDeliveries(change) {
			if !c.oracle.delivered(claimed) {
				c.fatalf("%q counts as delivered, but was not verified, reviewed and merged in that wording", claimed)
			}
			c.seen.add("delivered wording")
		}
	}
}

// archive runs the step. It must write each delivered wording into the living specs, and no other.
func (c *clone) archive(s step) {
	claimed := c.claimedDeliveries(s.change)
	before := c.livingRequirements()
	c.expect(s, "")
	var living []wording
	for _, r := range c.livingRequirements() {
		written := wording{s.change, r.name, r.text}
		living = append(living, written)
		if slices.Contains(before, r) {
			continue
		}
		if !c.oracle.delivered(written) {
			c.fatalf("archive wrote %q, which was not verified, reviewed and merged in that wording", written)
		}
		c.seen.add("archived wording")
	}
	for _, delivered := range claimed {
		if !slices.Contains(living, delivered) {
			c.fatalf("archive left out %q, which was delivered", delivered)
		}
	}
}

func (c *clone) renumber(change string) {
	c.keepingDeliveries(change, "dotclaude spec renumber "+change)
}

func (c *clone) rebase(change string) {
	before := c.requirements(change)
	result := c.keepingDeliveries(change, "dotclaude spec amend "+change+" --rebase")
	if result.code() == "merge-conflict" {
		c.seen.add("conflicting rebase")
	}
	if result.exit != 0 {
		return
	}
	for i, r := range c.requirements(change) {
		rebased := wording{change, r.name, r.text}
		c.oracle.rebasedFrom[rebased] = append(c.oracle.rebasedFrom[rebased], wording{change, r.name, before[i].text})
	}
}

// keepingDeliveries makes a move that, if it passes, must leave delivered what was.
func (c *clone) keepingDeliveries(change, line string) outcome {
	before := c.claimedDeliveries(change)
	result := c.move(line)
	if after := c.claimedDeliveries(change); result.exit == 0 && len(after) < len(before) {
		c.fatalf("%s lost a delivery: before it %q, and after it %q", line, before, after)
	}
	return result
}
