package stress

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	crowdSize     = 32
	crowdChanges  = 4
	crowdPackages = 12
	allowance     = 4
)

const (
	// violationsQuery finds what must never be true.
	violationsQuery = `
		SELECT 'two packages hold', a.owns
		FROM v_packages a JOIN v_packages b ON a.owns = b.owns AND a.change_id < b.change_id
		WHERE a.state IN ('doing', 'verified', 'approved') AND b.state IN ('doing', 'verified', 'approved')
		UNION ALL
		SELECT 'two agents have', change_id || package_id FROM v_runs
		WHERE outcome = 'running' GROUP BY change_id, package_id HAVING count(*) > 1
		UNION ALL
		SELECT 'two events at', change_id || seq FROM v_events GROUP BY change_id, package_id, seq HAVING count(*) > 1`
	liveRunsQuery = "SELECT count(*) FROM v_runs WHERE outcome = 'running'"
	totalsQuery   = `SELECT (SELECT count(*) FROM v_events), count(*), count(*) FILTER (WHERE outcome = 'running')
		FROM v_runs`
)

func TestACrowdSeesNoLockErrorNoSecondOwnerAndNoRunPastTheAllowance(t *testing.T) {
	s := newSite(t, t.TempDir())
	s.env = append(s.env, fmt.Sprint("CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS=", allowance))
	for n := range crowdChanges {
		planCrowdChange(s, n)
	}

	var group sync.WaitGroup
	var calls atomic.Int64
	end := time.Now().Add(size(4*time.Second, time.Minute))
	for n := range crowdSize {
		m := member{t: t, site: s, name: fmt.Sprint("m", n), choice: random(uint64(100 + n)), calls: &calls}
		group.Go(func() {
			for time.Now().Before(end) && !t.Failed() {
				m.act()
			}
		})
	}
	mostLive := 0
	for time.Now().Before(end) {
		live, err := strconv.Atoi(strings.TrimSpace(s.query(liveRunsQuery)))
		if err != nil || live > allowance {
			t.Errorf("%d runs are live (%v)", live, err)
		}
		violations := s.query(violationsQuery)
		if violations != "" {
			t.Error(violations)
		}
		mostLive = max(mostLive, live)
		time.Sleep(10 * time.Millisecond)
	}
	group.Wait()
	output, exit := s.try("doctor", "")
	if exit != 0 || mostLive == 0 {
		t.Errorf("at most %d runs were live, and doctor said:\n%s", mostLive, output)
	}
	t.Logf("%d processes ran; at most %d runs were live; events, runs and runs never ended: %s",
		calls.Load(), mostLive, s.query(totalsQuery))
	s.checkRebuild()
}

// planCrowdChange plans the nth change. Each path is wanted by one package of every change.
func planCrowdChange(s *site, n int) {
	id := fmt.Sprint("c", n)
	requirement := fmt.Sprint("REQ-", n+1)
	s.sh("dotclaude spec specify " + id + " --size large --verify true")
	s.writeRequirements(id, id, "### "+requirement+": One\n\nText.\n")
	for p := range crowdPackages {
		owns := fmt.Sprintf("owns: [src/%d]", p)
		s.writeBrief(id, fmt.Sprint("P", p), "satisfies: ["+requirement+"]", owns, "verify: true")
	}
	s.sh("dotclaude spec specify " + id + " && dotclaude spec plan " + id)
}

// member is one of the crowd: a person, a session and its agents.
type member struct {
	t      *testing.T
	site   *site
	name   string
	choice *rand.Rand
	calls  *atomic.Int64
}

var lockError = regexp.MustCompile(`(?i)locked|busy \(|SQLITE`)

// run wants success, or a refusal by a gate.
func (m member) run(words, input string) string {
	m.calls.Add(1)
	output, exit := m.site.try(words, input)
	metLock := lockError.MatchString(strings.ReplaceAll(output, "blocked", ""))
	failed := exit != 0 && !strings.Contains(output, "refused (")
	if metLock || failed {
		m.t.Errorf("%s %.120s: exit %d: %s", words, input, exit, output)
	}
	return output
}

func (m member) hook(event string, fields map[string]any) string {
	fields["hook_event_name"] = event
	fields["session_id"] = m.name
	fields["cwd"] = m.site.path("")
	payload, _ := json.Marshal(fields) // maps of strings
	return m.run("hook", string(payload))
}

// act does one random thing with a random package.
func (m member) act() {
	change := fmt.Sprint("c", m.choice.IntN(crowdChanges))
	pkg := fmt.Sprintf("%s/P%d", change, m.choice.IntN(crowdPackages))
	switch m.choice.IntN(10) {
	case 0, 1:
		m.run("spec implement "+pkg+" --note "+m.name, "")
	case 2, 3:
		m.run("spec block "+pkg+" --note "+m.name, "")
	case 4:
		m.runOneOf("spec verify "+pkg, "spec plan "+change, "spec review "+pkg+" approve", "sync")
	case 5, 6:
		m.runOneOf("spec status", "spec ready", "spec runs", "spec show "+pkg)
	case 7:
		m.sampleUsage()
	default:
		m.runAgent(pkg)
	}
}

func (m member) runOneOf(commands ...string) { m.run(commands[m.choice.IntN(len(commands))], "") }

// sampleUsage calls the status line with one of two reset times, so that some calls have a new sample to store.
func (m member) sampleUsage() {
	const payload = `{"cwd":%q,"context_window":{"current_usage":{}},
		"rate_limits":{"five_hour":{"used_percentage":0,"resets_at":%d}}}`
	m.run("statusline", fmt.Sprintf(payload, m.site.path(""), 4102444800+m.choice.IntN(2)))
}

// runAgent sends the hook events of an agent run on the package, unless its spawn is denied.
func (m member) runAgent(pkg string) {
	const agentType = "dotclaude:implementer"
	id := fmt.Sprint(m.name, "-", m.choice.Uint32())
	answer := m.hook("PreToolUse", map[string]any{
		"tool_name":   "Agent",
		"tool_use_id": id,
		"tool_input":  map[string]any{"subagent_type": agentType, "prompt": "Package: " + pkg},
	})
	if strings.Contains(answer, `"deny"`) {
		return
	}
	for _, event := range []string{"SubagentStart", "PostToolBatch", "SubagentStop"} {
		m.hook(event, map[string]any{"agent_id": id, "agent_type": agentType})
	}
}
