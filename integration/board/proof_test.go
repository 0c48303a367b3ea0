package board

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
)

// goTest writes a package with one constant, and a test that it has a value.
func (p *project) goTest(folder, name string, value int) {
	p.goConstant(folder, name, value)
	p.write("src/"+folder+"/"+folder+"_test.go", fmt.Sprintf("package %s\n\nimport \"testing\"\n\n"+
		"func Test%[2]s(t *testing.T) {\n\tif %[2]s != %d {\n\t\tt.Errorf(\"%[2]s is %%d\", %[2]s)\n\t}\n}\n",
		folder, name, value))
}

func (p *project) goConstant(folder, name string, value int) {
	p.write("src/"+folder+"/"+folder+".go", fmt.Sprintf("package %s\n\nconst %s = %d\n", folder, name, value))
}

// finish takes a claimed package to done.
func (p *project) finish(ref, folder string) {
	p.Helper()
	p.verify(ref, folder, "ok")
	p.spec("review", ref, "approve", "--reason", "The new value is meant.")
	p.spec("merge", ref)
}

// headLabel returns HEAD as a page shows it.
func (p *project) headLabel() string {
	output, err := exec.Command("git", "-C", p.dir, "rev-parse", "HEAD").Output()
	p.must(err)
	return string(output[:7])
}

func (p *project) broken() (broken []view.Broken) {
	p.must(p.env().WithWorkspace(p.Context(), command.Read, func(w *workspace.Workspace) error {
		broken = view.ReadBroken(p.Context(), w.Project)
		return nil
	}))
	return broken
}

// proved is a Go project with an archived change. REQ-1 has a test that failed before, REQ-2 one that did not build,
// and REQ-3 is exempt. REQ-4 and its test were written by hand. No check has run.
func proved(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-180*time.Minute))
	p.write("go.mod", "module shop\n\ngo 1.22\n")
	p.write(".dotclaude/config.yaml", "proof:\n  tests: go test -vet=off -json ./...\n")
	p.goConstant("lock", "Attempts", 0)
	p.goTest("pay", "Fee", 2)
	p.sh("git add -A && git commit -qm 'Start the shop'")
	p.draft("login", "auth", "# Lock accounts\n",
		"### REQ-1: Lockout\n\nAn account locks after five wrong passwords.\n\n"+
			"### REQ-2: Session timeout\n\nA session ends after 30 minutes.\n\n"+
			"### REQ-3: Warning letter\n\nThe owner gets a letter. [UNTESTED: needs a printer]\n")
	p.brief("login/P1", "lock", "Count wrong passwords", 1, "", "REQ-1, REQ-3")
	p.brief("login/P2", "session", "End sessions", 1, "", "REQ-2")
	p.write(".dotclaude/spec/changes/login/proofs.yaml", "REQ-1: [TestAttempts]\n")
	p.plan("login")
	p.at(1).spec("implement", "login/P1")
	p.goTest("lock", "Attempts", 5)
	p.at(10).finish("login/P1", "lock")
	p.spec("implement", "login/P2")
	p.goTest("session", "Minutes", 30)
	p.at(20).finish("login/P2", "session")
	p.spec("accept", "login")
	p.spec("archive", "login")
	p.write(".dotclaude/spec/specs/billing.md", head("spec", "capability: billing")+"### REQ-4: Fee\n\nIt is 2%.\n")
	p.write(".dotclaude/spec/proofs/billing.yaml", "REQ-4: [TestFee]\n")
	p.sh("git add -A && git commit -qm 'Keep the records'")
	return p
}

func (p *project) breakLockout() {
	p.goConstant("lock", "Attempts", 6)
	p.sh("git commit -qam 'Allow one more try'")
}

// amendTimeout leaves a change that is verified with a doubt, since it edits a test.
func (p *project) amendTimeout() {
	p.draft("shorter", "auth", "# Shorter sessions\n", "")
	p.spec("amend", "shorter", "REQ-2")
	p.sh("f=.dotclaude/spec/changes/shorter/requirements/auth.md; sed 's/30 min/15 min/' $f > new && mv new $f")
	p.brief("shorter/P1", "session", "End sessions sooner", 1, "", "REQ-2")
	p.plan("shorter")
	p.spec("implement", "shorter/P1")
	p.goTest("session", "Minutes", 15)
	p.verify("shorter/P1", "session", "ok again")
}

const (
	strongTest = "shop/src/lock.TestAttempts at its verify: failed before, passes after"
	weakTest   = "shop/src/session.TestMinutes at its verify: did-not-build before, passes after"
)

func TestRequirementsShowTheirProofAndTheLastCheck(t *testing.T) {
	p := proved(t)
	has(t, p.words("/specs"), "Requirements that hold 0 of 4", "3 unchecked 1 untested", "Last check None")
	has(t, p.words("/specs/auth"), "REQ-1 Lockout", "unchecked spec check has not run its tests", strongTest)

	p.at(60).spec("check")
	p.at(120)
	checked := "checked at " + p.headLabel() + " , 1h ago"
	has(t, p.words("/specs"), "3 of 4", "3 hold 1 untested", "Weak evidence 2", "Last check "+p.headLabel()+" 1h ago",
		"auth 2 of 3 hold 1 weak", "billing 1 of 1 holds 1 weak")
	has(t, p.words("/specs/auth"), "2 of 3", "Weak evidence 1",
		"five wrong passwords. holds "+checked+" "+strongTest+" REQ-2",
		"30 minutes. holds weak evidence "+checked+" "+weakTest, ") weak REQ-3",
		"untested exempt: needs a printer")
	has(t, p.words("/specs/billing"), "holds weak evidence", "TestFee no verify ran it for this text")
	has(t, p.words("/changes/login"),
		"REQ-1 Lockout", strongTest+" holds "+checked,
		"REQ-2", weakTest, "holds weak evidence", "untested, as its text")
	has(t, p.words("/requirements/REQ-1"), "living", "holds "+checked, "done P1", strongTest)
	has(t, p.words("/changes/login/P2"), "Verify passed", "REQ-2 "+weakTest)
	if broken := p.broken(); len(broken) > 0 {
		t.Errorf("broken: %v", broken)
	}

	// A check speaks only of its commit, and one of some requirements only of those.
	p.breakLockout()
	has(t, p.words("/specs/auth"), "holds "+checked+" HEAD has moved since")
	p.exits(1, "spec", "check", "REQ-1", "--bisect")
	p.exits(1, "spec", "check", "REQ-1")
	has(t, p.words("/specs"), "2 of 4", "2 hold 1 broken",
		"some were checked at other commits", "1 of 3 hold 1 broken")
	for _, path := range []string{"/specs/auth", "/changes/login", "/requirements/REQ-1"} {
		has(t, p.words(path), "broken checked at "+p.headLabel(), "since "+p.headLabel()+" Allow one more try",
			"shop/src/lock.TestAttempts fails at its verify: failed before", "Attempts is 6")
	}
	has(t, p.words("/specs/auth"), "holds weak evidence "+checked)
	p.followLinks("/specs")

	// The broken come before the missing, and each step is a command that runs.
	p.write(".dotclaude/spec/proofs/billing.yaml", "REQ-4: [TestGone]\n")
	has(t, p.words("/specs/billing"), "unchecked", "have changed since the last check, which said: holds")
	p.exits(1, "spec", "check", "billing")
	broken := p.broken()
	if len(broken) != 2 {
		t.Fatalf("broken: %v", broken)
	}
	for i, want := range []string{"broken REQ-1", "missing REQ-4"} {
		has(t, string(broken[i].Status)+" "+broken[i].ID(), want)
		has(t, p.exits(1, strings.Fields(broken[i].Step.Command)[1:]...), broken[i].ID())
	}

	// An answer for another wording counts for nothing.
	p.sh("f=.dotclaude/spec/specs/auth.md; sed s/five/six/ $f > new && mv new $f")
	has(t, p.words("/specs/auth"), "six wrong passwords. unchecked weak evidence", "which said: broken")
	if broken := p.broken(); len(broken) != 1 {
		t.Errorf("broken: %v", broken)
	}
}

func TestABrokenRequirementNeedsAPerson(t *testing.T) {
	p := proved(t)
	lacks(t, p.words("/"), "Needs a person")
	p.breakLockout()
	p.exits(1, "spec", "check")
	row := []string{"broken REQ-1 Lockout", "TestAttempts fails", "dotclaude spec check REQ-1 --bisect"}
	has(t, p.words("/"), "(1) Overview", "1 requirement failing Needs a person 1 broken", "No change is open")
	has(t, p.words("/"), row...)
	has(t, p.exits(0, "board", "--export", "-"), "Needs a person", `id="broken:REQ-1"`, "TestAttempts fails")

	p.amendTimeout()
	has(t, p.words("/"), "(2) Overview", "1 package waiting", "Needs a person 2 broken REQ-1", "to review shorter/P1")
}

func TestAPollNoticesWhatChangesAProof(t *testing.T) {
	p := proved(t)
	p.breakLockout()
	// An edit in place leaves the folder's time as it was.
	edit := func(file, from, to string) func() {
		return func() {
			p.sh("f=.dotclaude/spec/" + file + "; sed s/" + from + "/" + to + "/ $f >../new; cat ../new >$f")
		}
	}
	paths := []string{"/", "/changes/login", "/specs", "/specs/auth", "/requirements/REQ-1"}
	for _, c := range []struct {
		name   string
		change func()
	}{
		{"a check", func() { p.exits(1, "spec", "check") }},
		{"the living text", edit("specs/auth.md", "five", "nine")},
		{"the living text, put back", edit("specs/auth.md", "nine", "five")},
		{"the living proofs", edit("proofs/auth.yaml", "TestAttempts", "TestTries")},
	} {
		var tabs []*tab
		for _, path := range paths {
			tabs = append(tabs, p.openTab(path))
		}
		tabs[0].settle()
		for _, tab := range tabs {
			tab.awaitCheapPoll()
		}
		c.change()
		for _, tab := range tabs {
			if tab.poll() == "" {
				t.Errorf("a poll of %s missed %s", tab.path, c.name)
			}
		}
	}
}

func TestAnOpenChangeShowsItsOwnProofAndItsDoubts(t *testing.T) {
	p := proved(t)
	p.spec("check")
	p.amendTimeout()
	const shown = "shop/src/session.TestMinutes at its verify: failed before, passes after Doubt:"
	has(t, p.words("/changes/shorter"), "verified P1", shown, "Its living text: holds weak evidence")
	has(t, p.words("/requirements/REQ-2"), "Amended by shorter", shown, "Added by login", "holds", weakTest)
	has(t, p.exits(0, "board", "--export", "-"), "shop/src/session.TestMinutes", "Doubt:")
}

func TestOnlyAnswersForTheMainCheckoutAreShown(t *testing.T) {
	p := proved(t)
	p.spec("check")
	p.sh("git worktree add -q ../other && cd ../other && git rm -rq src/pay && git commit -qm 'Take no fee'")
	p.exits(1, "-C", filepath.Join(p.dir, "..", "other"), "spec", "check")
	has(t, p.words("/specs"), "3 of 4")

	p.write(".dotclaude/config.yaml", "proof:\n  tests: exit 3\n")
	p.exits(1, "spec", "check")
	has(t, p.words("/specs"), "checked no requirement: `proof.tests` exited with 3", "0 of 4")
	p.sh("git checkout -q .dotclaude/config.yaml")
	lacks(t, p.get("/specs", http.StatusOK), "checked no requirement")

	// With the same settings, the earlier answers stand beside the notice.
	p.sh("echo nonsense >go.mod && git commit -qam 'Break the module'")
	p.exits(1, "spec", "check")
	has(t, p.words("/specs"), "checked no requirement", "3 of 4")
	p.sh("git reset -q --hard HEAD^")
	p.spec("check", "REQ-1")
	lacks(t, p.get("/specs", http.StatusOK), "checked no requirement")

	p.write(".git/dotclaude/last-check", "{\"answers\":")
	has(t, p.words("/specs"), "0 of 4", "3 unchecked")
}
