package stress

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// proofModel is a project with proof and a team, which takes one change after another to the archive. Each has one
// requirement, and a file and a test of its own name.
type proofModel struct {
	referee
	// rival is another clone.
	rival *site
	// holds says for each living requirement, by number, whether the code that its test wants is there.
	holds map[int]bool
	// number is that of the newest change's requirement.
	number int
}

func TestProofAndClaimsAgreeWithAModel(t *testing.T) {
	checkModel(t, size(1, 25), func(r *rapid.T, judge referee) {
		m := &proofModel{referee: judge, holds: map[int]bool{}}
		m.addTests("team: origin\n" + strictConfig)
		m.sh(`git init -q --bare -b main --template= ../origin && git remote add origin ../origin
			dotclaude init --detect && dotclaude commit && git push -q origin main`)
		m.rival = m.clone("rival", m.top+"/origin")
		for range 2 {
			m.takeChange(r)
			m.checkLiving()
			m.afterArchive(r)
			m.checkLiving()
		}
		m.sh("dotclaude spec specify last") // no store is built if all were reverted
		m.checkRebuild()
	})
}

func (m *proofModel) id() string { return fmt.Sprint("c", m.number) }

// takeChange takes a feature or an adoption to the archive, on a branch that it then merges.
func (m *proofModel) takeChange(r *rapid.T) {
	m.number++
	id, pkg := m.id(), m.id()+"/P1"
	changeType := rapid.SampledFrom([]string{"feature", "adopt"}).Draw(r, "type")
	if changeType == "adopt" {
		m.sh(addFeature(id) + " && git add -A && git commit -qm known")
	}
	m.sh("git switch -qC request")
	m.draft(id, changeType, m.number, id)
	m.writeBrief(id, "P1", fmt.Sprintf("satisfies: [REQ-%d]", m.number), "owns: [src, tests]", "verify: true")
	m.plan(id)
	m.claim(r)
	hasDoubt := m.build(r, changeType)

	for approved := false; !approved; {
		// rapid favours false, so that is the value which lets the sequence go on.
		bySelf, silent := rapid.Bool().Draw(r, "by the builder"), rapid.Bool().Draw(r, "without a reason")
		undo := m.actAs(map[bool]string{true: "Test", false: "reviewer"}[bySelf])
		approved = m.expect("review "+pkg+" approve"+flagIf(!silent, "--reason x"),
			reasons{"self-review": bySelf, "needs-reason": hasDoubt && silent})
		undo()
	}
	m.expect("merge "+pkg, nil)
	m.expect("accept "+id, nil)
	m.expect("archive "+id, nil)
	m.sh("dotclaude commit && git switch -q main && git merge -q --no-ff --no-edit request")
	m.holds[m.number] = true

	want := map[string]string{"feature": "failed", "adopt": "adopted"}[changeType]
	if got := m.query("SELECT test, evidence FROM v_proofs WHERE change_id = '" + id + "'"); got != id+" "+want+"\n" {
		m.t.Fatalf("the proof of the %s %s is %s", changeType, id, got)
	}
}

// claim claims the package, which the rival may have had first.
func (m *proofModel) claim(r *rapid.T) {
	pkg := m.id() + "/P1"
	m.sh("dotclaude commit")
	if rapid.Bool().Draw(r, "the rival is first") {
		m.rival.sh("git fetch -q " + m.path("") + " HEAD && git reset -q --hard FETCH_HEAD && git clean -qfd\n" +
			"rm -f .dotclaude/store.db* && dotclaude sync && dotclaude spec implement " + pkg)
		m.expect("implement "+pkg, reasons{"already-started": true})
		m.sh("dotclaude team release " + pkg + " --note gone && dotclaude sync")
		m.seen["release"]++
	}
	m.expect("implement "+pkg, nil)
}

// build may first try work that the verify must fail. It reports whether the work that passed has a doubt.
func (m *proofModel) build(r *rapid.T, changeType string) (hasDoubt bool) {
	id := m.id()
	verify := "verify " + id + "/P1 --in ../" + id
	honest := addFeature(id) + " && touch src/" + id + ".more"
	if changeType == "adopt" {
		honest = "echo src/old >tests/" + id + ".more"
	}
	m.work(id, honest)

	flaws := map[string]string{"not-shown": "echo run-tests >tests/" + id, "verify-failed": "rm src/old"}
	if changeType == "adopt" {
		flaws["not-shown"] = "touch src/new && echo src/new >tests/" + id
	}
	if m.holds[m.number-1] {
		flaws["breaks-requirement"] = fmt.Sprint("rm src/c", m.number-1)
	}
	code := rapid.SampledFrom([]string{"not-shown", "breaks-requirement", "verify-failed", ""}).Draw(r, "flaw")
	if flaw, found := flaws[code]; found {
		m.work(id, flaw)
		m.expect(verify, reasons{code: true})
		m.expect("implement "+id+"/P1 --decision fix-code", nil)
		m.sh("git -C ../" + id + " revert --no-edit HEAD")
	}
	m.expect(verify, nil)
	if rapid.Bool().Draw(r, "rejected") {
		m.expect("review "+id+"/P1 reject --finding x --decision fix-code", nil)
		m.expect(verify, reasons{"unchanged": true})
		// To take out a test that the base has is a doubt.
		spare := strings.Fields(m.sh("git ls-files 'tests/*.more'"))
		hasDoubt = len(spare) > 0
		mend := "echo src/old >tests/" + id + ".again"
		if hasDoubt {
			mend = "rm " + spare[0]
		}
		m.work(id, mend)
		m.expect(verify, nil)
	}
	return hasDoubt
}

// afterArchive may reopen the newest change, revert it, or break its requirement.
func (m *proofModel) afterArchive(r *rapid.T) {
	id := m.id()
	switch rapid.SampledFrom([]string{"reopen", "revert", "break", ""}).Draw(r, "afterwards") {
	case "reopen":
		m.expect("reopen "+id+" --reason x", nil)
		delete(m.holds, m.number)
		m.checkLiving()
		m.expect("archive "+id, nil)
		m.sh("dotclaude commit")
		m.holds[m.number] = true
	case "revert":
		m.sh("git revert --no-edit -m 1 HEAD && dotclaude sync")
		m.expect("reopen "+id+" --reason x", reasons{"reverted": true})
		delete(m.holds, m.number)
		m.reverted = append(m.reverted, id)
	case "break":
		m.sh("git rm -q src/" + id + " && git commit -qm break")
		m.holds[m.number] = false
	}
}

// checkLiving wants `spec check` to say of each living requirement what the model does.
func (m *proofModel) checkLiving() {
	want, wantExit := map[string]string{}, 0
	for number, holds := range m.holds {
		want[fmt.Sprint("REQ-", number)] = "holds"
		if !holds {
			want[fmt.Sprint("REQ-", number)], wantExit = "broken", 1
		}
	}
	cmd, _ := m.command("spec check --json")
	cmd.Stdout = nil
	output, _ := cmd.Output() // the exit code is compared below
	var result struct{ Requirements []struct{ ID, Status string } }
	m.check(json.Unmarshal(output, &result))
	got := map[string]string{}
	for _, requirement := range result.Requirements {
		got[requirement.ID] = requirement.Status
	}
	if exit := cmd.ProcessState.ExitCode(); !maps.Equal(got, want) || exit != wantExit {
		m.t.Fatalf("check: want %v, got exit %d: %s", want, exit, output)
	}
	m.seen["check"]++
}
