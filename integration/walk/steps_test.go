package walk

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/steps"
)

// status is what the walk uses of `status --json`.
type status struct {
	ID, Status, Next string
	Packages         []struct{ ID, State string }
	Steps            []step
}

// step is one of a status, with its change and the state of its package.
type step struct {
	Package, Reason, Command, Worktree string
	Kind                               steps.Kind
	Choices                            []string

	change, state string
}

func (s step) ref() ref { return ref{s.change, s.Package} }

func (s step) String() string {
	return strings.TrimSuffix(s.ref().String(), "/") + " " + string(s.Kind) + ": " + s.Reason + " [" + s.Command + "]"
}

func (s step) waitsForAgent() bool {
	return s.Kind == steps.Wait && strings.Contains(s.Reason, "agent")
}

func (s step) waitsForPackage() bool { return s.Kind == steps.Wait && !s.waitsForAgent() }

// status reads the change's steps, and checks their shape, and that the piped text has the same next step.
func (c *clone) status(change string) status {
	var s status
	c.readJSON(&s, "spec", "status", change)
	if text := c.read("spec", "status", change); !strings.HasSuffix(text, "\nNext: "+s.Next+"\n") {
		c.fatalf("the next step is %q, but the text is:\n%s", s.Next, text)
	}
	states := map[string]string{}
	var want []string
	if s.Status != "archived" && s.Status != "canceled" {
		want = append(want, "")
		for _, pkg := range s.Packages {
			states[pkg.ID] = pkg.State
			if pkg.State != "done" && pkg.State != "canceled" {
				want = append(want, pkg.ID)
			}
		}
	}
	for i := range s.Steps {
		s.Steps[i].change = change
		s.Steps[i].state = states[s.Steps[i].Package]
		c.checkShape(s.Steps[i])
	}
	got := lists.Map(s.Steps, func(step step) string { return step.Package })
	if len(want) == 0 && len(got) == 1 && s.Steps[0].Command == "dotclaude sync" {
		return s // a finished change can still gain events
	}
	slices.Sort(want)
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) || (len(got) > 0 && got[0] != "") {
		c.fatalf("%s is %s and has steps for %q, want %q: %v", change, s.Status, got, want, s.Steps)
	}
	return s
}

func (c *clone) checkShape(s step) {
	valid := slices.Contains(steps.Kinds(), s.Kind) && s.Reason != ""
	switch s.Kind {
	case steps.Wait:
		valid = valid && s.Command == ""
	case steps.Review:
		valid = valid && s.Command == "" && len(s.Choices) == 2
	case steps.Specify, steps.Plan, steps.Fix, steps.Decide:
		// These have a command in some cases only.
	default:
		valid = valid && s.Command != ""
	}
	if !valid {
		c.fatalf("a malformed step: %v, with the choices %q", s, s.Choices)
	}
}

var namedPlace = regexp.MustCompile(`(?:the work in|; in) '?(/.*?)'?(?:,| and commit)`)

// placeOf returns the checkout in which the step says that the work is.
func (c *clone) placeOf(s step) string {
	dir := submatch(namedPlace, s.Reason)
	switch {
	case s.Worktree != "" && len(c.at(".").glob(strings.TrimPrefix(s.Worktree, c.root+"/"))) > 0:
		return s.Worktree
	case dir != "":
		return dir
	}
	return c.dir
}

// take does what the step says, and returns the status after that, in which the step must be gone.
// A careful person writes no flaws, approves all work, and drops nothing.
func (c *clone) take(s step, careful bool) status {
	c.logf("%s# %v", c.name, s)
	c.seen.add("step " + string(s.Kind))
	if strings.Contains(s.Reason, "since it was verified") {
		c.seen.add("moved commit")
	}
	switch {
	case s.waitsForPackage():
		c.checkWait(s)
		return c.status(s.change)
	case s.waitsForAgent():
		c.seen.add("wait for an agent")
		c.endAgent(s.ref(), careful)
	case s.Kind == steps.Fix:
		c.fix(s, careful)
	case s.Kind == steps.Decide:
		if !c.decide(s, careful) {
			return c.status(s.change)
		}
	case s.Kind == steps.Review:
		c.review(s, careful)
	case s.Command == "":
		c.finishFiles(s)
	default:
		c.runCommand(s, careful)
	}
	after := c.status(s.change)
	if slices.ContainsFunc(after.Steps, func(next step) bool { return next.String() == s.String() }) {
		c.fatalf("this step leads back to itself: %v", s)
	}
	return after
}

func (c *clone) runCommand(s step, careful bool) {
	switch {
	case s.Kind == steps.Verify:
		c.expect(s, c.verifyOutcome(s))
	case s.Kind == steps.Merge:
		c.expect(s, c.mergeOutcome(s))
		c.checkDelivered()
	case s.Kind == steps.Archive:
		c.archive(s)
	case s.Kind == steps.Implement && !careful && c.chance(45) && c.startAgent(s.ref()):
		// The hook has made the claim.
	default:
		c.expect(s, "")
	}
}

// expect runs the step's command. It must pass or, if a code is given, be recorded as failed with that.
func (c *clone) expect(s step, code string) {
	result := c.move(s.Command)
	if result.code() != code || (code != "" && len(result.events) == 0) {
		c.fatalf("the command of the step %v\nshould end with the refusal %q, and printed:\n%s", s, code, result.output)
	}
}

func (c *clone) review(s step, careful bool) {
	if careful || c.chance(80) {
		c.mustMove("DOTCLAUDE_ACTOR=reviewer " + s.Choices[0])
		return
	}
	c.mustMove(s.Choices[1])
}

// checkWait wants the claim of a package that waits for a dep or a path to be refused.
func (c *clone) checkWait(s step) {
	if s.Package == "" || strings.Contains(s.Reason, "goes first") {
		return
	}
	switch code := c.move("dotclaude spec implement " + s.ref().String() + " --note now").code(); code {
	case "dep-open":
		c.seen.add("wait for a dep")
	case "owns-busy":
		c.seen.add("wait for a path")
	default:
		c.fatalf("the step is %v, but a claim ends with the refusal %q", s, code)
	}
}

// verifyOutcome returns the code with which the verify must fail, or "".
func (c *clone) verifyOutcome(s step) string {
	flaws, err := filepath.Glob(filepath.Join(c.placeOf(s), flawsOf(c.key(s.ref(), "verify"))))
	c.check(err)
	if len(flaws) > 0 {
		return "verify-failed"
	}
	return ""
}

// mergeOutcome returns the code with which the merge must fail, or "". It has git merge the two trees.
func (c *clone) mergeOutcome(s step) string {
	var shown struct{ SHA, Branch string }
	c.readJSON(&shown, "spec", "show", s.change, s.Package)
	tip := c.tipOf(shown.Branch, shown.SHA)
	merged := c.execute("git", "merge-tree", "--write-tree", "--name-only", "--no-messages", "HEAD", tip)
	tree, conflicts, _ := strings.Cut(merged.output, "\n")
	if strings.Contains(conflicts, "src/") {
		return "merge-conflict"
	}
	for _, file := range strings.Fields(c.git("ls-tree", "-r", "--name-only", tree, "src")) {
		for _, check := range []string{c.key(s.ref(), "verify"), standingCheck(s.change)} {
			flawed, err := path.Match(flawsOf(check), file)
			c.check(err)
			if flawed {
				return "verify-failed"
			}
		}
	}
	return ""
}

// tipOf returns the branch if this clone has it, or else the commit.
func (c *clone) tipOf(branch, commit string) string {
	if c.execute("git", "rev-parse", "-q", "--verify", "refs/heads/"+branch).exit == 0 {
		return "refs/heads/" + branch
	}
	return commit
}
