package board

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// agentScript builds P1 at the second try. P2's agent then runs until the file `limit` is in the git folder.
const agentScript = `#!/bin/sh
git=$(git rev-parse --git-common-dir)
case $DOTCLAUDE_ROLE:$DOTCLAUDE_PACKAGE in
reviewer:*) echo '{"verdict": "approve"}' >"$DOTCLAUDE_VERDICT" ;;
*/P1)
	if mkdir "$git/tried" 2>/dev/null; then
		printf '<script>document.title="pwned"</script> \033[31mNo luck\033[0m\n'
		exit 1
	fi
	mkdir -p src/lock && echo ok >src/lock/result && git add src && git commit -qm Lock ;;
*)
	until [ -e "$git/limit" ]; do sleep 0.1; done
	echo 3600 >"$DOTCLAUDE_RETRY_AFTER"
	exit 75 ;;
esac
`

// unattended has a change of three packages in a row, for agentScript.
func unattended(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Minute))
	p.write("agent", agentScript)
	p.sh("chmod +x agent && git add agent && git commit -qm Agent")
	p.draftLogin()
	p.briefLogin()
	p.brief("login/P2", "mail", "Tell the owner", 2, "P1", "REQ-1")
	p.brief("login/P3", "unlock", "Unlock by a link", 3, "P2", "REQ-1")
	p.plan("login")
	p.write(".dotclaude/config.yaml", "proof: off\nrun:\n  host: command\n  command: ./agent\n")
	return p
}

// startRunner runs `dotclaude run` on the real clock, until stop interrupts it.
func (p *project) startRunner(args ...string) (stop func()) {
	ctx, interrupt := context.WithCancel(context.Background())
	env := p.env()
	env.Now = time.Now
	var running sync.WaitGroup
	running.Go(func() { cli.Run(ctx, env, append([]string{"run"}, args...)) })
	stop = func() {
		interrupt()
		running.Wait()
	}
	p.Cleanup(stop)
	return stop
}

// await returns the words of a page, on the real clock, once they have the part.
func (p *project) await(path, part string) (words string) {
	p.Helper()
	eventually(func() bool {
		p.now = time.Now()
		words = p.words(path)
		return strings.Contains(words, part)
	})
	has(p, words, part)
	return words
}

func TestTheBoardFollowsARunner(t *testing.T) {
	p := unattended(t)
	has(t, p.words("/runs"), "There has been no unattended run")
	stop := p.startRunner("login", "--attempts", "4")
	p.await("/runs/login", "Tell the owner 1 attempt The implementer is on attempt 1 of 4")
	has(t, p.words("/runs/login"), "Runs of login running", "goes until merge", "Attempts 3 4 agents in all",
		"done P1 Count the tries 2 attempts", "implementer failed command", "Log", "implementer completed", "Log",
		"reviewer completed", "doing P2", "implementer running", "planned P3", "wait: login/P3 waits for P2")
	has(t, p.words("/"), nothingWaits, "Runs under way 1 login running 1 of 3 done 4 agents")

	p.write(".git/limit", "")
	page := p.await("/runs/login", "Runs of login sleeping")
	until := regexp.MustCompile(`It sleeps until (?:\d+ \w+ )?(\d\d:\d\d)\.`).FindStringSubmatch(page)
	if until == nil || !isWithinMinutes(until[1], p.now.Add(time.Hour)) {
		t.Errorf("it should sleep for an hour from %s:\n%s", p.now, page)
	}
	has(t, page, "it is at a limit", "Tell the owner 0 attempts It waits for its host until", "limited", "no attempt")
	has(t, p.words("/"), nothingWaits, "login sleeping", "It sleeps until")
	p.followLinks("/runs")
	has(t, p.get("/changes/login/P1", http.StatusOK), "Agent runs", `href="/logs/`)

	stop()
	has(t, p.words("/runs"), "Ended 1 login implementing 1 of 3 done 4 agents")
	has(t, p.words("/runs/login"), "no runner is at work", "doing P2", "dotclaude spec implement login/P2")
	has(t, p.words("/"), "agent ended login/P2", "its agent ended (limited)")

	log := regexp.MustCompile(`/logs/[^"]*`).FindString(p.get("/runs/login", http.StatusOK))
	response := p.request(http.MethodGet, "localhost", log)
	has(t, response.Body.String(), `<script>document.title="pwned"</script> No luck`)
	has(t, response.Header().Get("Content-Type"), "text/plain")
	has(t, response.Header().Get("Content-Security-Policy"), "sandbox; default-src 'none'")
	has(t, response.Header().Get("X-Content-Type-Options"), "nosniff")
	p.sh("rm .git/dotclaude/agent-logs/" + filepath.Base(log))
	has(t, p.words("/runs/login"), "implementer failed", "no log", "implementer completed")
	has(t, p.get(log, http.StatusNotFound), "no such log")
}

func TestABlockNeedsAPersonWhileARunnersAgentIsOnIt(t *testing.T) {
	p := unattended(t)
	p.startRunner("login")
	p.await("/runs/login", "Tell the owner 1 attempt The implementer is on attempt 1 of 3")
	p.await("/runs/login", "implementer running")
	p.spec("block", "login/P2", "--note", "need a key")
	const step = `it is blocked: need a key dotclaude spec implement login/P2 --note "<what changed>"`
	has(t, p.words("/"), "Needs a person 1 blocked login/P2", step, "Runs under way 1 login running")
	has(t, p.words("/runs/login"), "blocked P2", step, "implementer running")
	lacks(t, p.words("/runs/login"), "is on attempt")
}

func TestARunnerThatIsKilledInItsSleepHasOneRow(t *testing.T) {
	p := unattended(t)
	p.write(".git/limit", "")
	stop := p.startRunner("login")
	p.await("/", "login sleeping")
	// What a kill leaves is the note without its lock.
	p.sh("mkdir ../notes && cp .git/dotclaude/runners/*.json ../notes")
	stop()
	p.sh("cp ../notes/* .git/dotclaude/runners")
	has(t, p.words("/"), "Needs a person 1 killed login", "dotclaude run login")
	has(t, p.words("/runs/login"), "dotclaude run login", "doing P2", "A new runner takes it up.")
	lacks(t, p.words("/")+p.words("/runs/login"), "agent ended", "spec implement")
}

// isWithinMinutes reports whether a time of day is at most two minutes before the time.
func isWithinMinutes(clock string, at time.Time) bool {
	for back := range time.Duration(3) {
		if at.Add(-back*time.Minute).Format("15:04") == clock {
			return true
		}
	}
	return false
}

// bill records an agent of a runner on a host that reports its cost.
func (p *project) bill(ref, agent string, tokens int64, dollars float64) {
	p.agents++
	id := strings.Repeat("x", p.agents)
	p.must(p.env().WithWorkspace(p.Context(), command.Move, func(w *workspace.Workspace) error {
		pkg, err := w.Package(p.Context(), ref)
		p.must(err)
		spawn := runs.Spawn{
			ToolUse: id, Session: runs.RunnerSession, Agent: agent, Package: pkg, Claims: agent != reviewer,
		}
		p.must(w.Store.UpdateAgents(p.Context(), func(tx *store.AgentTx) error {
			return runs.Reserve(p.Context(), tx, w.Project, spawn)
		}))
		record := runs.Unattended{ID: id, Model: "sonnet", Turns: 12, Outcome: store.AgentCompleted}
		record.Bill = store.AgentBill{Host: "claude", Tokens: tokens, Dollars: &dollars}
		return record.Save(p.Context(), w.Store)
	}))
}

func TestRunsAddUpWhatTheirAgentsCost(t *testing.T) {
	p := unattended(t)
	p.bill("login/P1", implementer, 300_000, 1.25)
	p.bill("login/P1", reviewer, 50_000, 0.5)
	p.bill("login/P2", implementer, 900_000, 3)
	p.record(run{"login/P1", implementer, "opus", "", 0, 1, 3, 1000, runs.Completed}) // a session's, and no runner's
	has(t, p.words("/runs"), "login", "3 agents 1.2M tokens $4.75")
	has(t, p.words("/runs/login"), "Attempts 2 3 agents in all Tokens 1.2M billed Cost $4.75",
		"P1 Count the tries 1 attempt 350k tokens $1.75", "claude sonnet", "12 turns 300k tokens $1.25",
		"P2 Tell the owner 1 attempt 900k tokens $3.00")
	has(t, p.get("/runs/nothing", http.StatusNotFound), "Not found")
}

func TestTheRouteOfLogsReadsNothingElse(t *testing.T) {
	p := planned(t)
	has(t, p.get("/logs/a.log", http.StatusNotFound), "no such log")
	const logs = ".git/dotclaude/agent-logs/"
	secrets := []string{"secret.log", ".git/dotclaude/secret.log", logs + "notes.txt", logs + "d.log/in.log"}
	for _, name := range secrets {
		p.write(name, "secret")
	}
	p.write(logs+"a.log", "fine")
	p.must(os.Symlink(filepath.Join(p.dir, "secret.log"), filepath.Join(p.dir, logs, "link.log")))
	p.pipe(logs + "pipe.log")
	has(t, p.get("/logs/a.log", http.StatusOK), "fine")
	for _, name := range []string{
		"..%2Fsecret.log", "..%2F..%2F..%2Fsecret.log", strings.ReplaceAll(p.dir, "/", "%2F") + "%2Fsecret.log",
		"link.log", "pipe.log", "notes.txt", "d.log", "d.log%2Fin.log", "%2E%2E", "a.log%00",
	} {
		lacks(t, p.get("/logs/"+name, http.StatusNotFound), "secret")
	}
}

func TestTheRouteOfLogsFollowsNoLinkToAFolder(t *testing.T) {
	p := planned(t)
	const logs = ".git/dotclaude/agent-logs"
	p.write("secret.log", "secret")
	p.must(os.Symlink(p.dir, filepath.Join(p.dir, logs)))
	has(t, p.get("/logs/secret.log", http.StatusNotFound), "no such log")
}
