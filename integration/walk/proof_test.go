package walk

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// testRunner reports in TAP. Each file in tests/ is a test, which passes if the file that it names is there.
const testRunner = `n=0 exit=0
for test in tests/*; do
	n=$((n + 1))
	read -r wanted <"$test"
	if [ -e "$wanted" ]; then echo "ok $n - ${test#tests/}"; else echo "not ok $n - ${test#tests/}"; exit=1; fi
done
echo "1..$n"
exit $exit
`

const strictConfig = "team: origin\nreview: independent\nproof:\n  tests: sh run-tests\n"

// proveAsATeam turns on proof, independent review and the team's ref, on top of the history that the walk has left.
// One more change then passes from clone to clone on its way to the archive, and may be reverted.
func (w *team) proveAsATeam(author *clone) {
	w.settleOn(author)
	author.write(configFile, strictConfig)
	author.write("run-tests", testRunner)
	author.write("tests/first", "run-tests\n")
	author.sh("git add -A && git commit -q -m Tests && dotclaude init --detect")
	w.exchange()
	unproven := author.git("rev-parse", "HEAD")
	before := author.checked()

	pkg, requirement := author.beginProven(pick(w, []string{"feature", "adopt"}))
	w.exchange()
	builder := author.claimOrLose(pkg)
	builder.workWithProof(pkg)
	builder.mustMove("dotclaude spec verify " + pkg.String())
	builder.wantRefusal("dotclaude spec review "+pkg.String()+" approve", "self-review")
	w.exchange()
	last := pick(w, w.clones)
	last.driveToArchive(last.status(pkg.change))
	w.exchange()
	w.checkAgreement(w.cloneOrigin("proven"))
	after := maps.Clone(before)
	after[requirement] = "holds"
	w.wantChecked(after)
	w.seen.add("proven change")

	w.resolveInEveryClone(pkg.change, after)

	last.sh("git restore --source " + unproven + " --staged --worktree . && git commit -q -m 'Revert the change'")
	w.exchange()
	w.wantChecked(before)
	for _, c := range w.clones {
		c.wantRefusal("dotclaude spec reopen "+pkg.change+" --reason late", "reverted")
	}
	w.seen.add("reverted change")
}

// beginProven plans a change with one requirement, and binds that to a test of the change's name.
func (c *clone) beginProven(changeType string) (pkg ref, requirement string) {
	change := c.unique("c")
	c.mustMove("dotclaude spec specify " + change + " --size large --verify '" + standingCheck(change) + "' --type " +
		changeType)
	first := c.requirements(change)[0]
	var number int
	_, err := fmt.Sscanf(first.id, "REQ-%d", &number)
	c.check(err)
	c.write(first.file, frontMatter("requirements", "capability: "+change)+c.newRequirement(number))
	c.write(changesDir+"/"+change+"/proofs.yaml", first.id+": "+list(change)+"\n")
	c.addBrief(change, first.id)
	pkg = ref{change, "P1"}
	c.setKey(pkg, "owns", list(pkg.folder(), "tests/"+change))
	if changeType == "adopt" {
		c.sh(c.addLine(pkg))
	}
	c.mustMove("dotclaude spec specify " + change)
	c.mustMove("dotclaude spec plan " + change)
	c.seen.add("proof of type " + changeType)
	return pkg, first.id
}

// claimOrLose has the clone claim the package, which then keeps another out until it is released. It returns the
// clone that has it in the end.
func (c *clone) claimOrLose(pkg ref) *clone {
	claim := "dotclaude spec implement " + pkg.String()
	rival := c.clones[(slices.Index(c.clones, c)+1)%len(c.clones)]
	c.mustMove(claim)
	rival.wantRefusal(claim, "already-started")
	if c.chance(50) {
		return c
	}
	rival.mustMove("dotclaude team release " + pkg.String() + " --note away")
	c.exchange()
	rival.mustMove(claim + " --note mine")
	c.seen.add("released claim")
	return rival
}

// workWithProof commits the package's test, and its code unless that is there to be adopted.
func (c *clone) workWithProof(pkg ref) {
	if c.text(pkg.workFile()) == "" {
		c.commitWork(pkg, c.dir, true)
		c.wantRefusal("dotclaude spec verify "+pkg.String(), "not-shown")
		c.mustMove("dotclaude spec implement " + pkg.String() + " --decision fix-code")
	}
	c.write("tests/"+pkg.change, pkg.workFile()+"\n")
	c.sh("git add tests && git commit -q -m Test")
}

// resolveInEveryClone has each clone append a requirement and its test to the capability's living files. git cannot
// merge that, and resolve must. holding has the answers of a check so far.
func (w *team) resolveInEveryClone(capability string, holding map[string]string) {
	spec, proofs := specsDir+"/"+capability+".md", ".dotclaude/spec/proofs/"+capability+".yaml"
	want := maps.Clone(holding)
	for i, c := range w.clones {
		requirement := fmt.Sprint("REQ-", 900+i)
		want[requirement] = "holds"
		c.write(spec, c.text(spec)+c.newRequirement(900+i))
		c.write(proofs, c.text(proofs)+requirement+":\n  - first\n")
		c.sh(`git add -A && git commit -q -m Bind && git fetch -q origin
			git merge -q --no-edit origin/main >/dev/null || { dotclaude resolve && git commit -q --no-edit; }
			git push -q origin main`)
	}
	w.exchange()
	w.wantChecked(want)
	w.seen.add("resolved proofs")
}

// checked returns what `spec check` says of each living requirement.
func (c *clone) checked() map[string]string {
	var result struct{ Requirements []struct{ ID, Status string } }
	output := c.execute("sh", "-c", "dotclaude spec check --json 2>/dev/null").output
	if err := json.Unmarshal([]byte(output), &result); err != nil {
		c.fatalf("check: %s", output)
	}
	statuses := map[string]string{}
	for _, r := range result.Requirements {
		statuses[r.ID] = r.Status
	}
	return statuses
}

func (w *team) wantChecked(want map[string]string) {
	for _, c := range w.clones {
		if got := c.checked(); !maps.Equal(got, want) {
			c.fatalf("check says %v, want %v", got, want)
		}
	}
}
