package stress

import (
	"regexp"
	"slices"
	"strings"
)

// reasons says for each refusal code of a move whether its cause is true.
type reasons map[string]bool

// codes returns the codes that the move must be refused with, sorted.
func (r reasons) codes() []string {
	if r["wrong-state"] {
		return []string{"wrong-state"} // it is never listed with another
	}
	var codes []string
	for code, isTrue := range r {
		if isTrue {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return codes
}

var refusalCode = regexp.MustCompile(`refused \(([a-z-]+)\)`)

// expect runs a move, which must be refused for just the reasons that are true. It reports whether it went through.
func (m *model) expect(words string, refusals reasons) bool {
	want := refusals.codes()
	wantExit := 0
	if len(want) > 0 {
		wantExit = 1
	}
	output, exit := m.try("spec "+words, "")
	var got []string
	for _, match := range refusalCode.FindAllStringSubmatch(output, -1) {
		got = append(got, match[1])
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, want) || exit != wantExit {
		m.t.Fatalf("%s: want %v, got exit %d:\n%s", words, want, exit, output)
	}
	for _, code := range want {
		m.seen[code]++
	}
	if len(want) > 0 {
		return false
	}
	verb, _, _ := strings.Cut(words, " ")
	m.seen[verb]++
	return true
}

func flagIf(given bool, words string) string {
	if given {
		return " " + words
	}
	return ""
}

func (m *model) plan() bool {
	refusals := reasons{"wrong-state": m.state == "archived", "uncovered-requirement": m.firstUncovered() >= 0}
	if !m.expect("plan a", refusals) {
		return false
	}
	if m.anyPackage((*modelPackage).isNew) {
		switch m.state {
		case "specified":
			m.state = "planned"
		case "accepted":
			m.state = "implementing"
		}
	}
	for _, p := range m.packages {
		switch {
		case p.isNew():
			p.state = "planned"
		case p.is("verified", "approved") && m.drifted(p):
			p.state = "doing"
		}
		if p.isOpen() {
			p.gatedVersion = p.version
			p.covers = m.versions[p.requirement]
		}
	}
	m.gatedVersions = m.versions
	return true
}

func (m *model) implement(p *modelPackage, note, decision bool) {
	words := "implement a/" + p.id + flagIf(note, "--note x") + flagIf(decision, "--decision fix-code")
	refusals := reasons{
		"wrong-state":     !p.is("planned", "doing", "blocked"),
		"dep-open":        p.dep != nil && !p.dep.isDone(),
		"owns-busy":       m.pathIsHeld(p),
		"spec-changed":    m.drifted(p),
		"needs-decision":  p.failed && !decision,
		"already-started": p.is("doing") && !p.failed && !note,
		"needs-note":      p.is("blocked") && !note,
	}
	if m.expect(words, refusals) {
		p.state = "doing"
		p.failed = false
		m.state = "implementing"
	}
}

// expectVerified is expect for a move that runs the verify command if its gate lets it.
func (m *model) expectVerified(p *modelPackage, words string, passes bool, reached string, refusals reasons) {
	m.sh(`rm -f "$HOME/fail"`)
	if !passes {
		m.sh(`touch "$HOME/fail"`)
	}
	runsCommand := len(refusals.codes()) == 0
	refusals["verify-failed"] = runsCommand && !passes
	m.expect(words, refusals)
	if !runsCommand {
		return
	}
	p.moved = false
	p.failed = !passes
	p.state = "doing"
	if passes {
		p.state = reached
	}
}

func (m *model) verify(p *modelPackage, passes bool) {
	m.expectVerified(p, "verify a/"+p.id+" --in "+m.worktree(p), passes, "verified", reasons{
		"wrong-state":  !p.isInFlight(),
		"no-commits":   !p.hasCommit && !m.coversAgain(p),
		"spec-changed": m.drifted(p),
	})
}

func (m *model) merge(p *modelPackage, passes bool) {
	refusals := reasons{"wrong-state": !p.is("approved"), "commit-moved": p.moved, "spec-changed": m.drifted(p)}
	m.expectVerified(p, "merge a/"+p.id, passes, "done", refusals)
}

func (m *model) approve(p *modelPackage) {
	refusals := reasons{"wrong-state": !p.is("verified"), "commit-moved": p.moved, "spec-changed": m.drifted(p)}
	if m.expect("review a/"+p.id+" approve", refusals) {
		p.state = "approved"
	}
}

func (m *model) reject(p *modelPackage, finding, decision bool) {
	words := "review a/" + p.id + " reject" + flagIf(finding, "--finding x") + flagIf(decision, "--decision fix-code")
	refusals := reasons{
		"wrong-state":    !p.is("verified", "approved"),
		"needs-finding":  !finding,
		"needs-decision": !decision,
	}
	if m.expect(words, refusals) {
		p.state = "doing"
	}
}

// setAside is a block or a drop.
func (m *model) setAside(p *modelPackage, words, state string) {
	if m.expect(words, reasons{"wrong-state": !p.isOpen()}) {
		p.state = state
		p.failed = false
	}
}

func (m *model) accept() { m.finish("accept", "accepted", "planned", "implementing") }

func (m *model) archive() { m.finish("archive", "archived", "accepted") }

// finish is a move that takes the whole change to a state, from one of some others.
func (m *model) finish(verb, to string, from ...string) {
	open := m.anyPackage((*modelPackage).isOpen)
	refusals := reasons{
		"wrong-state":       !slices.Contains(from, m.state),
		"package-open":      open,
		"spec-changed":      m.changed(),
		"nothing-delivered": !open && !m.anyPackage((*modelPackage).isDone),
	}
	if m.expect(verb+" a", refusals) {
		m.state = to
	}
}
