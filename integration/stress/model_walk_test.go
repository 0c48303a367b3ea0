package stress

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// checkModel runs random sequences, each on a new site. rapid's settings are flags, so only one caller may be parallel.
func checkModel(t *testing.T, checks int, sequence func(*rapid.T, referee)) {
	for name, value := range map[string]any{
		"rapid.checks":     checks,
		"rapid.steps":      60,
		"rapid.seed":       *seed,
		"rapid.nofailfile": true,
	} {
		if err := flag.Set(name, fmt.Sprint(value)); err != nil {
			t.Fatal(err)
		}
	}
	seen := map[string]int{}
	sequences := 0
	top := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		if err != nil {
			r.Fatal(err)
		}
		defer os.RemoveAll(dir)
		sequence(r, referee{site: newSite(r, dir), seen: seen})
		sequences++
	})
	t.Logf("%d sequences, with the outcomes %v", sequences, seen)
}

func TestTheGatesAgreeWithAModel(t *testing.T) {
	t.Parallel()
	checkModel(t, size(3, 120), func(r *rapid.T, judge referee) {
		m := &model{referee: judge, state: "specified", independent: rapid.Bool().Draw(r, "independent")}
		config := "shared:\n  " + sharedPath + ":\n"
		if m.independent {
			config += "review: independent\n"
		}
		m.write(".dotclaude/config.yaml", config)
		m.sh("dotclaude spec specify a --size large --verify true")
		m.saveRequirements()
		m.sh("dotclaude spec specify a")
		m.addBrief(r, 0)
		m.addBrief(r, 1)
		m.plan()
		// Random moves alone would seldom get a package to its end, so most actions take the likely next one.
		r.Repeat(map[string]func(*rapid.T){
			"likely 1":       m.likelyMove,
			"likely 2":       m.likelyMove,
			"likely 3":       m.likelyMove,
			"likely 4":       m.likelyMove,
			"likely 5":       m.likelyMove,
			"any move":       m.anyMove,
			"any move again": m.anyMove,
			"edit":           m.edit,
			"":               m.checkStates, // rapid runs this after each action
		})
		m.checkRebuild()
	})
}

func (m *model) checkStates(*rapid.T) {
	want := m.state + " 1\n"
	for _, p := range m.packages {
		if !p.isNew() {
			want += p.id + " " + p.state + " 1\n"
		}
	}
	got := m.query("SELECT state, proven FROM v_changes", "SELECT id, state, proven FROM v_packages")
	if got != want {
		m.t.Fatalf("the store has\n%s\nand the model\n%s", got, want)
	}
}

// pick draws a package that has passed a gate.
func (m *model) pick(r *rapid.T) *modelPackage {
	planned := slices.DeleteFunc(slices.Clone(m.packages), (*modelPackage).isNew)
	return rapid.SampledFrom(planned).Draw(r, "package")
}

// pickWorkable draws a package. In place of one that is finished or waits, it returns the first open one, if any.
func (m *model) pickWorkable(r *rapid.T) *modelPackage {
	p := m.pick(r)
	waits := p.dep != nil && p.dep.isOpen()
	if p.isOpen() && !waits {
		return p
	}
	for _, other := range m.packages {
		if other.isOpen() {
			return other
		}
	}
	return p
}

func (m *model) addBrief(r *rapid.T, requirement int) {
	p := &modelPackage{id: fmt.Sprint("P", len(m.packages)+1), requirement: requirement}
	p.owns = rapid.SampledFrom([]string{"src", "src/a", "src/ab", "lib"}).Draw(r, "owns")
	if rapid.Bool().Draw(r, "owns the shared path") {
		p.granted = []string{sharedPath}
	}
	p.dep = rapid.SampledFrom(append([]*modelPackage{nil, nil}, m.packages...)).Draw(r, "dep")
	m.packages = append(m.packages, p)
	m.saveBrief(p)
}

// edit changes a requirement or a brief, or adds a brief.
func (m *model) edit(r *rapid.T) {
	if m.state == "archived" {
		return
	}
	requirement := rapid.IntRange(0, 1).Draw(r, "requirement")
	kind := rapid.IntRange(0, 2).Draw(r, "edit")
	switch kind {
	case 0:
		m.versions[requirement]++
		m.saveRequirements()
	case 1:
		p := m.pick(r)
		p.version++
		m.saveBrief(p)
	default:
		m.addBrief(r, requirement)
	}
}

// likelyMove makes the move that takes a package, or else the change, forward.
func (m *model) likelyMove(r *rapid.T) {
	p := m.pickWorkable(r)
	passes := rapid.IntRange(0, 5).Draw(r, "passes") < 5
	switch {
	case m.state == "archived":
		m.reopen(m.pick(r))
	case m.changed() || (p.isOpen() && m.drifted(p)):
		if !m.plan() {
			m.addBrief(r, m.firstUncovered())
		}
	case m.state == "accepted":
		m.archive()
	case !m.anyPackage((*modelPackage).isOpen):
		m.accept()
	case p.is("planned", "blocked") || p.failed:
		m.implement(p, true, true)
	case p.is("doing") && !p.hasCommit:
		m.commit(p)
	case p.is("doing") || p.moved:
		m.verify(p, passes)
	case p.is("verified"):
		m.approve(p, passes)
	default:
		m.merge(p, passes)
	}
}

// anyMove makes a move whatever the state, with random options.
func (m *model) anyMove(r *rapid.T) {
	p := m.pick(r)
	first := rapid.Bool().Draw(r, "first option")
	second := rapid.Bool().Draw(r, "second option")
	moves := []func(){
		func() { m.implement(p, first, second) },
		func() { m.commit(p) },
		func() { m.verify(p, first) },
		func() { m.approve(p, first) },
		func() { m.grant(p, rapid.SampledFrom([]string{"src/a", "lib", "docs"}).Draw(r, "path")) },
		func() { m.reopen(p) },
		func() { m.reject(p, first, second) },
		func() { m.merge(p, first) },
		func() { m.plan() },
		m.accept,
		m.archive,
		func() { m.setAside(p, "block a/"+p.id+" --note x", "blocked") },
		func() { m.setAside(p, "drop a/"+p.id+" --reason x", "canceled") },
	}
	move := rapid.SampledFrom(moves).Draw(r, "move")
	move()
}
