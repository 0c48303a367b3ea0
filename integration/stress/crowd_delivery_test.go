package stress

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Each member takes a change of their own to the archive and out of it again, in one checkout with proof, a shared
// path, independent review and a team. Between their moves they run the other commands that write.
func TestACrowdDeliversEveryChangeWithProofAndATeam(t *testing.T) {
	members := size(3, 16)
	s := teamSite(t, "")
	s.addTests("team: origin\n" + strictConfig)
	s.deliverAndRevert("undone", 1)
	for n := range members {
		id := fmt.Sprint("m", n)
		if isAdoption(n) {
			s.draft(id, "adopt", n+2, "old")
		} else {
			s.draft(id, "feature", n+2, id)
		}
		s.plan(id)
	}
	s.sh("dotclaude commit")
	for n := range members {
		if id := fmt.Sprint("m", n); !isAdoption(n) {
			s.work(id, addFeature(id))
		} else {
			s.work(id, "echo src/old >tests/"+id)
		}
	}

	var group sync.WaitGroup
	var calls atomic.Int64
	for n := range members {
		m := member{t: t, site: s, name: fmt.Sprint("m", n), choice: random(uint64(200 + n)), calls: &calls}
		group.Go(m.deliver)
	}
	group.Wait()
	if t.Failed() {
		return
	}

	s.sh(`dotclaude commit && dotclaude sync && dotclaude spec validate --strict && dotclaude doctor
		ls src | cmp - lock
		test -z "$(git status --porcelain)"`)
	if report := s.sh("dotclaude spec check"); strings.Count(report, "holds  ") != members {
		t.Errorf("not each of the %d requirements holds:\n%s", members, report)
	}
	got := s.query(
		"SELECT count(*) FROM v_changes WHERE state = 'archived' AND id <> 'undone'",
		"SELECT count(*) FROM v_events WHERE move = 'merge' AND change_id <> 'undone'",
		"SELECT count(*) FROM v_claims WHERE state = 'doing'")
	if want := fmt.Sprintf("%d\n%[1]d\n0\n", members); got != want {
		t.Errorf("the archived changes, merges and claims are\n%swant\n%s", got, want)
	}
	t.Logf("%d members ran %d processes", members, calls.Load())
	s.checkRebuild()
}

func isAdoption(member int) bool { return member%3 == 2 }

// deliver makes each move of the member's change. Only the main branch moving under one may refuse it.
func (m member) deliver() {
	builder := m
	builder.site = &site{t: m.t, top: m.site.top, env: append([]string{"DOTCLAUDE_ACTOR=" + m.name}, m.site.env...)}
	pkg := m.name + "/P1"
	builder.insist("spec implement " + pkg)
	m.insist("spec grant " + pkg + " docs/" + m.name)
	if m.choice.IntN(3) == 0 {
		m.insist("team release " + pkg + " --note early") // the merge takes the claim again
	}
	m.insist("spec verify " + pkg + " --in ../" + m.name)
	builder.wantRefusal("spec review "+pkg+" approve", "self-review")
	m.insist("spec review " + pkg + " approve")
	m.insist("spec merge " + pkg)
	m.insist("spec accept " + m.name)
	m.insist("spec archive " + m.name)
	m.insist("spec reopen " + m.name + " --reason feedback")
	m.wantRefusal("spec reopen undone --reason feedback", "reverted")
	m.insist("spec archive " + m.name)
}

// insist makes a move, and then runs one of the other commands. It repeats each that finds the main branch moved.
func (m member) insist(move string) {
	others := []string{"spec check", "commit", "sync", "resolve", "init --detect", "team"}
	for _, words := range []string{move, others[m.choice.IntN(len(others))]} {
		for again := true; again && !m.t.Failed(); {
			output := m.run(words, "")
			again = strings.Contains(output, "refused (moved-meanwhile)")
			if !again && strings.Contains(output, "refused (") {
				m.t.Errorf("%s: %s", words, output)
			}
		}
	}
}

func (m member) wantRefusal(words, code string) {
	if m.t.Failed() {
		return
	}
	if output := m.run(words, ""); !strings.Contains(output, "refused ("+code+")") {
		m.t.Errorf("%s: want %s, got: %s", words, code, output)
	}
}
