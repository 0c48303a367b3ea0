package stress

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The model is written from the workflow's rules, and shares no code with the gates. It has one large
// change with two requirements. Each package works on a branch of its own, and a file outside the
// repository decides whether the next verify command passes.
type model struct {
	*site
	state string
	// text and gated are the version of each requirement in the file, and as it last passed the gate.
	text, gated [2]int
	packages    []*modelPackage
	commits     int
	seen        map[string]int
}

type modelPackage struct {
	id, owns string
	// state is empty until a gate has passed its brief.
	state       string
	dep         *modelPackage
	requirement int
	// covers is the version of its requirement that it was planned for.
	covers int
	// brief and gated are the version of its verify command.
	brief, gated                  int
	failed, worked, moved, branch bool
}

func (p *modelPackage) is(states ...string) bool { return slices.Contains(states, p.state) }
func (p *modelPackage) open() bool               { return !p.is("", "done", "canceled") }

func TestTheGatesAgreeWithAModel(t *testing.T) {
	for name, value := range map[string]any{"rapid.checks": size(4, 150), "rapid.steps": 60, "rapid.seed": *seed, "rapid.nofailfile": true} {
		if err := flag.Set(name, fmt.Sprint(value)); err != nil {
			t.Fatal(err)
		}
	}
	seen, top := map[string]int{}, t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		if err != nil {
			r.Fatal(err)
		}
		m := &model{site: newSite(r, dir), state: "specified", seen: seen}
		m.sh("dotclaude spec specify a --size large --verify true")
		m.writeRequirements()
		m.sh("dotclaude spec specify a")
		m.addBrief(r, 0)
		m.addBrief(r, 1)
		m.plan()
		// Random moves alone would seldom get a package to its end, so most steps take the likely next one.
		likely := func(r *rapid.T) {
			p := m.pick(r)
			if i := slices.IndexFunc(m.packages, (*modelPackage).open); i >= 0 && (!p.open() || (p.dep != nil && p.dep.open())) {
				p = m.packages[i]
			}
			m.likely(r, p)
		}
		r.Repeat(map[string]func(*rapid.T){
			"likely 1": likely, "likely 2": likely, "likely 3": likely, "likely 4": likely, "likely 5": likely,
			"any move": m.anyMove, "any move again": m.anyMove, "edit": m.edit, "": m.compare,
		})
		m.checkRebuild()
	})
	t.Logf("outcomes: %v", seen)
}

func (m *model) pick(r *rapid.T) *modelPackage {
	return rapid.SampledFrom(slices.DeleteFunc(slices.Clone(m.packages), func(p *modelPackage) bool { return p.is("") })).Draw(r, "package")
}

func (m *model) writeRequirements() {
	m.write(changes+"a/requirements/a.md", head("requirements", "capability: a")+fmt.Sprintf("### REQ-1: One\n\nv%d\n\n### REQ-2: Two\n\nv%d\n", m.text[0], m.text[1]))
}

func (m *model) saveBrief(p *modelPackage) {
	dep := ""
	if p.dep != nil {
		dep = p.dep.id
	}
	m.writeBrief("a", p.id, "wave: "+p.id[1:], "deps: ["+dep+"]", "owns: ["+p.owns+"]", fmt.Sprintf("satisfies: [REQ-%d]", p.requirement+1),
		fmt.Sprintf(`verify: test ! -e "$HOME/fail" -a %d`, p.brief))
}

func (m *model) addBrief(r *rapid.T, requirement int) {
	p := &modelPackage{id: fmt.Sprint("P", len(m.packages)+1), requirement: requirement, owns: rapid.SampledFrom([]string{"src", "src/a", "src/ab", "lib"}).Draw(r, "owns")}
	p.dep = rapid.SampledFrom(append([]*modelPackage{nil, nil}, m.packages...)).Draw(r, "dep")
	m.packages = append(m.packages, p)
	m.saveBrief(p)
}

func (m *model) edit(r *rapid.T) {
	if m.state == "archived" {
		return
	}
	switch which := rapid.IntRange(0, 1).Draw(r, "requirement"); rapid.IntRange(0, 2).Draw(r, "edit") {
	case 0:
		m.text[which]++
		m.writeRequirements()
	case 1:
		p := m.pick(r)
		p.brief++
		m.saveBrief(p)
	default:
		m.addBrief(r, which)
	}
}

var refusalCode = regexp.MustCompile(`refused \(([a-z-]+)\)`)

// expect runs a move, which must be refused for just the reasons that hold. It reports whether none does.
func (m *model) expect(words string, reasons map[string]bool) bool {
	maps.DeleteFunc(reasons, func(_ string, holds bool) bool { return !holds })
	want := slices.Sorted(maps.Keys(reasons))
	if reasons["wrong-state"] {
		want = []string{"wrong-state"}
	}
	output, exit := m.try("spec "+words, "")
	var got []string
	for _, match := range refusalCode.FindAllStringSubmatch(output, -1) {
		got = append(got, match[1])
	}
	if slices.Sort(got); !slices.Equal(slices.Compact(got), want) || exit != min(len(want), 1) {
		m.t.Fatalf("%s: want %v, got exit %d:\n%s", words, want, exit, output)
	}
	for _, outcome := range want {
		m.seen[outcome]++
	}
	if len(want) == 0 {
		m.seen[strings.Fields(words)[0]]++
	}
	return len(want) == 0
}

func (m *model) compare(*rapid.T) {
	want := m.state + " 1\n"
	for _, p := range m.packages {
		if !p.is("") {
			want += p.id + " " + p.state + " 1\n"
		}
	}
	if got := m.query("SELECT state, proven FROM v_changes", "SELECT id, state, proven FROM v_packages"); got != want {
		m.t.Fatalf("the store has\n%s\nand the model\n%s", got, want)
	}
}

func (m *model) likely(r *rapid.T, p *modelPackage) {
	passes := rapid.IntRange(0, 5).Draw(r, "passes") < 5
	switch {
	case m.state == "archived":
		r.Skip("nothing is left to do")
	case m.changed() || (p.open() && m.drifted(p)):
		if !m.plan() {
			m.addBrief(r, slices.Index(m.uncovered(), true))
		}
	case m.state == "accepted":
		m.finish("archive")
	case !slices.ContainsFunc(m.packages, (*modelPackage).open):
		m.finish("accept")
	case p.is("planned", "blocked") || p.failed:
		m.implement(p, true, true)
	case p.is("doing") && !p.worked:
		m.commit(p)
	case p.is("doing") || p.moved:
		m.verify(p, passes)
	case p.is("verified"):
		m.approve(p)
	default:
		m.merge(p, passes)
	}
}

func (m *model) anyMove(r *rapid.T) {
	p, one, other := m.pick(r), rapid.Bool().Draw(r, "one"), rapid.Bool().Draw(r, "other")
	rapid.SampledFrom([]func(){
		func() { m.implement(p, one, other) }, func() { m.commit(p) }, func() { m.verify(p, one) }, func() { m.approve(p) },
		func() { m.reject(p, one, other) }, func() { m.merge(p, one) }, func() { m.plan() }, func() { m.finish("accept") }, func() { m.finish("archive") },
		func() { m.setAside(p, "block a/"+p.id+" --note x", "blocked") }, func() { m.setAside(p, "drop a/"+p.id+" --reason x", "canceled") },
	}).Draw(r, "move")()
}

func (m *model) drifted(p *modelPackage) bool {
	return p.brief != p.gated || p.covers != m.text[p.requirement]
}

func (m *model) changed() bool {
	return m.text != m.gated || slices.ContainsFunc(m.packages, func(p *modelPackage) bool { return p.is("") })
}

func (m *model) uncovered() []bool {
	uncovered := []bool{true, true}
	for _, p := range m.packages {
		if p.is("") || p.open() || (p.is("done") && p.covers == m.text[p.requirement]) {
			uncovered[p.requirement] = false
		}
	}
	return uncovered
}

func (m *model) plan() bool {
	if !m.expect("plan a", map[string]bool{"wrong-state": m.state == "archived", "uncovered-requirement": slices.Contains(m.uncovered(), true)}) {
		return false
	}
	for _, p := range m.packages {
		switch {
		case p.is(""):
			p.state, m.state = "planned", strings.NewReplacer("specified", "planned", "accepted", "implementing").Replace(m.state)
		case p.is("verified", "approved") && m.drifted(p):
			p.state = "doing"
		}
		if p.open() {
			p.gated, p.covers = p.brief, m.text[p.requirement]
		}
	}
	m.gated = m.text
	return true
}

func flagIf(given bool, words string) string {
	if given {
		return " " + words
	}
	return ""
}

func (m *model) implement(p *modelPackage, note, decision bool) {
	busy := slices.ContainsFunc(m.packages, func(o *modelPackage) bool {
		return o != p && o.is("doing", "verified", "approved") && (strings.HasPrefix(o.owns+"/", p.owns+"/") || strings.HasPrefix(p.owns+"/", o.owns+"/"))
	})
	if m.expect("implement a/"+p.id+flagIf(note, "--note x")+flagIf(decision, "--decision fix-code"), map[string]bool{
		"wrong-state": !p.is("planned", "doing", "blocked"), "dep-open": p.dep != nil && !p.dep.is("done"), "owns-busy": busy, "spec-changed": m.drifted(p),
		"needs-decision": p.failed && !decision, "already-started": p.is("doing") && !p.failed && !note, "needs-note": p.is("blocked") && !note,
	}) {
		p.state, p.failed, m.state = "doing", false, "implementing"
	}
}

func (m *model) worktree(p *modelPackage) string {
	if !p.branch {
		m.sh("git worktree add -q -b " + p.id + " ../" + p.id)
	}
	p.branch = true
	return "../" + p.id
}

func (m *model) commit(p *modelPackage) {
	m.commits++
	m.sh(fmt.Sprintf("cd %s && mkdir -p %s && touch %[2]s/%d && git add -A && git commit -qm work", m.worktree(p), p.owns, m.commits))
	p.worked, p.moved = true, p.is("verified", "approved")
}

// run is a move that runs the verify command if its gate lets it.
func (m *model) run(p *modelPackage, words string, passes bool, reached string, reasons map[string]bool) {
	m.sh(`rm -f "$HOME/fail"` + flagIf(!passes, `&& touch "$HOME/fail"`))
	ran := !slices.Contains(slices.Collect(maps.Values(reasons)), true)
	reasons["verify-failed"] = ran && !passes
	if passed := m.expect(words, reasons); passed {
		p.state, p.failed, p.moved = reached, false, false
	} else if ran {
		p.state, p.failed, p.moved = "doing", true, false
	}
}

func (m *model) verify(p *modelPackage, passes bool) {
	again := slices.ContainsFunc(m.packages, func(o *modelPackage) bool {
		return o.is("done") && o.requirement == p.requirement && o.covers != p.covers
	})
	m.run(p, "verify a/"+p.id+" --in "+m.worktree(p), passes, "verified", map[string]bool{
		"wrong-state": !p.is("doing", "verified", "approved"), "no-commits": !p.worked && !again, "spec-changed": m.drifted(p),
	})
}

func (m *model) merge(p *modelPackage, passes bool) {
	m.run(p, "merge a/"+p.id, passes, "done", map[string]bool{"wrong-state": !p.is("approved"), "commit-moved": p.moved, "spec-changed": m.drifted(p)})
}

func (m *model) approve(p *modelPackage) {
	if m.expect("review a/"+p.id+" approve", map[string]bool{"wrong-state": !p.is("verified"), "commit-moved": p.moved, "spec-changed": m.drifted(p)}) {
		p.state = "approved"
	}
}

func (m *model) reject(p *modelPackage, finding, decision bool) {
	if m.expect("review a/"+p.id+" reject"+flagIf(finding, "--finding x")+flagIf(decision, "--decision fix-code"), map[string]bool{
		"wrong-state": !p.is("verified", "approved"), "needs-finding": !finding, "needs-decision": !decision,
	}) {
		p.state = "doing"
	}
}

func (m *model) setAside(p *modelPackage, words, state string) {
	if m.expect(words, map[string]bool{"wrong-state": !p.open()}) {
		p.state, p.failed = state, false
	}
}

func (m *model) finish(verb string) {
	from, to := []string{"planned", "implementing"}, "accepted"
	if verb == "archive" {
		from, to = []string{"accepted"}, "archived"
	}
	open := slices.ContainsFunc(m.packages, (*modelPackage).open)
	if m.expect(verb+" a", map[string]bool{
		"wrong-state": !slices.Contains(from, m.state), "package-open": open, "spec-changed": m.changed(),
		"nothing-delivered": !open && !slices.ContainsFunc(m.packages, func(p *modelPackage) bool { return p.is("done") }),
	}) {
		m.state = to
	}
}
