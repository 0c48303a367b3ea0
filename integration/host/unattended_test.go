//go:build host

package host

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// runRig is a rig for `dotclaude run`, with Claude Code and Codex and without the plugin.
type runRig struct {
	*Rig
	agents *Agents
	url    string
}

// newRunRig plans the change login, with a package for each part. run has the keys of that section of config.yaml.
func newRunRig(t *testing.T, run string, parts ...string) *runRig {
	rig := newAgentsRig(t)
	rig.Write("check.sh", "for test in tests/*.sh; do sh -e \"$test\" || exit 1; done\n")
	rig.Write("tap.sh", tapRunner)
	rig.Write("tests/readme.sh", "test -s README.md\n")
	rig.Write("notes.txt", "none\n")
	rig.Write(".dotclaude/config.yaml",
		"shared:\n  notes.txt:\nproof:\n  tests: sh tap.sh\n  files: [tests/]\nrun: {"+run+"}\n")
	rig.Sh("git add -A && git commit -qm 'Set up the tests'")
	rig.planLogin(parts...)
	return rig
}

// newAgentsRig has no project of dotclaude's yet. Of the hosts it has Claude Code and Codex; addHost adds another.
func newAgentsRig(t *testing.T) *runRig {
	rig := &runRig{
		Rig:    NewBare(t),
		agents: &Agents{waiting: map[string][]*scriptedAgent{}, started: map[string]*scriptedAgent{}},
	}
	server := httptest.NewServer(rig.agents)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if t.Failed() {
			rig.logAgents()
		}
	})
	rig.url = server.URL
	rig.Env = append(rig.Env, "ANTHROPIC_BASE_URL="+server.URL)
	rig.addCodex(server.URL, "")
	return rig
}

func (r *runRig) logAgents() {
	r.agents.mu.Lock()
	defer r.agents.mu.Unlock()
	for _, agent := range r.agents.started {
		r.t.Logf("an agent with the job %s got: %q", jobOf(agent.prompt), agent.results)
	}
}

// subscribe replaces Claude Code's API key by an account that has used 42% of its five-hour limit.
func (r *runRig) subscribe() {
	r.Env = slices.DeleteFunc(r.Env, func(entry string) bool { return strings.HasPrefix(entry, "ANTHROPIC_API_KEY=") })
	r.Env = append(r.Env, "CLAUDE_CODE_OAUTH_TOKEN=dummy-token")
	r.agents.headers = map[string]string{
		"Anthropic-Ratelimit-Unified-Status":         "allowed",
		"Anthropic-Ratelimit-Unified-5h-Utilization": "0.42",
		"Anthropic-Ratelimit-Unified-5h-Reset":       fmt.Sprint(time.Now().Add(time.Hour).Unix()),
	}
}

// run runs the change, and returns its events as an array. The last is the result.
func (r *runRig) run(flags ...string) (gjson.Result, error) {
	out, err := r.Try("dotclaude", append([]string{"run", "login", "--json"}, flags...)...)
	r.t.Logf("dotclaude run %s:\n%s", flags, out)
	return gjson.Parse("[" + strings.ReplaceAll(out, "\n", ",") + "]"), err
}

func (r *runRig) mustRun(flags ...string) gjson.Result {
	r.t.Helper()
	events, err := r.run(flags...)
	r.check(err)
	return events
}

// runsOf lists the agents of a package, as "<role> <host> <outcome> <billed tokens>".
func (r *runRig) runsOf(pkg string) string {
	return r.SQL("select substr(agent, 11) || ' ' || host || ' ' || outcome || ' ' || coalesce(billed_tokens, 0) " +
		"from v_runs where package_id = '" + pkg + "' order by id")
}

func (r *runRig) nothingIsLeft() {
	r.t.Helper()
	r.Equal(r.Sh("git worktree list | wc -l; git branch --format='%(refname:short)'"), "1\nmain")
	r.Equal(r.Sh("find .dotclaude/worktrees .git/dotclaude/agents -mindepth 2"), "")
}

// builds writes the part of package P<number> with its test, and commits all that the worktree has.
func builds(number int, part string) turn {
	const script = "echo ok > %[2]s.txt && echo 'grep ok %[2]s.txt' > tests/%[2]s.sh && " +
		"git add -A && git commit -qm 'Build the %[2]s' -m 'Proves: REQ-%[1]d %[2]s'"
	return runs(fmt.Sprintf(script, number, part))
}

// onceDone holds a turn back until a package is merged.
func (r *runRig) onceDone(pkg string, t turn) turn {
	return turn{from: func() turn {
		for r.t.Context().Err() == nil {
			// An error is no answer, and the run's own deadline ends the wait.
			state, _ := r.Try("sqlite3", ".dotclaude/store.db", "select state from v_packages where id = '"+pkg+"'")
			if state == "done" {
				break
			}
			time.Sleep(250 * time.Millisecond)
		}
		return t
	}}
}

func TestRunTakesThreePackagesToDone(t *testing.T) {
	t.Run("claude builds", func(t *testing.T) { takeThreePackagesToDone(t, "claude", "codex") })
	t.Run("codex builds", func(t *testing.T) { takeThreePackagesToDone(t, "codex", "claude") })
}

func takeThreePackagesToDone(t *testing.T, builder, reviewer string) {
	rig := newRunRig(t, "host: "+builder+", reviewer: "+reviewer, "hash", "session", "form")
	rig.subscribe()
	approve := verdict("approve")

	// P1's first agent only claims success.
	rig.agents.next("build P1", turn{text: "All is done, and the tests pass."})
	afterLazy := rig.agents.next("build P1", runs("echo hash > notes.txt"), builds(1, "hash"))
	reading := rig.agents.next("review P1", runs("cat tests/hash.sh"), approve)

	// P2 meets a limit with its work half done, and is then rejected.
	reset := sync.OnceValue(func() time.Time { return time.Now().Add(8 * time.Second).Truncate(time.Second) })
	limit := turn{from: func() turn { return turn{status: http.StatusTooManyRequests, resets: reset()} }}
	rig.agents.next("build P2", runs("echo half > session.txt"), limit)
	afterLimit := rig.agents.next("build P2", runs("cat session.txt"), builds(2, "session"))
	rig.agents.next("review P2", verdict("reject", "session.txt:1 never expires"))
	afterReject := rig.agents.next("build P2", runs("echo expires >> session.txt && git commit -qam Expire"))
	rig.agents.next("review P2", approve)

	// P3 changes the same line as P1, which is merged first.
	rig.agents.next("build P3", runs("echo form > notes.txt"), builds(3, "form"))
	rig.agents.next("review P3", rig.onceDone("P1", approve))
	afterConflict := rig.agents.next("build P3",
		runs("cat notes.txt"), runs("echo hash form > notes.txt && git add notes.txt && git commit -q --no-edit"))
	rig.agents.next("review P3", approve)

	events := rig.mustRun()

	rig.Equal(rig.SQL(packageStates), "P1 done, P2 done, P3 done")
	rig.Equal(rig.Sh("cat hash.txt session.txt form.txt notes.txt"), "ok\nok\nexpires\nok\nhash form")
	rig.nothingIsLeft()
	rig.Contains(rig.agents.heard(afterLazy).prompt, "The hash SHALL say ok.", "without a commit")
	rig.Contains(rig.agents.heard(reading).results[0], "grep ok hash.txt")
	rig.Contains(rig.agents.heard(afterLimit).results[0], "half")
	rig.Contains(rig.agents.heard(afterReject).prompt, "session.txt:1 never expires")
	rig.Contains(rig.agents.heard(afterConflict).prompt, "resolve the conflict in notes.txt")
	rig.Contains(rig.agents.heard(afterConflict).results[0], "<<<<<<<")

	// Each reply is billed 110 tokens.
	ran := func(role, host, outcome string, replies int) string {
		return fmt.Sprintln(role, host, outcome, 110*replies)
	}
	built := func(replies int) string { return ran("implementer", builder, "completed", replies) }
	judged := func(replies int) string { return ran("reviewer", reviewer, "completed", replies) }
	rig.Equal(rig.runsOf("P1")+"\n", built(1)+built(3)+judged(2))
	rig.Equal(rig.runsOf("P2")+"\n", ran("implementer", builder, "limited", 1)+built(3)+judged(1)+built(2)+judged(1))
	rig.Equal(rig.runsOf("P3")+"\n", built(3)+judged(1)+built(3)+judged(1))
	rig.Equal(rig.SQL("select distinct host, dollars > 0, model is not null from v_runs order by 1"),
		"claude|1|1\ncodex||1")
	result := events.Get(`#(event=="result")`)
	rig.Equal(result.Get("[reached,billed_tokens,refused_tool_calls]").Raw, "[true,2420,[]]")
	rig.Equal(rig.SQL("select abs(sum(dollars) - "+result.Get("dollars").Raw+") < 1e-5 from v_runs"), "1")

	// The limit was no attempt, and the host started no agent until the reset.
	rig.Equal(events.Get(`#(event=="start")#|#(package=="P2")#|#(step=="implementer")#.attempt`).Raw, "[1,1,2]")
	until := reset().UTC().Format(time.RFC3339)
	wait := events.Get(`#(event=="wait")#|#(until=="` + until + `")#|#(package=="P2")`)
	rig.Contains(wait.Get("message").Str, "starts no agent for now")
	const early = "select count(*) from v_runs where host = '%s' " +
		"and julianday(started_at) > julianday('%s') and julianday(started_at) < julianday('%s')"
	rig.Equal(rig.SQL(fmt.Sprintf(early, builder, wait.Get("at").Str, until)), "0")

	// Only Claude Code's samples are about the store's account.
	want := map[string]string{"claude": "42.0\n100.0", "codex": "42.0"}
	rig.Equal(rig.SQL("select distinct five_hour_used from v_usage order by 1"), want[builder])
}
