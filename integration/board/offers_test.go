package board

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// offerPages show the step of login/P1.
func offerPages() []string {
	return []string{"/", "/changes/login", "/changes/login/P1", "/runs/login"}
}

func TestWhoDidTheWorkIsNotOfferedAnApprovalThatMustBeIndependent(t *testing.T) {
	p := planned(t)
	p.write(configFile, "review: independent\n")
	p.spec("implement", "login/P1")
	p.verify("login/P1", "lock", "ok")
	const approval = "dotclaude spec review login/P1 approve"
	p.exits(1, "spec", "review", "login/P1", "approve")
	for _, path := range offerPages() {
		has(t, p.words(path), "dotclaude spec review login/P1 reject")
		lacks(t, p.get(path, http.StatusOK), "Copy "+approval)
	}
	has(t, p.exits(0, "spec", "status", "login", "--json"), `"choices":["`+approval)

	p.variables = map[string]string{"USER": "other"}
	has(t, p.get("/", http.StatusOK), "Copy "+approval)
	p.spec("review", "login/P1", "approve")
}

func TestTheStepOfADirtyCheckoutHasOneCommand(t *testing.T) {
	p := planned(t)
	p.spec("implement", "login/P1")
	p.write("src/lock/result", "ok\n")
	p.sh("git add src && git commit -qm Work && echo more >>src/lock/result")
	for _, path := range offerPages() {
		page := p.words(path)
		has(t, page, "commit or discard them, then run: dotclaude spec verify login/P1")
		lacks(t, page, "--in")
		if count := strings.Count(page, "spec verify"); count != 1 {
			t.Errorf("%s has %d commands:\n%s", path, count, page)
		}
	}
}

const rejectingAgent = `#!/bin/sh
case $DOTCLAUDE_ROLE in
reviewer) echo '{"verdict": "reject", "findings": ["Off by one."]}' >"$DOTCLAUDE_VERDICT" ;;
*) mkdir -p src/lock && echo ok >>src/lock/result && git add src && git commit -qm Lock ;;
esac
`

func TestRejectedWorkWhoseWorktreeIsGoneHasAWayForward(t *testing.T) {
	p := unattended(t)
	p.write("agent", rejectingAgent)
	p.sh("git commit -qm Reject agent")
	p.startRunner("login", "--attempts", "1")
	p.await("/runs/login", "reviewer completed")
	p.await("/runs/login", "no runner is at work")
	p.now = time.Now()
	tab := p.openTab("/changes/login/P1")
	tab.settle()
	tab.awaitCheapPoll()
	p.sh("rm -r .dotclaude/worktrees/login/P1")
	has(t, tab.poll(), "which no worktree has")
	for _, path := range offerPages() {
		page := p.words(path)
		has(t, page, "Off by one.", "git worktree add", "commit there what is still to mend",
			"Then dotclaude spec verify login/P1")
		lacks(t, page, "worktrees/login/P1", "P1 --in")
	}

	p.sh(regexp.MustCompile(`git worktree add [^<]*`).FindString(p.get("/", http.StatusOK)))
	p.sh("cd ../gateway-login-P1 && echo mended >src/lock/result && git commit -qam Mend")
	p.spec("verify", "login/P1")
	has(t, p.words("/changes/login/P1"), "Next review:", "mended")
}
