package stress

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	crowd, allowance = 32, 4
	crowdChanges     = 4
	crowdPackages    = 12
)

func TestACrowdSeesNoLockErrorNoSecondOwnerAndNoRunPastTheAllowance(t *testing.T) {
	s := newSite(t, t.TempDir())
	s.env = append(s.env, fmt.Sprint("CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS=", allowance))
	for c := range crowdChanges {
		id := fmt.Sprint("c", c)
		s.sh("dotclaude spec specify " + id + " --size large --verify true")
		s.write(changes+id+"/requirements/"+id+".md", head("requirements", "capability: "+id)+fmt.Sprintf("### REQ-%d: One\n\nText.\n", c+1))
		for p := range crowdPackages {
			// Each path is wanted by one package of every change.
			s.writeBrief(id, fmt.Sprint("P", p), fmt.Sprintf("satisfies: [REQ-%d]", c+1), fmt.Sprintf("owns: [src/%d]", p), "verify: true")
		}
		s.sh("dotclaude spec specify " + id + " && dotclaude spec plan " + id)
	}

	var group sync.WaitGroup
	var calls atomic.Int64
	end := time.Now().Add(size(4*time.Second, time.Minute))
	for n := range crowd {
		m := member{t: t, site: s, name: fmt.Sprint("m", n), choice: random(uint64(100 + n)), calls: &calls}
		group.Go(func() {
			for time.Now().Before(end) && !t.Failed() {
				m.act()
			}
		})
	}
	const violations = `
		SELECT 'two packages hold', a.owns FROM v_packages a JOIN v_packages b ON a.owns = b.owns AND a.change_id < b.change_id
		WHERE a.state IN ('doing', 'verified', 'approved') AND b.state IN ('doing', 'verified', 'approved')
		UNION ALL SELECT 'two agents have', change_id || package_id FROM v_runs WHERE outcome = 'running' GROUP BY change_id, package_id HAVING count(*) > 1
		UNION ALL SELECT 'two events at', change_id || seq FROM v_events GROUP BY change_id, package_id, seq HAVING count(*) > 1`
	const live = "SELECT count(*) FROM v_runs WHERE outcome = 'running'"
	most := 0
	for time.Now().Before(end) {
		var running int
		if _, err := fmt.Sscan(s.query(live), &running); err != nil || running > allowance {
			t.Errorf("%d runs are live (%v)", running, err)
		}
		if found := s.query(violations); found != "" {
			t.Error(found)
		}
		most = max(most, running)
		time.Sleep(10 * time.Millisecond)
	}
	group.Wait()
	if output, exit := s.try("doctor", ""); exit != 0 || most == 0 {
		t.Errorf("at most %d runs were live, and doctor said:\n%s", most, output)
	}
	t.Logf("%d processes ran; at most %d runs were live; events, runs and runs never ended: %s", calls.Load(), most,
		s.query("SELECT (SELECT count(*) FROM v_events), count(*), count(*) FILTER (WHERE outcome = 'running') FROM v_runs"))
	s.checkRebuild()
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
	if lockError.MatchString(strings.ReplaceAll(output, "blocked", "")) || (exit != 0 && !strings.Contains(output, "refused (")) {
		m.t.Errorf("%s %.120s: exit %d: %s", words, input, exit, output)
	}
	return output
}

func (m member) hook(event string, fields map[string]any) string {
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = event, m.name, m.site.path("")
	payload, _ := json.Marshal(fields)
	return m.run("hook", string(payload))
}

func (m member) act() {
	ref := fmt.Sprintf("c%d/P%d", m.choice.IntN(crowdChanges), m.choice.IntN(crowdPackages))
	switch m.choice.IntN(10) {
	case 0, 1:
		m.run("spec implement "+ref+" --note "+m.name, "")
	case 2, 3:
		m.run("spec block "+ref+" --note "+m.name, "")
	case 4:
		m.run([]string{"spec verify " + ref, "spec plan " + ref[:2], "spec review " + ref + " approve", "sync"}[m.choice.IntN(4)], "")
	case 5, 6:
		m.run([]string{"spec status", "spec ready", "spec runs", "spec show " + ref}[m.choice.IntN(4)], "")
	case 7:
		m.run("statusline", fmt.Sprintf(`{"cwd":%q,"context_window":{"current_usage":{}},"rate_limits":{"five_hour":{"used_percentage":0,"resets_at":%d}}}`,
			m.site.path(""), 4102444800+m.choice.IntN(2)))
	default:
		const agentType = "dotclaude:implementer"
		id := fmt.Sprint(m.name, "-", m.choice.Uint32())
		answer := m.hook("PreToolUse", map[string]any{"tool_name": "Agent", "tool_use_id": id, "tool_input": map[string]any{"subagent_type": agentType, "prompt": "Package: " + ref}})
		if !strings.Contains(answer, `"deny"`) {
			for _, event := range []string{"SubagentStart", "PostToolBatch", "SubagentStop"} {
				m.hook(event, map[string]any{"agent_id": id, "agent_type": agentType})
			}
		}
	}
}
